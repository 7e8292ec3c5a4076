import { mean, noop } from 'es-toolkit';
import { expect, test } from 'vitest';
import { exportPreset, importPreset } from '../../src/formats/files.ts';
import { applyPathTracing } from '../../src/formats/mandelbulb3d/fitting/path-traced-probe.ts';
import { lightsStruct } from '../../src/formats/mandelbulb3d/layout.ts';
import { LIGHT_NAMES } from '../../src/presets/mandelbox/lighting.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { probeView } from '../../src/shading/cpu-probe.ts';
import { encodeRunLengthHdr, toDataUrl } from '../support/environment-files.ts';
import { computeMeanAbsoluteError, openExporter } from '../support/exporter.ts';
import { openTestHost } from '../support/gpu.ts';

const SIZE = { width: 64, height: 36 };
const CAMERA = { position: ['7.1', '3.1', '5.2'], quaternion: [0.13214, 0.31988, -0.04511, 0.93711] };
const host = await openTestHost();

const createPreset3D = (parameters) => createPreset('mandelbox', { camera: CAMERA, iterations: 12, ...parameters });
const exportM3p = async (preset, options) => (await exportPreset(preset, 'view.m3p', { size: SIZE, ...options })).bytes;
const renderPixels = async (exporter, preset) =>
  (await exporter.renderTile(preset, { ...createFullViewport(SIZE), samples: 1 })).rgba;
const computeMeanChannel = (rgba, channel) => mean(Array.from(rgba).filter((_, index) => index % 4 === channel));

test('the probe and the fitted export have the mean colour of the rendered view', async () => {
  const exporter = openExporter(host, 'mandelbox');
  for (const shading of ['lit', 'headlight']) {
    const preset = createPreset3D({ shading, lighting: { sun: { colour: '#ff9040' } } });
    const expected = await renderPixels(exporter, preset);
    const { samples } = await probeView(preset, SIZE, () => {});
    const actual = await renderPixels(exporter, (await importPreset(await exportM3p(preset))).preset);
    for (const channel of [0, 1, 2]) {
      const expectedMean = computeMeanChannel(expected, channel);
      const probedMean = 255 * mean(samples.map(({ colour }) => colour[channel]));
      expect(Math.abs(probedMean - expectedMean), `${shading} probe`).toBeLessThan(4);
      expect(Math.abs(computeMeanChannel(actual, channel) - expectedMean), `${shading} export`).toBeLessThan(10);
    }
  }
});

test('the path-traced probe has the mean colour of the path tracer, with each tone curve', async () => {
  const exporter = openExporter(host, 'mandelbox');
  const frame = { width: 32, height: 18 };
  for (const toneMapping of ['neutral', 'aces', 'agx']) {
    const preset = createPreset3D({
      shading: 'path-traced',
      iterations: 4,
      camera: { position: ['0', '0', '24'], quaternion: [0, 0, 0, 1] },
      lighting: { sun: { colour: '#ff9040' } },
      pathTracing: { toneMapping, denoise: false, ground: { enabled: true, colour: '#40c060' } },
    });
    const { rgba } = await exporter.renderTile(preset, { ...createFullViewport(frame), samples: 16 });
    const { samples } = await applyPathTracing(preset, await probeView(preset, frame, noop), noop);
    for (const channel of [0, 1, 2]) {
      const probedMean = 255 * mean(samples.map(({ colour }) => colour[channel]));
      expect(Math.abs(probedMean - computeMeanChannel(rgba, channel)), toneMapping).toBeLessThan(6);
    }
  }
});

async function probeMeanRed(parameters) {
  const preset = createPreset3D({ shading: 'path-traced', iterations: 2, ...parameters });
  const probe = await probeView(preset, SIZE, noop);
  const { samples } = await applyPathTracing(preset, { ...probe, samples: probe.samples.slice(0, 10) }, noop);
  return mean(samples.map(({ colour }) => colour[0]));
}

test.for([
  [90, 1],
  [-90, 0],
])(
  'towards −x, the probe of an environment that is rotated by %i° has the brightness %i',
  async ([rotation, expected]) => {
    const image = toDataUrl(encodeRunLengthHdr(16, 8, (x) => (x >= 6 && x < 10 ? [1, 1, 1] : [0, 0, 0])));
    const camera = { position: ['-50', '0', '0'], quaternion: [0, Math.SQRT1_2, 0, Math.SQRT1_2], fov: 10 };
    const pathTracing = { toneMapping: 'none', environment: { image, rotation } };
    expect(await probeMeanRed({ camera, pathTracing, lighting: { fog: { enabled: false } } })).toBeCloseTo(expected);
  },
);

test('the probe of a white shape that its iteration limit bounds has the colour of a white sky', async () => {
  const sky = { zenith: '#ffffff', horizon: '#ffffff', ground: '#ffffff', intensity: 0.214 };
  const red = await probeMeanRed({
    formulas: [{ id: 'mandelbulb' }],
    iterations: 3,
    camera: { position: ['0', '0', '4'], quaternion: [0, 0, 0, 1], fov: 5 },
    palette: { stops: [{ position: 0, colour: '#ffffff' }] },
    lighting: { sun: { enabled: false }, fill: { enabled: false }, sky, fog: { enabled: false } },
    pathTracing: { toneMapping: 'none', bounces: 8 },
  });
  expect(red).toBeCloseTo(0.5, 1);
});

test('the probe of an emissive surface in the dark has its albedo times the strength', async () => {
  const red = await probeMeanRed({
    // A convex shape does not light itself.
    formulas: [{ id: 'difs-sphere', addX: 0 }],
    iterations: 1,
    camera: { position: ['0', '0', '4'], quaternion: [0, 0, 0, 1], fov: 5 },
    palette: { stops: [{ position: 0, colour: '#ff0000' }] },
    lighting: { sun: { enabled: false }, fill: { enabled: false }, sky: { intensity: 0 }, fog: { enabled: false } },
    pathTracing: { toneMapping: 'none', bounces: 0, emission: { enabled: true, from: 0, to: 1, strength: 0.214 } },
  });
  // 0.214 is 0.5 in sRGB.
  expect(red).toBeCloseTo(0.5, 1);
});

test('the background of a view with no surface has the sky’s colours at the top and bottom of the frame', async () => {
  const sky = { followsCamera: true, zenith: '#406080', horizon: '#506070', ground: '#606060' };
  const file = await exportM3p(
    createPreset3D({ camera: { position: ['0', '0', '-50'], quaternion: [0, 0, 0, 1] }, lighting: { sky } }),
  );
  const closeTo = (channels) => channels.map((channel) => expect.closeTo(channel, -1));
  expect([...file.subarray(492, 495)]).toEqual(closeTo([0x40, 0x60, 0x80]));
  expect([...file.subarray(496, 499)]).toEqual(closeTo([0x60, 0x60, 0x60]));
});

test('a horizon in the middle of the frame is exported with a mean error under 5 levels', async () => {
  const exporter = openExporter(host, 'mandelbox');
  const sky = { zenith: '#606060', horizon: '#e0e0e0', ground: '#404040' };
  const camera = { position: ['0', '0', '-50'], quaternion: [0, 0, 0, 1] };
  const preset = createPreset3D({ camera, lighting: { sky, sun: { enabled: false } } });
  const expected = await renderPixels(exporter, preset);
  const actual = await renderPixels(exporter, (await importPreset(await exportM3p(preset))).preset);
  expect(computeMeanAbsoluteError(actual, expected)).toBeLessThan(5);
});

test('a horizon does not replace the fifth light', async () => {
  const sky = { zenith: '#606060', horizon: '#e0e0e0', ground: '#404040' };
  const camera = { position: ['0', '0', '-50'], quaternion: [0, 0, 0, 1] };
  const lights = Object.fromEntries(LIGHT_NAMES.slice(0, 5).map((name) => [name, { enabled: true, intensity: 1 }]));
  const file = await exportM3p(createPreset3D({ camera, lighting: { sky, ...lights } }));
  expect(lightsStruct[4].get(file)).toMatchObject({ isOff: false, glowShape: 0 });
});

test('a cut face has the hue of the view’s', async () => {
  const palette = { stops: [{ position: 0, colour: '#20a020' }] };
  const camera = { position: ['0', '0', '3'], quaternion: [0, 0, 0, 1] };
  const file = await exportM3p(
    createPreset3D({ formulas: [{ id: 'mandelbulb' }], iterations: 4, camera, palette, cut: { z: { position: 0 } } }),
  );
  const [red, green, blue] = file.subarray(794, 797);
  expect(green).toBeGreaterThan(2 * Math.max(red, blue));
});

test('a checkpoint that throws cancels the export', async () => {
  const checkpoint = () => Promise.reject(new Error('cancelled'));
  await expect(exportM3p(createPreset3D(), { checkpoint })).rejects.toThrow('cancelled');
});

test.each([
  [true, 0.4, 4],
  [false, 30, 100],
])('with fog %s, the far plane of a view at a distance of 0.1 is from %d to %d', async (enabled, min, max) => {
  const camera = { position: ['0.5', '0.5', '1.1'], quaternion: [0, 0, 0, 1], fov: 20 };
  const lighting = { fog: { enabled, density: 2 }, shadows: { enabled: false }, occlusion: { enabled: false } };
  const { preset } = await importPreset(
    await exportM3p(createPreset3D({ formulas: [{ id: 'menger' }], camera, lighting })),
  );
  expect(preset.camera.far).toBeGreaterThan(min);
  expect(preset.camera.far).toBeLessThan(max);
});
