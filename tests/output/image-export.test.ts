import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { openNodeHost } from '../../src/platform/node/node-host.ts';
import { PartialFile } from '../../src/platform/node/partial-file.ts';
import { exportImage } from '../../src/platform/node/image-export.ts';
import { getDevice } from '../../src/materials/gpu/buffer.ts';
import { createImageOutput } from '../../src/output/encoders/image-encoder.ts';
import { writeImage } from '../../src/output/image-writer.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { readDirectoryContents } from '../support/command.ts';
import { computeMeanAbsoluteError, openExporter } from '../support/exporter.ts';
import { createTempDirectory } from '../support/temp-directory.ts';
import { openTestHost } from '../support/gpu.ts';

const SIZE = { width: 48, height: 30 };
const PRESET_2D = createPreset('mandelbrot', {
  view: { re: '-0.2', im: '0.9', radius: '0.2', rotation: 20 },
  maxIterations: 60,
});
const PRESET_3D = createPreset('mandelbox', { iterations: 8, image: SIZE });

let host;
beforeAll(async () => void (host = await openTestHost()));

function createImageExporter(preset, exportHost = host) {
  const resolvePath = createTempDirectory();
  const exporter = openExporter(exportHost, preset.scene);
  async function renderImage(name, { rows = 1000, rawDirectory, onProgress = () => {}, ...settings } = {}) {
    const imageJob = { preset, size: SIZE, samples: 1, format: 'png', dpi: 300, texts: {}, ...settings };
    await exportImage(
      exporter,
      { imageJob, path: resolvePath(name), rawDirectory, stripPixels: rows * imageJob.size.width },
      onProgress,
    );
    return decode(readFileSync(resolvePath(name))).data;
  }
  return { resolvePath, exporter, renderImage };
}

const linearToSrgb = (linear) => (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
const srgbToLinear = (srgb) => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4);

describe.for([PRESET_2D, PRESET_3D])('exportImage of a $scene preset', (preset) => {
  test('writes the same pixels in one strip and in several', async () => {
    const { renderImage } = createImageExporter(preset);
    const fractions = [];
    const untiled = await renderImage('whole.png', { samples: 3, onProgress: (fraction) => fractions.push(fraction) });
    expect(Math.max(...fractions), 'progress within one strip').toBeGreaterThan(0.5);
    expect(new Set(untiled).size).toBeGreaterThan(50);
    expect(await renderImage('tiled.png', { samples: 3, rows: 7 })).toEqual(untiled);
  });

  test('at 4x size and downsampled, matches a render with 16 samples', async () => {
    const { renderImage } = createImageExporter(preset);
    const small = await renderImage('small.png', { samples: 16 });
    const large = await renderImage('large.png', {
      size: { width: 4 * SIZE.width, height: 4 * SIZE.height },
      rows: 50,
    });
    const sums = new Float64Array(small.length);
    large.forEach((value, index) => {
      const [x, y] = [Math.floor(index / 3) % (4 * SIZE.width), Math.floor(index / (12 * SIZE.width))];
      sums[3 * ((y >> 2) * SIZE.width + (x >> 2)) + (index % 3)] += srgbToLinear(value / 255) / 16;
    });
    expect(
      computeMeanAbsoluteError(
        sums.map((linear) => 255 * linearToSrgb(linear)),
        small,
      ),
    ).toBeLessThan(6);
  });
});

test('exportImage positions the set exactly in an image wider than the texture limit', async () => {
  const size = { width: 18_316, height: 3 };
  // A pixel is 1/4000 wide, and the middle row lies on the real axis, where the set runs from −2 to ¼.
  const view = { re: '0', im: '0', radius: '0.000375' };
  const palette = { stops: [{ position: 0, colour: '#ffffff' }] };
  const preset = createPreset('mandelbrot', { view, palette, maxIterations: 500, look: { relief: { strength: 0 } } });
  const channels = await createImageExporter(preset).renderImage('wide.png', { size });
  const row = channels.subarray(3 * size.width, 6 * size.width).filter((_, index) => index % 3 === 0);
  expect([row.indexOf(0), row.lastIndexOf(0)]).toEqual([size.width / 2 - 8000, size.width / 2 + 999]);
});

test.for([
  ['png', 255],
  ['png16', 65_535],
])('exportImage writes %s as the framebuffer in sRGB, to half a quantisation step', async ([format, maxValue]) => {
  const { renderImage, exporter } = createImageExporter(PRESET_2D);
  const channels = await renderImage('view.png', { format });
  const linear = (await exporter.renderer.framebuffer.read()).filter((_, index) => index % 4 < 3);
  const errors = linear.map((value, index) => Math.abs(linearToSrgb(Math.min(1, value)) - channels[index] / maxValue));
  expect(Math.max(...errors)).toBeLessThan(0.5 / maxValue + 1e-4);
});

test('writeImage uses 8 threads and holds at most 2 strips on a host with 256 cores', async () => {
  const size = { width: 2048, height: 4 * 2048 };
  const exporter = openExporter({ ...host, cores: 256 }, 'mandelbrot');
  const startEncoder = vi.spyOn(exporter.host, 'startEncoder');
  const stripCounts = [0];
  vi.spyOn(exporter, 'renderTile').mockImplementation(async (_, { tile: { width, height } }) => {
    stripCounts.push(stripCounts.at(-1) + 1);
    return { width, height, depth: 8, rgba: new Uint8Array(4 * width * height) };
  });
  const job = { preset: PRESET_2D, size, samples: 1, format: 'png', dpi: 300, texts: {} };
  await writeImage(
    exporter,
    job,
    createImageOutput(async () => {}),
    {
      onWritten: async () => void stripCounts.push(stripCounts.at(-1) - 1),
    },
  );
  expect([startEncoder.mock.calls.length, Math.max(...stripCounts), stripCounts.length]).toEqual([8, 2, 1 + 2 * 4]);
});

describe('exportImage after an interruption', () => {
  async function interruptExport() {
    const fixture = createImageExporter(PRESET_2D);
    const settings = { rows: 6, rawDirectory: fixture.resolvePath('raw') };
    writeFileSync(fixture.resolvePath('view.png'), 'an older file');
    const { append } = PartialFile.prototype;
    const appendSpy = vi.spyOn(PartialFile.prototype, 'append').mockImplementation(function (parts) {
      const isFull = this.path.endsWith('.npy') && this.length > 8 * SIZE.width * 18;
      return isFull ? Promise.reject(new Error('the disk is full')) : append.call(this, parts);
    });
    await expect(fixture.renderImage('view.png', settings)).rejects.toThrow('the disk is full');
    appendSpy.mockRestore();
    appendFileSync(fixture.resolvePath('view.png.partial'), 'half a strip');
    return { ...fixture, settings };
  }

  test('keeps the existing file, and resumes to the same output', async () => {
    const { resolvePath, renderImage, exporter, settings } = await interruptExport();
    expect(readFileSync(resolvePath('view.png'), 'utf8')).toBe('an older file');
    const renderTile = vi.spyOn(exporter, 'renderTile');
    const resumed = await renderImage('view.png', settings);
    expect(renderTile.mock.calls.map(([, { tile }]) => tile.y)).toEqual([18, 24]);
    expect(readdirSync(resolvePath())).toEqual(['raw', 'view.png']);
    expect(resumed).toEqual(await renderImage('whole.png', { rawDirectory: resolvePath('whole') }));
    expect(readDirectoryContents(resolvePath('raw'))).toEqual(readDirectoryContents(resolvePath('whole')));
  });

  test('closes the partial files that it keeps', async () => {
    const openSpy = vi.spyOn(PartialFile, 'open');
    await interruptExport();
    const files = await Promise.all(openSpy.mock.results.map(({ value }) => value));
    openSpy.mockRestore();
    expect(new Set(files.map(({ handle }) => handle.fd))).toEqual(new Set([-1]));
  });

  test('resumes after its directory was moved', async () => {
    const { resolvePath, renderImage, exporter, settings } = await interruptExport();
    mkdirSync(resolvePath('moved'));
    for (const name of ['view.png.partial', 'view.png.progress', 'raw'])
      renameSync(resolvePath(name), resolvePath('moved', name));
    const renderTile = vi.spyOn(exporter, 'renderTile');
    const resumed = await renderImage('moved/view.png', { ...settings, rawDirectory: resolvePath('moved/raw') });
    expect(renderTile).toHaveBeenCalledTimes(2);
    expect(resumed).toEqual(await renderImage('whole.png'));
  });

  test("restarts when another image's run has replaced its partial raw arrays", async () => {
    const { resolvePath, renderImage, settings } = await interruptExport();
    const partialPath = resolvePath('raw/smooth.npy.partial');
    writeFileSync(partialPath, readFileSync(partialPath).fill(0, 128));
    await renderImage('view.png', settings);
    await renderImage('whole.png', { rawDirectory: resolvePath('whole') });
    expect(readDirectoryContents(resolvePath('raw'))).toEqual(readDirectoryContents(resolvePath('whole')));
  });

  test('rejects a damaged journal, keeps the partial file, and restarts once the journal is deleted', async () => {
    const { resolvePath, renderImage, settings } = await interruptExport();
    const [journalPath, partialPath] = [resolvePath('view.png.progress'), resolvePath('view.png.partial')];
    const [journal, partial] = [readFileSync(journalPath, 'utf8'), readFileSync(partialPath)];
    for (const damaged of [journal.slice(0, -1), 'null', journal.replace('"rows":18', '"rows":12')]) {
      writeFileSync(journalPath, damaged);
      await expect(renderImage('view.png', settings)).rejects.toThrow(`${journalPath} is damaged`);
    }
    expect(readFileSync(partialPath)).toEqual(partial);
    rmSync(journalPath);
    expect(await renderImage('view.png', settings)).toEqual(await renderImage('whole.png'));
  });

  test('rejects other settings until the partial file is deleted', async () => {
    const { resolvePath, renderImage, settings } = await interruptExport();
    await expect(renderImage('view.png', { ...settings, samples: 2 })).rejects.toThrow(
      /another preset, size, setting or version/,
    );
    rmSync(resolvePath('view.png.partial'));
    expect(await renderImage('view.png', { ...settings, samples: 2 })).toEqual(
      await renderImage('whole.png', { samples: 2 }),
    );
  });
});

test.for([
  ['reports an error', (device) => device.createBuffer({ size: 4, usage: 0 })],
  ['is lost', (device) => device.destroy()],
])('exportImage rejects and leaves no file when the GPU %s', async ([, injectFault]) => {
  const { gpuRenderer } = await openNodeHost();
  gpuRenderer.onError = () => {};
  const { resolvePath, renderImage } = createImageExporter(PRESET_2D, { ...host, gpuRenderer });
  await expect(renderImage('view.png', { onProgress: () => injectFault(getDevice(gpuRenderer)) })).rejects.toThrow(
    /the GPU/,
  );
  expect(readdirSync(resolvePath())).toEqual([]);
});
