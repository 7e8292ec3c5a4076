import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PathRenderer } from '../../src/renderers/mandelbox/path-tracing/path-renderer.ts';
import { createMandelboxRenderer } from '../../src/renderers/mandelbox/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { encodeRunLengthHdr, toDataUrl } from '../support/environment-files.ts';
import { openMandelboxRenderer } from '../support/mandelbox-renderer.ts';
import {
  computeMeanValue,
  createAllowedPreset,
  createCamera,
  createPlanePreset,
  createSpherePreset,
  createUniformSky,
  renderRadiance,
} from '../support/path-tracing.ts';

const harness = openMandelboxRenderer();
const VIEWPORT = createFullViewport({ width: 16, height: 16 }, 32);

const renderMean = async (preset, renderer = harness.renderer) =>
  computeMeanValue(await renderRadiance(renderer, preset, VIEWPORT));

const expectRelativeError = (actual, expected, tolerance) =>
  expect(Math.abs(actual / expected - 1), `${actual} for ${expected}`).toBeLessThan(tolerance);

const createLamp = (position, size, intensity = 1) => ({
  lighting: { sun: { enabled: true, intensity, size, point: { position, referenceDistance: 1 } } },
});

test('the radiance of a sphere on a slab matches an independent f64 path tracer', async () => {
  const { preset, size, blocks } = JSON.parse(readFileSync('tests/fixtures/path-tracing/sphere-on-slab.json', 'utf8'));
  const [width, height] = size;
  const radiance = await renderRadiance(
    harness.renderer,
    createAllowedPreset(preset),
    createFullViewport({ width, height }, 16),
  );
  for (const [left, top, ...colour] of blocks) {
    for (const [channel, expected] of colour.entries()) {
      const values = Array.from(
        { length: 64 },
        (_, pixel) => radiance[3 * ((top + (pixel >> 3)) * width + left + (pixel % 8)) + channel],
      );
      expect(Math.abs(computeMeanValue(values) - expected)).toBeLessThan(0.04 * expected + 0.015);
    }
  }
});

test.for([
  { metal: 1, roughness: 1 },
  { metal: 1, roughness: 0.6 },
  { metal: 1, roughness: 0 },
  { metal: 0.5, roughness: 0.4 },
  { metal: 0, roughness: 0.3, gloss: 1 },
])('a white sphere with %o has radiance 1 in a white furnace', async (surface) => {
  const camera = createCamera([0, 0, 4], [0, 0, 0], 28);
  expectRelativeError(
    await renderMean(createSpherePreset({ camera, lighting: { sky: createUniformSky(1), surface } })),
    1,
    0.01,
  );
});

test.for([0, 0.1, 0.6])('a sphere light of size %f gives a plane the irradiance cos θ / d²', async (size) => {
  expectRelativeError(await renderMean(createPlanePreset(createLamp([1, 1, 0], size))), Math.SQRT1_2 / 2, 0.01);
});

test('the camera sees a sphere light at the radiance intensity / size²', async () => {
  expectRelativeError(await renderMean(createPlanePreset(createLamp([0, 1, 1], 0.5, 2))), 8, 1e-5);
});

test('the ground plane has the radiance of its albedo times the cosine to the sun', async () => {
  const preset = createSpherePreset({
    camera: createCamera([50, 3, 3], [50, -2, 0], 2),
    lighting: { sun: { enabled: true, elevation: 30, intensity: 1 } },
    pathTracing: { ground: { enabled: true, height: -2, colour: '#808080' } },
  });
  expectRelativeError(await renderMean(preset), 0.2159 * 0.5, 0.01);
});

test('an emissive sphere lights the ground as a sphere light does', async () => {
  const preset = createSpherePreset({
    camera: createCamera([0, -0.3, 2], [0, -1.5, 0], 1.2),
    pathTracing: {
      bounces: 0,
      emission: { enabled: true, strength: 3, from: 0, to: 1 },
      ground: { enabled: true, height: -1.5, colour: '#ffffff' },
    },
  });
  expectRelativeError(await renderMean(preset), 3 / 1.5 ** 2, 0.04);
});

test('infinitely deep fog scatters the sun by the Henyey-Greenstein phase function', async () => {
  const preset = createSpherePreset({
    camera: createCamera([0, 0, 4], [1, 0, 4], 1.2),
    lighting: { sun: { enabled: true, elevation: 90, intensity: 1 }, fog: { enabled: true } },
    pathTracing: { lightShafts: 1 },
  });
  expectRelativeError(await renderMean(preset), 0.75 / 4 / 1.25 ** 1.5, 0.01);
});

describe('each sampling strategy alone has the mean of MIS', () => {
  /** A dim sky with a bright window, which is to the camera's left before the rotation. */
  const image = toDataUrl(
    encodeRunLengthHdr(16, 8, (x, y) => (x >= 4 && x < 7 && y >= 1 && y < 3 ? [8, 4, 2] : [0.25, 0.25, 0.25])),
  );
  const preset = createPlanePreset(createLamp([0.3, 1, -1], 0.6), {
    lighting: {
      fill: { enabled: true, followsCamera: false, azimuth: 160, elevation: 60, size: 0.4, intensity: 1 },
      surface: { gloss: 1, metal: 0.5, roughness: 0.5 },
    },
    pathTracing: { environment: { image, rotation: 30 } },
  });

  test.for(['light', 'bsdf'])('%s', async (strategy) => {
    const renderer = createMandelboxRenderer(harness.host);
    onTestFinished(() => renderer.dispose());
    renderer.tileRenderer.pathRenderer = new PathRenderer(harness.host.gpuRenderer, renderer.framebuffer, strategy);
    const [actual, expected] = [await renderMean(preset, renderer), await renderMean(preset)];
    expect(actual).not.toBe(expected);
    expectRelativeError(actual, expected, 0.02);
  });
});

describe('an environment image', () => {
  /** Radiance 4 within 45° of the zenith, and a red texel block on the horizon at the image's centre. */
  const image = toDataUrl(
    encodeRunLengthHdr(16, 8, (x, y) => (y < 2 ? [4, 4, 4] : y === 4 && x >= 6 && x < 10 ? [2, 0, 0] : [0, 0, 0])),
  );

  test('gives a plane the irradiance of its bright cap', async () => {
    expectRelativeError(
      await renderMean(createPlanePreset({ pathTracing: { environment: { image, intensity: 2 } } })),
      2 * 4 * 0.5,
      0.01,
    );
  });

  test('is replaced by an image of another size', async () => {
    await renderMean(createPlanePreset({ pathTracing: { environment: { image } } }));
    const environment = { image: toDataUrl(encodeRunLengthHdr(32, 16, () => [0.5, 0.5, 0.5])) };
    expectRelativeError(await renderMean(createPlanePreset({ pathTracing: { environment } })), 0.5, 0.01);
  });

  test.for([
    { rotation: 0, target: [5, -0.2, -1], expected: 2 / 3 },
    { rotation: 90, target: [4, -0.2, 0], expected: 2 / 3 },
    { rotation: 90, target: [5, -0.2, -1], expected: 0 },
  ])('rotated by $rotation° shows the radiance $expected towards $target', async ({ rotation, target, expected }) => {
    const preset = createSpherePreset({
      camera: createCamera([5, 0, 0], target, 1.2),
      cut: { y: { position: -9 } },
      pathTracing: { environment: { image, rotation } },
    });
    expect(await renderMean(preset)).toBeCloseTo(expected, 1);
  });
});
