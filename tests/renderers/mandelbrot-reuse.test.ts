import * as fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { PROBE_COUNT } from '../../src/perturbation/probe.ts';
import { panTo, zoomAbout } from '../../src/camera/navigation.ts';
import { builtInPalettes } from '../../src/presets/palettes.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createMandelbrotRenderer } from '../../src/renderers/mandelbrot/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from '../support/gpu.ts';
import { computeMatchRatios, loadFixture, getSamples } from '../support/mandelbrot-oracle.ts';
import { sampleWithSeed } from '../support/random.ts';

const FRAME = { width: 64, height: 36 };
const seahorse = loadFixture('02-seahorse-1e-5.json').preset;
const spirals = loadFixture('06-spirals-1e-30.json').preset;

let host, renderer, freshRenderer;
beforeAll(async () => {
  host = await openTestHost();
  [renderer, freshRenderer] = [createMandelbrotRenderer(host), createMandelbrotRenderer(host)];
  return () => [renderer, freshRenderer].forEach((resource) => resource.dispose());
});

async function renderPreset(preset, viewport = createFullViewport(FRAME), target = renderer) {
  target.setPreset(preset, viewport);
  await target.renderToCompletion();
}

async function expectMatchesFreshRender(preset, frame) {
  freshRenderer.reset();
  await renderPreset(preset, createFullViewport(frame), freshRenderer);
  const raw = await renderer.readRaw();
  const { counts, distances } = computeMatchRatios(
    raw,
    frame.width,
    getSamples(await freshRenderer.readRaw(), frame.width, raw),
  );
  expect(counts).toBeGreaterThanOrEqual(0.995);
  expect(distances).toBeGreaterThanOrEqual(0.995);
}

/** Renders `first`, then `next`, and returns the number of pixels that `next` had to iterate. */
async function countQueuedPixels(first, next) {
  renderer.reset();
  await renderPreset(first);
  await renderPreset(next);
  await expectMatchesFreshRender(next, FRAME);
  return (await renderer.iterationBuffer.workQueue.read()).queued;
}

const pixelsToRadii = (x, y, { height } = FRAME) => [(2 * x) / height, (2 * y) / height];
const PADDED_PIXEL_COUNT = (FRAME.width + 2) * (FRAME.height + 2);

test('a pan computes only the new strips, with the same reference', async () => {
  const queued = await countQueuedPixels(spirals, { ...spirals, view: panTo(spirals.view, pixelsToRadii(5, -3)) });
  expect(queued).toBe(PROBE_COUNT + PADDED_PIXEL_COUNT - (FRAME.width + 2 - 5) * (FRAME.height + 2 - 3));
  expect(renderer.iterationBuffer.referenceCache.current.request.centre.re).toBe(spirals.view.re);
});

test.each([2, 0.5])('a zoom by %d about a pixel’s centre keeps a quarter of the samples', async (factor) => {
  const queued = await countQueuedPixels(seahorse, {
    ...seahorse,
    view: zoomAbout(seahorse.view, factor, pixelsToRadii(0.5, 0.5)),
  });
  expect(queued).toBe(PROBE_COUNT + 0.75 * PADDED_PIXEL_COUNT);
});

test.each([150, 480])('a zoom by %d into a corner, away from the reference, loses no accuracy', async (factor) => {
  const target = createPreset('mandelbrot', {
    formula: { id: 'tricorn' },
    julia: { re: '0.1540372222222221668185', im: '0.4147127777777777363065' },
    view: {
      re: '0.5053189558226511291216781086588457181129642409369649863',
      im: '0.5684294171491692567983367146224166353681570460652000504',
      radius: '1.415e-37',
    },
    maxIterations: 20_000,
  });
  renderer.reset();
  await renderPreset({ ...target, view: zoomAbout(target.view, 1 / factor, [1.213, 0.71]) });
  await renderPreset(target);
  await expectMatchesFreshRender(target, FRAME);
});

test('pixels around a minibrot rebase correctly with a reference far outside the view', async () => {
  const view = { re: '-1.9999858811403921', im: '0', radius: '4e-10' };
  const preset = createPreset('mandelbrot', { view, maxIterations: 1000 });
  renderer.reset();
  await renderPreset({ ...preset, view: panTo(preset.view, pixelsToRadii(3900, 50)) });
  const reference = renderer.iterationBuffer.referenceCache.current;
  await renderPreset(preset);
  expect(renderer.iterationBuffer.referenceCache.current).toBe(reference);
  await expectMatchesFreshRender(preset, FRAME);
});

test('a higher limit iterates only the undecided pixels, and a lower limit none', async () => {
  const low = { ...seahorse, maxIterations: 200 };
  expect(await countQueuedPixels(seahorse, low)).toBe(0);
  const undecidedFraction =
    (await renderer.readRaw()).iterations.filter((count) => count < 0).length / (FRAME.width * FRAME.height);
  expect((await countQueuedPixels(low, seahorse)) / (PROBE_COUNT + PADDED_PIXEL_COUNT)).toBeCloseTo(
    undecidedFraction,
    1,
  );
});

test('renderFrame displays the reprojected image immediately after a zoom', async () => {
  await renderPreset(seahorse);
  const before = await renderer.framebuffer.read();
  renderer.setPreset(
    { ...seahorse, view: zoomAbout(seahorse.view, 1.001, [0, 0]), escapeRadius: 255 },
    createFullViewport(FRAME),
  );
  expect(renderer.renderFrame().isFinished).toBe(false);
  const after = await renderer.framebuffer.read();
  expect(after.filter((value, index) => Math.abs(value - before[index]) > 0.05).length).toBeLessThan(
    0.05 * after.length,
  );
});

test('a change of colouring dispatches no iterate kernel', async () => {
  using compute = vi.spyOn(host.gpuRenderer, 'compute');
  const getKernelNames = () => compute.mock.calls.flat(2).map(({ name }) => name);
  renderer.reset();
  await renderPreset(seahorse);
  expect(getKernelNames()).toContain('iterate');
  const before = await renderer.framebuffer.read();
  compute.mockClear();
  await renderPreset({ ...seahorse, palette: builtInPalettes.sandstone, look: { ...seahorse.look, smooth: false } });
  expect(getKernelNames()).not.toContain('iterate');
  expect(await renderer.framebuffer.read()).not.toEqual(before);
});

const pixels = fc.integer({ min: -20, max: 20 });
const moves = fc.oneof(
  { weight: 4, arbitrary: fc.record({ pan: fc.tuple(pixels, pixels) }) },
  {
    weight: 2,
    arbitrary: fc.record({ zoom: fc.constantFrom(2, 0.5, 1.3, 0.6, 40), position: fc.tuple(pixels, pixels) }),
  },
  { weight: 1, arbitrary: fc.record({ sizeDelta: fc.tuple(pixels, pixels) }) },
  { weight: 1, arbitrary: fc.record({ limit: fc.constantFrom(0.5, 1, 2, 'auto') }) },
);

test.each([
  ['02-seahorse-1e-5.json', 1],
  ['06-spirals-1e-30.json', 2],
  ['15-ship-1e-50.json', 3],
  ['19-julia-1e-56.json', 4],
])('interrupted navigation from %s ends equal to a fresh render', async (file, seed) => {
  const { preset: start } = loadFixture(file);
  let [preset, frame] = [start, FRAME];
  for (const [step, { pan, zoom, position, sizeDelta, limit }] of (await sampleWithSeed(moves, 24, seed)).entries()) {
    if (pan) preset = { ...preset, view: panTo(preset.view, pixelsToRadii(...pan, frame)) };
    if (zoom)
      preset = {
        ...preset,
        view: zoomAbout(preset.view, zoom, pixelsToRadii(position[0] + 0.5, position[1] + 0.5, frame)),
      };
    if (sizeDelta) frame = { width: FRAME.width + sizeDelta[0], height: FRAME.height + sizeDelta[1] };
    if (limit) preset = { ...preset, maxIterations: limit === 'auto' ? limit : limit * start.maxIterations };
    renderer.setPreset(preset, createFullViewport(frame, 2));
    renderer.renderFrame();
    for (let batch = 0; batch < (step % 4) * 3; batch++)
      await host.gpuRenderer.backend.device.queue.onSubmittedWorkDone();
    if (step % 8 < 7) continue;
    await renderPreset(preset, createFullViewport(frame));
    await expectMatchesFreshRender(preset, frame);
  }
});

test('tiles with many samples equal the whole frame exactly', async () => {
  const preset = { ...spirals, maxIterations: 'auto' };
  renderer.reset();
  await renderPreset(preset, createFullViewport(FRAME, 3));
  const expected = await renderer.framebuffer.read();
  renderer.reset();
  const strips = [];
  for (const [y, height] of [
    [0, 20],
    [20, 16],
  ]) {
    await renderPreset(preset, { frame: FRAME, tile: { x: 0, y, width: FRAME.width, height }, samples: 3 });
    strips.push(...(await renderer.framebuffer.read()));
  }
  expect(strips).toEqual([...expected]);
});

test('adaptive supersampling approaches a downscaled image, and skips converged pixels', async () => {
  const preset = { ...loadFixture('01-home.json').preset, maxIterations: 100 };
  const renderImage = async (frame, samples) => {
    await renderPreset(preset, createFullViewport(frame, samples));
    return renderer.framebuffer.read();
  };
  const large = await renderImage({ width: 4 * FRAME.width, height: 4 * FRAME.height }, 1);
  const computeError = (image) => {
    let sum = 0;
    for (let index = 0; index < FRAME.width * FRAME.height; index++) {
      const corner = 4 * (index % FRAME.width) + 16 * FRAME.width * Math.floor(index / FRAME.width);
      const greens = Array.from(
        { length: 16 },
        (_, k) => large[4 * (corner + (k % 4) + 4 * FRAME.width * (k >> 2)) + 1],
      );
      sum += (image[4 * index + 1] - greens.reduce((a, b) => a + b) / 16) ** 2;
    }
    return Math.sqrt(sum);
  };
  const [oneSample, supersampled] = [await renderImage(FRAME, 1), await renderImage(FRAME, 16)];
  expect(computeError(supersampled)).toBeLessThan(0.5 * computeError(oneSample));
  expect(new Set(supersampled.filter((_, index) => index % 4 === 3))).toEqual(new Set([1, 16]));
});

test('the exact engine matches the perturbation engine', async () => {
  const [preset, frame] = [
    { ...seahorse, maxIterations: 300 },
    { width: 16, height: 9 },
  ];
  await renderPreset({ ...preset, engine: 'exact' }, createFullViewport(frame, 2));
  await expectMatchesFreshRender(preset, frame);
});

test('renderToCompletion rejects when aborted during a batch, and the next render is correct', async () => {
  const controller = new AbortController();
  renderer.setPreset(loadFixture('13-dragon-4m-iterations.json').preset, createFullViewport(FRAME));
  // Progress is reported just before each batch, so the microtask runs while that batch is pending.
  const onProgress = (progress) => progress > 0 && queueMicrotask(() => controller.abort(new Error('cancelled')));
  await expect(renderer.renderToCompletion(controller.signal, onProgress)).rejects.toThrow('cancelled');
  await renderPreset(seahorse);
  await expectMatchesFreshRender(seahorse, FRAME);
});
