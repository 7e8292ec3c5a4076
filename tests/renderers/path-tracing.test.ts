import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { encodeRunLengthHdr, toDataUrl } from '../support/environment-files.ts';
import { createMandelboxPreset, loadMandelboxFixture, openMandelboxRenderer } from '../support/mandelbox-renderer.ts';
import {
  computeMeanValue,
  createCamera,
  createGlossyScene,
  createSpherePreset,
  createUniformSky,
  renderRadiance,
} from '../support/path-tracing.ts';

const harness = openMandelboxRenderer();
const FRAME = { width: 72, height: 56 };

const cropPixels = (pixels, { x, y, width, height }) =>
  Array.from({ length: height }, (_, row) =>
    Array.from(pixels.subarray(4 * ((y + row) * FRAME.width + x), 4 * ((y + row) * FRAME.width + x + width))),
  ).flat();

test.for([
  { x: 0, y: 0, width: 72, height: 9 },
  { x: 37, y: 31, width: 11, height: 7 },
])('the tile %o equals its part of the whole image, with the denoiser and bloom', async (tile) => {
  const preset = createGlossyScene({ pathTracing: { denoise: true, bloom: 0.3, toneMapping: 'agx' } });
  const whole = await harness.renderPixels(preset, createFullViewport(FRAME, 2));
  expect([...(await harness.renderPixels(preset, { frame: FRAME, tile, samples: 2 }))]).toEqual(
    cropPixels(whole, tile),
  );
});

test('samples that continue an earlier render equal those of one run', async () => {
  const preset = createGlossyScene();
  const expected = await renderRadiance(harness.renderer, preset, createFullViewport(FRAME, 3));
  await renderRadiance(harness.renderer, preset, createFullViewport(FRAME, 1));
  expect(await renderRadiance(harness.renderer, preset, createFullViewport(FRAME, 3))).toEqual(expected);
});

test('bloom spreads light without changing its total', async () => {
  const renderSphere = (bloom) =>
    harness.renderPixels(
      createSpherePreset({
        camera: { fov: 90 },
        pathTracing: { bloom, emission: { enabled: true, strength: 1, from: 0, to: 1 } },
      }),
      createFullViewport(FRAME, 2),
    );
  const [sharp, bloomed] = [await renderSphere(0), await renderSphere(0.5)].map((pixels) =>
    pixels.filter((_, index) => index % 4 === 0),
  );
  const outsideIndex = 28 * FRAME.width + 36 + 11;
  expect(sharp[outsideIndex]).toBe(0);
  expect(bloomed[outsideIndex]).toBeGreaterThan(0.005);
  expect(computeMeanValue(bloomed) / computeMeanValue(sharp)).toBeCloseTo(1, 2);
});

describe('the viewport', () => {
  const viewport = createFullViewport({ width: 32, height: 32 }, 3);

  /** Returns the statuses of the frames. */
  async function renderUntilFinished(preset, samples = viewport.samples) {
    const statuses = [];
    harness.renderer.setPreset(preset, { ...viewport, samples });
    await vi.waitUntil(() => statuses[statuses.push(harness.renderer.renderFrame()) - 1].isFinished, {
      interval: 2,
      timeout: 60_000,
    });
    return statuses;
  }

  test('shows its progress, and ends with the image of an export', async () => {
    const preset = createGlossyScene({ pathTracing: { denoise: true } });
    const expected = await harness.renderPixels(preset, viewport);
    await renderUntilFinished(createGlossyScene({ camera: { fov: 60 } }));
    const statuses = await renderUntilFinished(preset);
    expect(statuses.map(({ activity }) => activity)).toContain('Path tracing: 0 of 3 samples');
    expect(statuses.find(({ activity }) => activity === 'Denoising').progress).toBeLessThan(1);
    expect(await harness.renderer.framebuffer.read()).toEqual(expected);
  });

  test('denoises 3 images on the way to 16 samples', async () => {
    using compute = vi.spyOn(harness.host.gpuRenderer, 'compute');
    // A budget of less than one sample per batch, as on a slow GPU.
    using _ = vi.spyOn(harness.renderer.tileRenderer.frameBudget, 'getBudget').mockReturnValue(32 * 32 * 4);
    await renderUntilFinished(createGlossyScene({ camera: { fov: 50 }, pathTracing: { denoise: true } }), 16);
    expect(compute.mock.calls.flat(2).filter(({ name }) => name === 'prepareFeatures')).toHaveLength(3);
  });

  test('is not accumulating until it shows a denoised sample', async () => {
    using _ = vi.spyOn(harness.renderer.tileRenderer.frameBudget, 'getBudget').mockReturnValue(32 * 32 * 4);
    const statuses = await renderUntilFinished(
      createGlossyScene({ camera: { fov: 45 }, pathTracing: { denoise: true } }),
    );
    const firstSample = statuses.filter(({ activity }) => activity === 'Path tracing: 1 of 3 samples');
    expect([firstSample[0].isAccumulating, firstSample.at(-1).isAccumulating]).toEqual([false, true]);
  });

  test('frees the path tracer in lit shading, and restarts it afterwards', async () => {
    const preset = createGlossyScene();
    await renderUntilFinished(preset);
    const expected = await harness.renderer.framebuffer.read();
    await renderUntilFinished(createGlossyScene({ shading: 'lit' }));
    expect(harness.renderer.tileRenderer.pathRenderer).toBeUndefined();
    await renderUntilFinished(preset);
    expect(await harness.renderer.framebuffer.read()).toEqual(expected);
  });

  test('applies a new exposure without tracing a ray', async () => {
    await renderUntilFinished(createGlossyScene({ lighting: { exposure: 0.1 } }));
    const before = await harness.renderer.framebuffer.read();
    using compute = vi.spyOn(harness.host.gpuRenderer, 'compute');
    harness.renderer.setPreset(createGlossyScene({ lighting: { exposure: 0.05 } }), viewport);
    harness.renderer.renderFrame();
    expect(compute.mock.calls.flat(2).map(({ name }) => name)).toEqual(['displayRadiance']);
    expect((await harness.renderer.framebuffer.read())[0] / before[0]).toBeCloseTo(0.5, 3);
  });
});

describe('the preview of a moving view', () => {
  const viewport = createFullViewport({ width: 3, height: 3 });

  /** Returns the RGB of the centre pixel in the first frame of `preset`, once its shader is compiled. */
  async function renderPreviewCentre(preset) {
    const { renderer } = harness;
    await renderer.tileRenderer.shaderCache.compile({ preset, isDeep: false });
    await vi.waitUntil(() => renderer.tileRenderer.frameBudget.isIdle);
    renderer.setPreset(preset, viewport);
    renderer.renderFrame();
    const { width, height } = renderer.framebuffer.size;
    const index = 4 * (Math.floor(height / 2) * width + Math.floor(width / 2));
    return [...(await renderer.framebuffer.read()).subarray(index, index + 3)];
  }

  // The sky is black, and the environment image has the radiance 0.5 in its upper half.
  const pathTracing = {
    ground: { enabled: true, height: -1, colour: '#00ff00' },
    emission: { enabled: true, strength: 0.25, from: 0, to: 1 },
    environment: { image: toDataUrl(encodeRunLengthHdr(32, 16, (_, y) => (y < 8 ? [0.5, 0.5, 0.5] : [0, 0, 0]))) },
  };

  test.for([
    { part: 'the environment', target: [0, 2, 9], expected: [0.5, 0.5, 0.5] },
    { part: 'the ground in the environment’s light', target: [0, -1, 5], expected: [0, 0.5, 0] },
    { part: 'the emission, plus half of that light', target: [0, 0, 0], expected: [0.5, 0.5, 0.5] },
  ])('shows $part', async ({ target, expected }) => {
    const lighting = { occlusion: { enabled: false } };
    const preset = createSpherePreset({ camera: createCamera([0, 0, 4], target, 1.2), lighting, pathTracing });
    await expect
      .poll(() => renderPreviewCentre(preset), { timeout: 60_000 })
      .toEqual(expected.map((value) => expect.closeTo(value, 1)));
  });
});

/** With the colour of its sky, a white surface is invisible, if no path is lost or stuck. */
test.for([
  ['a deep view', loadMandelboxFixture('deep-1e-26.json').preset],
  ['a cut Mandelbulb', JSON.parse(readFileSync('public/gallery/geode.json', 'utf8'))],
  [
    'a sponge that its iteration limit bounds',
    { formulas: [{ id: 'menger' }], iterations: 8, camera: createCamera([2, 1.5, 4], [0, 0, 0], 20) },
  ],
  ['a view from inside', JSON.parse(readFileSync('public/gallery/rose-window.json', 'utf8'))],
])('%s passes the white furnace test', async ([, view]) => {
  const { palette, lighting } = createSpherePreset({ lighting: { sky: createUniformSky(1) } });
  const preset = createMandelboxPreset({
    ...view,
    image: { width: 240, height: 135 },
    palette,
    lighting,
    shading: 'path-traced',
    pathTracing: { bounces: 64, denoise: false },
  });
  const radiance = await renderRadiance(harness.renderer, preset, createFullViewport({ width: 16, height: 12 }, 2));
  expect(computeMeanValue(radiance)).toBeCloseTo(1, 1);
});

test('lit shading reflects the sky in a mirror', async () => {
  const sky = { zenith: '#004000', horizon: '#004000', ground: '#004000' };
  const renderCentre = async (reflections) => {
    const preset = createSpherePreset({ shading: 'lit', lighting: { sky, reflections } });
    return (await harness.renderPixels(preset, createFullViewport({ width: 3, height: 3 })))[4 * 4 + 1];
  };
  expect(await renderCentre({ enabled: true, strength: 0 })).toBe(0);
  expect(await renderCentre({ enabled: true, strength: 0.5 })).toBeCloseTo(0.5 * 0.0513, 3);
});
