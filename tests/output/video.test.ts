import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { writeVideo } from '../../src/platform/node/video.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { openExporter } from '../support/exporter.ts';
import { createTempDirectory } from '../support/temp-directory.ts';
import { openTestHost } from '../support/gpu.ts';
import { decodeWithFfmpeg, isInstalled, probeVideo } from '../support/external-tools.ts';

test.runIf(isInstalled('ffmpeg'))(
  'writeVideo resumes after an interruption, with each frame at its index',
  async () => {
    const colours = ['#ff0000', '#00ff00', '#0000ff', '#804020', '#ffffff', '#000000', '#20c0c0'];
    const keyframes = colours.map((colour, index) => ({ time: index / 4, look: { interior: { colour } } }));
    const preset = createPreset('mandelbrot', {
      view: { re: '0', radius: '0.01' },
      maxIterations: 9,
      animation: { fps: 4, keyframes },
    });
    const resolvePath = createTempDirectory();
    const job = {
      animationJob: { preset, size: { width: 16, height: 16 }, samples: 1 },
      path: resolvePath('video.mp4'),
      partFrames: 2,
    };
    const host = await openTestHost();

    function onProgress(fraction) {
      if (fraction >= 0.8) throw new Error('the disk is full');
    }
    await expect(writeVideo(openExporter(host, 'mandelbrot'), job, onProgress)).rejects.toThrow('the disk is full');
    expect(readdirSync(resolvePath())).toEqual(['video.mp4.parts']);

    const exporter = openExporter(host, 'mandelbrot');
    const renderTile = vi.spyOn(exporter, 'renderTile');
    await expect(
      writeVideo(exporter, { ...job, animationJob: { ...job.animationJob, samples: 2 } }, () => {}),
    ).rejects.toThrow(/another preset/);
    await writeVideo(exporter, job, () => {});
    expect(renderTile).toHaveBeenCalledTimes(3);
    expect(readdirSync(resolvePath())).toEqual(['video.mp4']);
    expect(probeVideo(job.path)).toEqual({ width: 16, height: 16, frames: 7, seconds: 1.75 });

    const frames = decodeWithFfmpeg(job.path);
    for (const [index, colour] of colours.entries()) {
      const errors = Buffer.from(colour.slice(1), 'hex').map((channel, offset) =>
        Math.abs(channel - frames[768 * index + offset]),
      );
      expect(Math.max(...errors), colour).toBeLessThanOrEqual(4);
    }
  },
);

test.runIf(isInstalled('ffmpeg')).for(['mp4', 'mov', 'mkv', 'webm'])(
  'writeVideo tags a .%s as sRGB and preserves its colour',
  async (extension) => {
    const preset = createPreset('mandelbrot', {
      view: { re: '0', radius: '0.01' },
      maxIterations: 9,
      look: { interior: { colour: '#c83c1e' } },
      animation: { fps: 1, keyframes: [{ time: 1 }] },
    });
    const path = createTempDirectory()(`video.${extension}`);
    const animationJob = { preset, size: { width: 16, height: 16 }, samples: 1 };
    await writeVideo(openExporter(await openTestHost(), 'mandelbrot'), { animationJob, path }, () => {});

    const { streams } = JSON.parse(execFileSync('ffprobe', ['-v', 'error', '-show_streams', '-of', 'json', path]));
    expect(streams).toMatchObject([
      { color_range: 'tv', color_space: 'bt709', color_primaries: 'bt709', color_transfer: 'iec61966-2-1' },
    ]);
    const decoded = decodeWithFfmpeg(path);
    const errors = [200, 60, 30].map((expected, channel) => Math.abs(decoded[channel] - expected));
    expect(Math.max(...errors)).toBeLessThanOrEqual(3);
  },
);
