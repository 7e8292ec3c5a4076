import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { range } from 'es-toolkit';
import { decode } from 'fast-png';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { importFile } from '../../src/formats/files.ts';
import { readExrAttributes } from '../../src/formats/image/exr-attributes.ts';
import { createPresetMetadata } from '../../src/formats/image/png-preset.ts';
import { create3DChannelReader } from '../../src/output/passes/channels-3d.ts';
import { writeFrameSequence } from '../../src/platform/node/frame-sequence.ts';
import { exportImage } from '../../src/platform/node/image-export.ts';
import { shaderAllowlist } from '../../src/presets/mandelbox/shader-allowlist.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import { openExporter } from '../support/exporter.ts';
import { openTestHost } from '../support/gpu.ts';
import { decodeExrChannels } from '../support/image-files.ts';
import { createTempDirectory } from '../support/temp-directory.ts';

const SIZE = { width: 48, height: 30 };
const PIXELS = range(SIZE.width * SIZE.height);
const PRESET_2D = createPreset('mandelbrot', { view: { re: '-0.6', im: '0.4', radius: '0.6' }, maxIterations: 40 });
const CAMERA_DISTANCE = 4;
/** The unit sphere, seen along the z axis. */
const SPHERE = createPreset('mandelbox', {
  image: SIZE,
  distanceFunction: { code: 'fn estimate(p: vec3f) -> f32 { return length(p) - 1.0; }' },
  camera: { position: ['0', '0', String(CAMERA_DISTANCE)], quaternion: [0, 0, 0, 1], fov: 40 },
  marching: { hitEpsilon: 0.02 },
});

shaderAllowlist.allow(SPHERE.distanceFunction.code);

let host;
beforeAll(async () => void (host = await openTestHost()));

function createRenderFunction(preset) {
  const resolvePath = createTempDirectory();
  const exporter = openExporter(host, preset.scene);
  async function render(format, { rows = 7, onProgress = () => {}, ...settings } = {}) {
    const imageJob = {
      preset,
      size: SIZE,
      samples: 1,
      format,
      dpi: 300,
      texts: createPresetMetadata(preset),
      ...settings,
    };
    await exportImage(exporter, { imageJob, path: resolvePath(format), stripPixels: rows * SIZE.width }, onProgress);
    return readFileSync(resolvePath(format));
  }
  return { render, exporter, resolvePath };
}

const linearToSrgb = (value) => (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);
const getMaxError = (pixels, getError) => Math.max(...pixels.map((pixel) => Math.abs(getError(pixel))));

describe('a 2D EXR', () => {
  /** Iterates a pixel's centre in doubles, with the derivative by c. */
  function iterate(pixel) {
    const spacing = 1.2 / SIZE.height;
    const cx = -0.6 + ((pixel % SIZE.width) + 0.5 - SIZE.width / 2) * spacing;
    const cy = 0.4 - (Math.floor(pixel / SIZE.width) + 0.5 - SIZE.height / 2) * spacing;
    let [x, y, dx, dy] = [0, 0, 0, 0];
    for (let count = 1; count <= 40; count++) {
      [x, y, dx, dy] = [x * x - y * y + cx, 2 * x * y + cy, 2 * (x * dx - y * dy) + 1, 2 * (x * dy + y * dx)];
      const radius = Math.hypot(x, y);
      if (radius <= 256) continue;
      const [gx, gy] = [x * dx + y * dy, y * dx - x * dy].map((part) => (part * spacing) / radius);
      const scale = (radius * Math.log(radius)) / (gx * gx + gy * gy);
      const turns = (Math.atan2(y, x) / (2 * Math.PI) + 1) % 1;
      return {
        N: 1024 + count,
        NF: 1 - Math.log2(Math.log(radius) / Math.log(256)),
        T: turns,
        DEX: scale * gx,
        DEY: -scale * gy,
      };
    }
    return { N: 2 ** 32, NF: 0, T: 0, DEX: 0, DEY: 0 };
  }

  test('holds the channels that iteration in doubles gives', async () => {
    const { channels } = await decodeExrChannels(await createRenderFunction(PRESET_2D).render('exr'));
    expect(Object.keys(channels)).toEqual(['B', 'DEX', 'DEY', 'G', 'N', 'NF', 'R', 'T']);
    expect([...channels.N]).toEqual(PIXELS.map((pixel) => iterate(pixel).N));
    for (const name of ['NF', 'T', 'DEX', 'DEY'])
      expect(
        getMaxError(PIXELS, (pixel) => channels[name][pixel] - iterate(pixel)[name]),
        name,
      ).toBeLessThan(0.01);
  });

  test('has the colours of the PNG when ffmpeg decodes it', async () => {
    const { render, resolvePath } = createRenderFunction(PRESET_2D);
    const { data } = decode(await render('png16', { samples: 2 }));
    await render('exr', { samples: 2 });
    const output = execFileSync('ffmpeg', [
      '-v',
      'error',
      '-f',
      'image2',
      '-c:v',
      'exr',
      '-i',
      resolvePath('exr'),
      '-f',
      'rawvideo',
      '-pix_fmt',
      'gbrpf32le',
      '-',
    ]);
    const getGreen = (pixel) => linearToSrgb(Math.min(1, output.readFloatLE(4 * pixel)));
    expect(getMaxError(PIXELS, (pixel) => getGreen(pixel) - data[3 * pixel + 1] / 65_535)).toBeLessThan(1e-3);
  });

  test('opens as its preset, and records the automatic limit', async () => {
    const preset = { ...PRESET_2D, maxIterations: 'auto', title: '渦'.repeat(200) };
    const { render, exporter } = createRenderFunction(preset);
    const exr = await render('exr');
    expect((await importFile(exr)).preset).toEqual(preset);
    const { limit } = exporter.renderer;
    const attributes = readExrAttributes(exr);
    expect(['Iterations', 'IterationsBias'].map((name) => attributes.get(name).readInt32LE())).toEqual([limit, 1024]);
  });

  test('has the same bytes when a strip is divided between encoder calls', async () => {
    const { render } = createRenderFunction({ ...PRESET_2D, maxIterations: 4 });
    // An encoder call takes 2^15 pixels. `rows` are of `SIZE.width` pixels.
    const size = { width: 256, height: 130 };
    expect((await render('exr', { size, rows: 1000 })).equals(await render('exr', { size, rows: 500 }))).toBe(true);
  });

  test('resumes after an interruption to the bytes of a single strip', async () => {
    const { render, exporter } = createRenderFunction(PRESET_2D);
    const expected = await render('exr', { rows: 1000 });
    const { encodeExr } = exporter.encoders;
    const encodeSpy = vi.spyOn(exporter.encoders, 'encodeExr').mockImplementation(function (scanlines, firstRow) {
      return firstRow === 28 ? Promise.reject(new Error('interrupted')) : encodeExr.call(this, scanlines, firstRow);
    });
    await expect(render('exr')).rejects.toThrow('interrupted');
    encodeSpy.mockReset();
    expect(await render('exr')).toEqual(expected);
    expect(encodeSpy.mock.calls.map(([, firstRow]) => firstRow)).toEqual([28]);
  });
});

describe('the passes of a sphere', () => {
  /** Returns a pixel's exact depth and normal, and how far its ray passes from the centre. */
  function intersect(pixel, cameraDistance = CAMERA_DISTANCE) {
    const spacing = (2 * Math.tan(Math.PI / 9)) / SIZE.height;
    const ray = [
      ((pixel % SIZE.width) + 0.5 - SIZE.width / 2) * spacing,
      (SIZE.height / 2 - Math.floor(pixel / SIZE.width) - 0.5) * spacing,
      -1,
    ];
    const [x, y, z] = ray.map((part) => part / Math.hypot(...ray));
    const offset = cameraDistance * Math.hypot(x, y);
    const depth = -z * cameraDistance - Math.sqrt(1 - offset ** 2);
    return { offset, depth, X: x * depth, Y: y * depth, Z: cameraDistance + z * depth };
  }
  const hits = PIXELS.filter((pixel) => intersect(pixel).offset < 0.9);
  const misses = PIXELS.filter((pixel) => intersect(pixel).offset > 1.1);

  function readDepthMap(png) {
    const { data, depth, channels } = decode(png);
    expect([depth, channels]).toEqual([16, 1]);
    const { near, far } = JSON.parse(/depth range\0+(\{.*?\})/.exec(png.toString('latin1'))[1]);
    return { near, far, depths: Array.from(data, (value) => value && far * (near / far) ** ((value - 1) / 65_534)) };
  }

  test.each(['lit', 'path-traced'])('an EXR with %s shading holds its alpha, depth and normal', async (shading) => {
    const { channels } = await decodeExrChannels(await createRenderFunction({ ...SPHERE, shading }).render('exr'));
    expect(getMaxError(hits, (pixel) => channels.Z[pixel] - intersect(pixel).depth)).toBeLessThan(0.01);
    for (const axis of ['X', 'Y', 'Z'])
      expect(getMaxError(hits, (pixel) => channels[`normal.${axis}`][pixel] - intersect(pixel)[axis])).toBeLessThan(
        0.1,
      );
    expect(hits.every((pixel) => channels.A[pixel] === 1 && channels['albedo.G'][pixel] > 0)).toBe(true);
    expect(misses.every((pixel) => channels.A[pixel] === 0 && channels.Z[pixel] === Infinity)).toBe(true);
  });

  test('a transparent PNG has straight alpha, and a transparent EXR premultiplied', async () => {
    const { render } = createRenderFunction({ ...SPHERE, shading: 'headlight' });
    const settings = { samples: 8, isTransparent: true };
    const opaque = decode(await render('png', { samples: 8 })).data;
    const { data } = decode(await render('png', settings), { checkCrc: true });
    const { channels } = await decodeExrChannels(await render('exr', settings));
    const edges = PIXELS.filter((pixel) => channels.A[pixel] > 0 && channels.A[pixel] < 1);
    expect(edges.length).toBeGreaterThan(20);
    expect(getMaxError(PIXELS, (pixel) => data[4 * pixel + 3] - 255 * channels.A[pixel])).toBeLessThan(1);
    expect(getMaxError(hits, (pixel) => data[4 * pixel] - opaque[3 * pixel])).toBeLessThanOrEqual(1);
    for (const [index, channel] of [channels.R, channels.G, channels.B].entries())
      expect(
        getMaxError(edges, (pixel) => data[4 * pixel + index] - 255 * linearToSrgb(channel[pixel] / channels.A[pixel])),
      ).toBeLessThan(1);
    expect(getMaxError(misses, (pixel) => channels.R[pixel])).toBe(0);
  });

  test('a transparent PNG has the same values at 16 bits as at 8', async () => {
    const { render } = createRenderFunction({ ...SPHERE, shading: 'headlight' });
    const settings = { samples: 8, isTransparent: true };
    const expected = decode(await render('png', settings)).data;
    const { data, depth } = decode(await render('png16', settings));
    expect([depth, data.length]).toEqual([16, expected.length]);
    expect(getMaxError([...data.keys()], (index) => data[index] / 257 - expected[index])).toBeLessThan(0.51);
  });

  test.each(['lit', 'path-traced'])(
    'a depth map with %s shading decodes to its distances, with 0 for a miss',
    async (shading) => {
      const { depths } = readDepthMap(await createRenderFunction({ ...SPHERE, shading }).render('depth'));
      expect(getMaxError(hits, (pixel) => depths[pixel] - intersect(pixel).depth)).toBeLessThan(0.01);
      expect(getMaxError(misses, (pixel) => depths[pixel])).toBe(0);
    },
  );

  test('the depth maps of a sequence share one range, even in separate shards', async () => {
    const directory = createTempDirectory()();
    const keyframes = [{ time: 0 }, { time: 1, camera: { position: ['0', '0', '2'] } }];
    const animationJob = {
      preset: parsePreset({ ...SPHERE, animation: { fps: 1, keyframes } }),
      size: SIZE,
      samples: 1,
      format: 'depth',
    };
    const exporter = openExporter(host, 'mandelbox');
    for (const number of [1, 2])
      await writeFrameSequence(exporter, { animationJob, directory, shard: { number, count: 2 } }, () => {});
    const [first, last] = readdirSync(directory).map((name) => readDepthMap(readFileSync(`${directory}/${name}`)));
    expect([last.near, last.far]).toEqual([first.near, first.far]);
    expect(getMaxError(hits, (pixel) => last.depths[pixel] - intersect(pixel, 2).depth)).toBeLessThan(0.01);
  });
});

test('an EXR limits a colour to the largest finite half', async () => {
  const renderer = {
    framebuffer: { size: { width: 1, height: 1 } },
    readLinearColour: async () => Float32Array.of(1e6, 65_504, 2, 0),
    readSurface: async () => ({ albedoAndAlpha: new Float32Array(4), normalAndDepth: new Float32Array(4), unit: 1 }),
  };
  const { bytes } = await create3DChannelReader(renderer).readScanlines();
  const [, B, G, R] = new Float16Array(bytes.buffer);
  expect([R, G, B]).toEqual([65_504, 65_504, 2]);
});

test('an EXR stores depths below the range of f32 in a smaller unit', async () => {
  // The camera faces a corner of the Mandelbox of scale 2, which is at (6, 6, 6).
  const camera = { position: Array(3).fill(`6.${'0'.repeat(49)}1`), quaternion: [-0.2798, 0.3647, 0.1159, 0.8805] };
  const { render } = createRenderFunction(
    createPreset('mandelbox', { camera, iterations: 'auto', shading: 'headlight' }),
  );
  const exr = await render('exr', { size: { width: 9, height: 5 } });
  const { Z } = (await decodeExrChannels(exr)).channels;
  const depthUnit = readExrAttributes(exr).get('depthUnit').readDoubleLE();
  expect((Z[2 * 9 + 4] * depthUnit) / 1e-50).toBeCloseTo(Math.sqrt(3), 0);
});

test('a sequence of EXR frames replaces a truncated frame, keeps the others, and rejects another job', async () => {
  const resolvePath = createTempDirectory();
  const keyframes = [{ time: 0 }, { time: 1, view: { radius: '0.3' } }];
  const animationJob = {
    preset: parsePreset({ ...PRESET_2D, animation: { fps: 2, keyframes } }),
    size: SIZE,
    samples: 1,
    format: 'exr',
  };
  const exporter = openExporter(host, 'mandelbrot');
  const writeFrames = (job) => writeFrameSequence(exporter, { animationJob: job, directory: resolvePath() }, () => {});
  await writeFrames(animationJob);
  expect(readdirSync(resolvePath())).toEqual(['00000.exr', '00001.exr', '00002.exr']);
  const [expected, { ino }] = [readFileSync(resolvePath('00001.exr')), statSync(resolvePath('00002.exr'))];
  truncateSync(resolvePath('00001.exr'), expected.length - 1);
  await writeFrames(animationJob);
  expect([readFileSync(resolvePath('00001.exr')), statSync(resolvePath('00002.exr')).ino]).toEqual([expected, ino]);
  await expect(writeFrames({ ...animationJob, samples: 2 })).rejects.toThrow('another preset');
});
