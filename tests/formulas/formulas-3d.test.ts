import * as fc from 'fast-check';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { createShapeEstimator, isNumeric, computeShapeConstants, getShapeKey } from '../../src/formulas/3d/distance.ts';
import { cpuOperations, toCpuValue, toNumber } from '../../src/formulas/3d/cpu-operations.ts';
import { isDifsSlot } from '../../src/formulas/3d/hybrid-rules.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { estimateLoop } from '../../src/formulas/3d/estimators/estimate-loop.ts';
import { invertEstimate } from '../../src/formulas/3d/estimators/estimate.ts';
import { iterateLoop } from '../../src/formulas/3d/estimators/iterate.ts';
import { getLoopStructure } from '../../src/formulas/3d/estimators/loop-config.ts';
import { mapLeaves } from '../../src/formulas/3d/operations.ts';
import { getHybridParts } from '../../src/formulas/3d/shape.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { expectProperty } from '../support/random.ts';
import { cases, deStop, points, stepWidth } from './mandelbulb3d-cases.ts';
import { stepCases } from './step-cases.ts';

const { real, vector } = cpuOperations;
const createConstants = (shape) => mapLeaves(computeShapeConstants(shape, shape.iterations, Infinity), toCpuValue);
const createShape = (parameters) => createPreset('mandelbox', parameters);
const coordinate = fc.integer({ min: -4000, max: 4000 }).map((thousandths) => thousandths / 1000 + 1e-4);
const pointArbitrary = fc.tuple(coordinate, coordinate, coordinate);

function createFirstLoop(shape) {
  const [constants] = createConstants(shape).loops;
  return {
    ...getLoopStructure(shape, getHybridParts(shape)[0]),
    operations: cpuOperations,
    constants,
    estimatesInterior: true,
  };
}

function computeFinalVector(shape, point) {
  const loop = createFirstLoop(shape);
  const { v, w } = iterateLoop(loop, vector(...point), loop.constants.iterations, loop.constants.bailout2).orbit;
  return [v.x, v.y, v.z, w].map(toNumber);
}

function expectClose(actual, expected, tolerance) {
  const error = Math.hypot(...expected.map((component, index) => component - actual[index]));
  expect(error, `${actual} should be close to ${expected}`).toBeLessThanOrEqual(tolerance * Math.hypot(...expected));
}

test.each(cases)('estimateLoop matches Mandelbulb3D on $name', ({ shape, results, isInside }) => {
  const epsilon = real(deStop * stepWidth);
  const tolerances = { epsilon, offset: epsilon.mul(0.1), lengthScale: real(stepWidth) };
  const estimatePoint =
    shape.hybrid.mode === 'combine'
      ? createShapeEstimator(cpuOperations, shape, createConstants(shape))
      : estimateLoop.bind(null, createFirstLoop(shape));
  for (const [index, [x, y, z, w, count, distance]] of results.entries()) {
    const exterior = estimatePoint(vector(...points[index]), tolerances);
    const estimate = isInside ? invertEstimate(cpuOperations, exterior, epsilon, isNumeric(shape)) : exterior;
    expectClose(computeFinalVector(shape, points[index]), [x, y, z, w], 1e-5);
    expect(toNumber(estimate.count)).toBe(count);
    expectClose([toNumber(estimate.distance)], [distance], 1e-3);
  }
});

test.each([2, 5, 8])(
  'createShapeEstimator extrapolates the count of a power %i orbit that maxLength truncates',
  async (power) => {
    const shape = createShape({ formulas: [{ id: 'mandelbulb', power }], iterations: 8, bailout: 1e12 });
    const [estimateUnlimited, estimateLimited] = [Infinity, 1e15].map((maxLength) =>
      createShapeEstimator(
        cpuOperations,
        shape,
        mapLeaves(computeShapeConstants(shape, shape.iterations, maxLength), toCpuValue),
      ),
    );
    const tolerances = { epsilon: real(1e-3), offset: real(1e-6), lengthScale: real(1) };
    const property = fc.property(pointArbitrary, (point) => {
      const position = vector(...point).div(4);
      expect(toNumber(estimateLimited(position, tolerances).count)).toBe(
        toNumber(estimateUnlimited(position, tolerances).count),
      );
    });
    await expectProperty(property);
  },
);

test('the Mandelbulb3D cases cover every escape-time formula that has a Mandelbulb3D name', () => {
  const covered = new Set(cases.flatMap(({ shape }) => shape.formulas.map(({ id }) => id)));
  for (const { slot } of stepCases) covered.add(slot.id);
  // Aexion C has no recorded output. steps.test.ts checks it against values derived from its definition.
  covered.add('aexion');
  // mandelbulb3d-shapes.test.ts checks it through the importer, which changes its frame.
  covered.add('icosahedron');
  expect(
    Object.keys(formulas3D).filter((id) => formulas3D[id].mandelbulb3d && !covered.has(id) && !isDifsSlot({ id })),
  ).toEqual([]);
});

test('the icosahedron’s distance is invariant under a 72° rotation about a vertex', async () => {
  const estimatePoint = createCpuEstimator(createShape({ formulas: [{ id: 'icosahedron' }] }), 20);
  const corner = new Vector3(1, 0, (1 + Math.sqrt(5)) / 2).normalize();
  await expectProperty(
    fc.property(pointArbitrary, (point) => {
      const rotated = new Vector3(...point).applyAxisAngle(corner, (2 * Math.PI) / 5);
      expectClose([estimatePoint(rotated.toArray()).distance], [estimatePoint(point).distance], 1e-6);
    }),
  );
});

test('a Vicsek cell is solid if and only if each base-3 digit is non-zero on at most one axis', async () => {
  const estimatePoint = createCpuEstimator(createShape({ formulas: [{ id: 'vicsek' }] }), 20);
  const digit = fc.constantFrom(-1, 0, 0, 0, 1);
  const property = fc.property(
    fc.array(fc.tuple(digit, digit, digit), { minLength: 1, maxLength: 4 }),
    (digitTriples) => {
      const centre = [0, 1, 2].map((axis) =>
        digitTriples.reduceRight((sum, digits) => (sum + 2 * digits[axis]) / 3, 0),
      );
      expect(estimatePoint(centre).isSolid).toBe(digitTriples.every((digits) => Math.hypot(...digits) <= 1));
    },
  );
  await expectProperty(property);
});

test('createCpuEstimator matches the piecewise Mandelbox definition, including minRadius2 > fixedRadius2', async () => {
  const radius2 = fc.integer({ min: 1, max: 30 }).map((tenths) => tenths / 10);
  const box = fc.record({ scale: fc.constantFrom(-1.5, 2, 3), minRadius2: radius2, fixedRadius2: radius2 });
  const property = fc.property(box, pointArbitrary, ({ scale, minRadius2, fixedRadius2 }, point) => {
    const actual = createCpuEstimator(
      createShape({ formulas: [{ id: 'mandelbox', scale, minRadius2, fixedRadius2 }] }),
      8,
    )(point);
    let [z, dr] = [point, 1];
    for (let step = 0; step < actual.count; step++) {
      z = z.map((u) => 2 * Math.max(-1, Math.min(1, u)) - u);
      const r2 = Math.hypot(...z) ** 2;
      const k = r2 < minRadius2 ? fixedRadius2 / minRadius2 : r2 < fixedRadius2 ? fixedRadius2 / r2 : 1;
      [z, dr] = [z.map((u, axis) => scale * k * u + point[axis]), Math.abs(scale) * k * dr + 1];
    }
    expect(actual.count === 8 || Math.hypot(...z) > 50).toBe(true);
    expectClose([actual.distance], [Math.hypot(...z) / dr], 1e-6);
  });
  await expectProperty(property);
});

test('iterateLoop continues at hybrid.repeatFrom after the last slot', () => {
  const formulas = [2, 3, 5].map((scale, index) => ({ id: 'scaling', scale, count: index === 1 ? 2 : 1 }));
  const shape = createShape({ formulas, iterations: 8, bailout: 1e9, hybrid: { repeatFrom: 2 } });
  expect(computeFinalVector(shape, [1, 0, 0])[0]).toBe(2 * (3 * 3 * 5) * (3 * 3 * 5) * 3);
});

test.each(['amazing-surf', 'box-mod', 'smooth-box'])(
  '%s treats a negative minRadius as 0, like Mandelbulb3D',
  async (id) => {
    const [negative, zero] = [-3, 0].map((minRadius) =>
      createCpuEstimator(createShape({ formulas: [{ id, minRadius }] }), 20),
    );
    await expectProperty(
      fc.property(pointArbitrary, (point) => void expect(negative(point)).toEqual(zero(point))),
      20,
    );
  },
);

test('iterateLoop terminates when only transforms repeat', () => {
  const shape = createShape({ formulas: [{ id: 'scaling' }, { id: 'translate' }], hybrid: { repeatFrom: 2 } });
  expect(createCpuEstimator(shape, 60)([1, 0, 0]).count).toBe(1);
});

test('iterateLoop interpolates direction and length separately', () => {
  const formulas = [
    { id: 'scaling', scale: 2 },
    { id: 'rotate-point', rotation: [0, 0, 90] },
  ];
  const shape = createShape({ formulas, iterations: 1, hybrid: { mode: 'interpolate', weight: 0.25 } });
  const perUnit = 1.75 / Math.hypot(1.5, 0.25);
  expectClose(computeFinalVector(shape, [1, 0, 0]), [1.5 * perUnit, 0.25 * perUnit, 0, 1.75], 1e-12);
});

test('getShapeKey changes only with the formula ids, the hybrid mode or numericEstimate', () => {
  const computeKey = (change) =>
    getShapeKey(createShape({ formulas: [{ id: 'amazing-box' }, { id: 'menger' }], ...change }));
  const formulas = [{ id: 'amazing-box', scale: -2, count: 3 }, { id: 'menger' }];
  expect(computeKey({ formulas, julia: [1, 2, 3], bailout: 9, hybrid: { repeatFrom: 2, operator: 'blend' } })).toBe(
    computeKey(),
  );
  const changes = [{}, { formulas: formulas.toReversed() }, { hybrid: { mode: 'combine' } }, { numericEstimate: true }];
  expect(new Set(changes.map(computeKey)).size).toBe(4);
});

test.each([
  [[{ id: 'nova' }], 'formulas.0.id: there is no formula "nova"'],
  [[{ id: 'menger', sclae: 2 }], 'unknown key "formulas.0.sclae"'],
  [[{ id: 'translate' }], 'transforms alone draw nothing'],
])('createPreset rejects the formulas %j with the cause', (formulas, message) => {
  expect(() => createShape({ formulas })).toThrow(message);
});
