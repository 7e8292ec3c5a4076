import { beforeAll, expect, test } from 'vitest';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { computeLog2 } from '../../src/bignum/decimal.ts';
import { openFrameSource } from '../../src/output/video/frame-source.ts';
import { createEndlessZoom } from '../../src/perturbation/finder/endless-zoom.ts';
import { findMisiurewiczPoint } from '../../src/perturbation/finder/misiurewicz.ts';
import { getDuration, getFrameCount, getFrameTime } from '../../src/presets/animation.ts';
import { initialMandelbrotPreset } from '../../src/presets/mandelbrot/initial-preset.ts';
import { createPreset } from '../../src/presets/preset.ts';
import deepViews from '../fixtures/deep-views.json' with { type: 'json' };
import { computeMeanAbsoluteError, openExporter } from '../support/exporter.ts';
import { openTestHost } from '../support/gpu.ts';
import { computeExpectedSample, loadFixture } from '../support/mandelbrot-oracle.ts';

const FRAME = { width: 48, height: 27 };
const NEAR_I = { view: { re: '0.0001', im: '1.00005', radius: '0.002' } };

let host;
beforeAll(async () => void (host = await openTestHost()));

function createLoop(parameters) {
  const preset = createPreset('mandelbrot', parameters);
  return createPreset('mandelbrot', { ...preset, ...createEndlessZoom(preset) });
}

test('findMisiurewiczPoint finds i, whose multiplier is 4 + 4i', () => {
  const { re, im, period, log2Scale, rotation } = findMisiurewiczPoint(createPreset('mandelbrot', NEAR_I), () => -200);
  expect(computeLog2(re)).toBeLessThan(-200);
  expect(im).toMatch(/^(1|1\.0{60}\d*|0\.9{60}\d*)$/);
  expect([period, log2Scale, rotation]).toEqual([2, expect.closeTo(2.5, 9), expect.closeTo(-45, 9)]);
});

test('createEndlessZoom returns undefined inside the set', () => {
  expect(
    createEndlessZoom(createPreset('mandelbrot', { view: { re: '-0.1', im: '0.1', radius: '0.01' } })),
  ).toBeUndefined();
});

test.each([
  ['the initial view', { ...initialMandelbrotPreset, maxIterations: 3000 }],
  ['the home view', { maxIterations: 500 }],
  ['a mirrored view', { view: { ...NEAR_I.view, mirror: true, rotation: 20 }, maxIterations: 200 }],
  ['a deep view', loadFixture('../orbit-statistics/stripe-1e-50.json').preset],
  ['a Burning Ship', deepViews['a stretched Burning Ship']],
  ['a Tricorn', deepViews['a Tricorn']],
  ['a Julia set', deepViews['a cubic Julia set']],
  ['a hybrid', deepViews['a hybrid with a rotation and four folds']],
])('an endless zoom from %s ends with its first image, at counts that are higher by a constant', (_, parameters) => {
  const preset = createLoop(parameters);
  const [first, last] = [0, getDuration(preset.animation)].map(createAnimationSampler(preset));
  const differences = Array.from({ length: 8 }, (_, k) => [(11 * k + 3) % FRAME.width, (7 * k + 1) % FRAME.height])
    .map((pixel) => [first, last].map((frame) => computeExpectedSample(frame, FRAME, ...pixel)))
    .filter(([{ stable, de }]) => stable && de > 0.01)
    .map(([a, b]) => b.smooth - a.smooth);
  expect(differences.length).toBeGreaterThan(1);
  expect(differences[0]).toBeGreaterThan(0.5);
  expect(differences).toEqual(differences.map(() => expect.closeTo(Math.round(differences[0]), 1)));
});

test.each([
  ['the fit', {}],
  ['an offset', { look: { fit: false, transfer: 'linear', density: 4 } }],
  ['an orbit statistic', { orbitStatistic: { memory: 8 } }],
])('with %s, the step from the last frame to the first is no larger than the others', async (_, parameters) => {
  const preset = createLoop({ ...NEAR_I, ...parameters });
  const source = await openFrameSource(openExporter(host, 'mandelbrot'), { preset, size: FRAME, samples: 8 });
  const sampleAnimation = createAnimationSampler(preset);
  const frameCount = getFrameCount(preset.animation);
  const frames = [];
  for (const index of [frameCount - 3, frameCount - 2, frameCount - 1, 0, 1, 2])
    frames.push((await source.renderFrame(sampleAnimation(getFrameTime(preset.animation, index)))).rgba.slice());
  source.dispose();
  const steps = frames.slice(1).map((frame, index) => computeMeanAbsoluteError(frame, frames[index]));
  expect(steps[2]).toBeLessThan(1.15 * Math.max(...steps.toSpliced(2, 1)));
});
