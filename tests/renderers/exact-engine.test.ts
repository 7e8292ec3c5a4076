import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { PixelStatus, readResult } from '../../src/materials/mandelbrot/result.ts';
import { screenToComplex } from '../../src/camera/navigation.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createExactEngine } from '../../src/renderers/mandelbrot/exact/engine.ts';
import { openTestHost } from '../support/gpu.ts';
import deepViews from '../fixtures/deep-views.json' with { type: 'json' };
import { computeExpectedSample, loadFixture } from '../support/mandelbrot-oracle.ts';
import { sampleWithSeed } from '../support/random.ts';

let engine;
beforeAll(async () => (engine = createExactEngine(await openTestHost())));
afterAll(() => engine.dispose());

const frame = { width: 256, height: 144 };

async function iteratePoints(parameters, points, maxIterations, jobOptions = {}) {
  const preset = createPreset('mandelbrot', parameters);
  const words = await engine.iterate({
    preset,
    frame,
    points: Float32Array.from(points.flat()),
    maxIterations,
    ...jobOptions,
  });
  return points.map((_, index) => readResult(words, index));
}

test.each([
  ['exact', '04-julia-island-1e-14'],
  ['exact', '07-needle-minibrot-3e-41'],
  ['exact', '15-ship-1e-50'],
  ['exact-float', '07-needle-minibrot-3e-41'],
  ['exact-float', '17-power4-9e-25'],
  ['exact-float', '19-julia-1e-56'],
])('%s agrees with GMP on %s', async (engineId, name) => {
  const { preset, samples } = loadFixture(`${name}.json`);
  const expectedSamples = samples.filter(({ stable }) => stable).slice(0, 32);
  const parameters = { ...preset, engine: engineId };
  const limit = 1500;
  const results = await iteratePoints(
    parameters,
    expectedSamples.map(({ x, y }) => [x + 0.5, y + 0.5]),
    limit,
  );

  const hasEscaped = ({ n }) => n !== null && n <= limit;
  expect(results.map(({ status, count }) => [status, count])).toEqual(
    expectedSamples.map((expected) =>
      hasEscaped(expected) ? [PixelStatus.escaped, expected.n] : [PixelStatus.outOfIterations, limit],
    ),
  );
  for (const [index, expected] of [...expectedSamples.entries()].filter(([, sample]) => hasEscaped(sample))) {
    const { count, fraction, distance, normalAngle } = results[index];
    expect(count + fraction).toBeCloseTo(expected.smooth, 3);
    expect(distance / expected.de).toBeCloseTo(1, 2);
    expect(Math.cos(2 * Math.PI * normalAngle - expected.angle)).toBeCloseTo(1, 4);
  }
});

test.each([
  ['exact-float', 'a hybrid with a rotation and four folds'],
  ['exact', 'a hybrid of powers 2 and 12'],
])('%s agrees with BigInt on %s', async (engineId, name) => {
  const preset = createPreset('mandelbrot', { ...deepViews[name], engine: engineId });
  const expectedSamples = Array.from({ length: 8 }, (_, k) =>
    computeExpectedSample(preset, frame, 31 * k, 17 * k),
  ).filter(({ stable, de }) => stable && de > 0.05);
  expect(expectedSamples).not.toHaveLength(0);
  const points = expectedSamples.map(({ x, y }) => [x + 0.5, y + 0.5]);
  const results = await iteratePoints(preset, points, preset.maxIterations);
  for (const [index, { count, fraction, distance }] of results.entries()) {
    expect(count + fraction).toBeCloseTo(expectedSamples[index].smooth, 3);
    expect(distance / expectedSamples[index].de).toBeCloseTo(1, 1);
  }
});

// In polar form and in doubles, so that it shares nothing with the engine.
const raiseToPower = (x, y, power) =>
  [Math.cos, Math.sin].map((part) => Math.hypot(x, y) ** power * part(power * Math.atan2(y, x)));
const maps = {
  mandelbrot: raiseToPower,
  tricorn: (x, y, power) => raiseToPower(x, -y, power),
  'burning-ship': (x, y, power) => raiseToPower(Math.abs(x), Math.abs(y), power),
  buffalo: (x, y, power) => raiseToPower(x, y, power).map(Math.abs),
  celtic: (x, y, power) => raiseToPower(x, y, power).map((part, index) => (index ? part : Math.abs(part))),
};

function computeSmoothCount({ formula: { id, power }, julia, view, escapeRadius }, x, y) {
  const point = screenToComplex(view, [(2 * x - frame.width) / frame.height, 1 - (2 * y) / frame.height]);
  const [c, start] = [julia ?? point, julia ? point : { re: 0, im: 0 }];
  let z = [Number(start.re), Number(start.im)];
  for (let count = 0; count <= 12; count++) {
    const logRatio = Math.log(Math.hypot(...z)) / Math.log(escapeRadius);
    if (logRatio > 1) return count + 1 - Math.log(logRatio) / Math.log(power);
    z = maps[id](...z, power).map((part, index) => part + Number(index ? c.im : c.re));
  }
  return NaN;
}

test.each([
  ['tricorn', 3, 'exact-float', undefined],
  ['celtic', 2, 'exact', { re: '0.3', im: '0.6' }],
  ['buffalo', 3, 'exact', undefined],
  ['burning-ship', 7, 'exact', undefined],
  ['mandelbrot', 8, 'exact', { re: '0.7', im: '0.5' }],
])(
  '%s of power %i (%s, Julia %j) agrees with doubles in a rotated, mirrored and stretched view',
  async (id, power, engineId, julia) => {
    const view = { re: '0.1', im: '-0.2', radius: '1', rotation: 25, mirror: true, stretch: 0.5, stretchAngle: 70 };
    const preset = createPreset('mandelbrot', {
      engine: engineId,
      formula: { id, power },
      julia,
      view,
      escapeRadius: 10_000,
    });
    const createCoordinateArbitrary = (pixels) => fc.integer({ min: 0, max: 8 * pixels }).map((count) => count / 8);
    const points = (
      await sampleWithSeed(
        fc.tuple(createCoordinateArbitrary(frame.width), createCoordinateArbitrary(frame.height)),
        100,
      )
    ).filter((point) => computeSmoothCount(preset, ...point) < 12);
    expect(points.length).toBeGreaterThan(30);
    const results = await iteratePoints(preset, points, 12);
    points.forEach(([x, y], index) => {
      const { count, fraction, distance, normalAngle } = results[index];
      expect(count + fraction).toBeCloseTo(computeSmoothCount(preset, x, y), 3);
      const computeDescent = (dx, dy) =>
        (computeSmoothCount(preset, x - dx, y - dy) - computeSmoothCount(preset, x + dx, y + dy)) / 2e-5;
      const [right, up] = [computeDescent(1e-5, 0), computeDescent(0, -1e-5)];
      // Beside the critical point, the count is too flat for a difference of doubles.
      if (Math.hypot(right, up) < 1e-6) return;
      expect(distance * Math.hypot(right, up) * Math.log(power)).toBeCloseTo(1, 2);
      expect(Math.cos(2 * Math.PI * normalAngle - Math.atan2(up, right))).toBeCloseTo(1, 4);
    });
  },
);

test('iterate computes every point when there are more points than threads', async () => {
  const points = Array.from({ length: 140_000 }, (_, index) => (index % 3 ? [0.5, 0.5] : [128, 72]));
  const results = await iteratePoints({ view: { re: '0', radius: '1000' } }, points, 1);
  const expectedStatuses = points.map(([x]) => (x === 128 ? PixelStatus.outOfIterations : PixelStatus.escaped));
  expect(results.map(({ status }) => status).join('')).toBe(expectedStatuses.join(''));
});

test('iterate rejects an aborted job, and then runs the next one', async () => {
  const controller = new AbortController();
  const jobOptions = { signal: controller.signal, onProgress: () => controller.abort() };
  const cancelledJob = iteratePoints({ view: { re: '0' } }, [[128, 72]], 2 ** 31 - 1, jobOptions);
  const nextJob = iteratePoints({ view: { re: '1' } }, [[128, 72]], 100);
  await expect(cancelledJob).rejects.toThrow('aborted');
  // 1, 2, 5, 26, 677
  expect(await nextJob).toMatchObject([{ status: PixelStatus.escaped, count: 5 }]);
});

test('iterate rejects a view that exceeds the maximum precision', async () => {
  await expect(iteratePoints({ view: { radius: '1e-20000' } }, [[0, 0]], 1)).rejects.toThrow(
    'view.radius: the exact engine stops at',
  );
});
