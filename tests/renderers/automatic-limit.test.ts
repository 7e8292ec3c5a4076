import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { computeLog2, LowPrecisionDecimal } from '../../src/bignum/decimal.ts';
import { PixelStatus } from '../../src/materials/mandelbrot/result.ts';
import { screenToComplex } from '../../src/camera/navigation.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { findMinibrot } from '../../src/perturbation/finder/find-minibrot.ts';
import { createMandelbrotRenderer } from '../../src/renderers/mandelbrot/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from '../support/gpu.ts';
import { loadFixture, computeExpectedSample } from '../support/mandelbrot-oracle.ts';
import { sampleWithSeed } from '../support/random.ts';

const FRAME = { width: 32, height: 18 };
const MIN_AGREEMENT = 0.995;

let renderer;
beforeAll(async () => {
  renderer = createMandelbrotRenderer(await openTestHost());
  return () => renderer.dispose();
});

async function renderCounts(preset, frame = FRAME) {
  renderer.setPreset(preset, createFullViewport(frame));
  await renderer.renderToCompletion();
  return (await renderer.readRaw()).iterations;
}

/** Compares which pixels escape with a limit 64 times as high. */
async function expectSufficientLimit(preset) {
  renderer.reset();
  const actual = await renderCounts(preset);
  const expected = await renderCounts({ ...preset, maxIterations: 64 * renderer.limit });
  const matchCount = actual.filter((count, index) => count < 0 === expected[index] < 0).length;
  expect(matchCount / actual.length, JSON.stringify(preset.view)).toBeGreaterThanOrEqual(MIN_AGREEMENT);
}

test('an interior probe point does not end the limit search before the first escape', async () => {
  const { view } = JSON.parse(readFileSync('tests/fixtures/auto-iterations-black.json', 'utf8'));
  const counts = await renderCounts(createPreset('mandelbrot', { view }), { width: 48, height: 27 });
  // By BigInt iteration. Most pixels of this view are too near the set for their counts to be stable.
  expect(counts[9 * 48 + 46]).toBe(12_038);
  expect(counts.filter((count) => count >= 0).length).toBeGreaterThanOrEqual(132);
});

// Near c = i, the period of the nearest minibrot grows with the depth: from about 20 to about 1,300 here.
const createMisiurewiczPreset = (radius) => createPreset('mandelbrot', { view: { re: '0', im: '1', radius } });

test.each([
  ...['1e-8', '1e-40', '1e-150', '1e-300', '1e-500'].map((radius) => [
    `at depth ${radius}`,
    createMisiurewiczPreset(radius),
  ]),
  ['in a Julia island', loadFixture('04-julia-island-1e-14.json').preset],
])('the automatic limit suffices beside minibrots %s', async (_, { formula, view }) => {
  const coordinate = fc.integer({ min: -100, max: 100 }).map((percent) => percent / 100);
  const position = fc.tuple(coordinate, coordinate);
  const arbitrary = fc.record({ target: position, offset: position, log2Scale: fc.integer({ min: -2, max: 1 }) });
  for (const { target, offset, log2Scale } of await sampleWithSeed(
    arbitrary,
    2,
    Math.round(-computeLog2(view.radius)),
  )) {
    const near = screenToComplex(view, target);
    const { nucleus, size } = findMinibrot({ formula, near, radius: view.radius }, () => {});
    const centred = { ...view, ...nucleus, radius: LowPrecisionDecimal.mul(size, 2 ** log2Scale).toString() };
    await expectSufficientLimit(
      createPreset('mandelbrot', { formula, view: { ...centred, ...screenToComplex(centred, offset) } }),
    );
  }
});

test('points very near a minibrot are not trapped on a repelling cycle that is exact in f32', async () => {
  const { formula, view } = createMisiurewiczPreset('1e-12');
  const { nucleus, size, period } = findMinibrot(
    { formula, near: screenToComplex(view, [0.3, 0.2]), radius: view.radius },
    () => {},
  );
  const preset = createPreset('mandelbrot', { view: { ...nucleus, radius: size }, maxIterations: 400 * period });
  const frame = { width: 48, height: 27 };
  await renderCounts(preset, frame);
  const pixels = Array.from({ length: 48 * 27 }, (_, index) => [index % 48, Math.floor(index / 48)]);
  const results = await renderer.readPixelResults(pixels);
  const undecidedPixels = pixels.filter((_, index) => results[index].status === PixelStatus.outOfIterations);
  const shortPreset = { ...preset, maxIterations: 100 * period };
  expect(undecidedPixels.filter(([x, y]) => computeExpectedSample(shortPreset, frame, x, y).n !== null)).toEqual([]);
});

test('the automatic limit suffices at the cusp', async () => {
  await expectSufficientLimit(createPreset('mandelbrot', { view: { re: '0.25001', im: '0', radius: '1e-4' } }));
});

test('every point escapes from a Julia set just beyond the cusp, after a long interval with no escape', async () => {
  // The constant is outside the Mandelbrot set, so its Julia set has no interior.
  const counts = await renderCounts(
    createPreset('mandelbrot', { julia: { re: '0.2500001', im: '0' }, view: { re: '0' } }),
  );
  expect(counts.filter((count) => count < 0).length).toBeLessThanOrEqual((1 - MIN_AGREEMENT) * counts.length);
});

test('a parabolic Julia set, whose interior is never detected, gets a low limit', async () => {
  await renderCounts(createPreset('mandelbrot', { julia: { re: '0.25', im: '0' }, view: { re: '0' } }));
  expect(renderer.limit).toBeLessThanOrEqual(2 ** 14);
});

test('the automatic limit stays within the longest reference orbit', async () => {
  // At the parabolic point c = −3/4, a point at this distance needs some 10¹⁴ iterations to be classified.
  const counts = await renderCounts(createPreset('mandelbrot', { view: { radius: '1e-14' } }), { width: 8, height: 4 });
  expect(new Set(counts)).toEqual(new Set([-1]));
});

test('the exact engine, which detects no interior, starts with the limit of the perturbation engine', async () => {
  const preset = createPreset('mandelbrot', { view: { re: '0.2500001', im: '0', radius: '1e-12' } });
  await renderCounts(preset);
  const expected = renderer.limit;
  renderer.reset();
  renderer.setPreset({ ...preset, engine: 'exact' }, createFullViewport(FRAME));
  await vi.waitUntil(() => renderer.renderFrame().activity === 'Iterating exactly', { timeout: 120_000, interval: 5 });
  expect(renderer.renderFrame().iterationLimit).toBe(expected);
  renderer.reset();
});
