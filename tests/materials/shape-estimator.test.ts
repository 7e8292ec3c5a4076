import * as fc from 'fast-check';
import { encode } from 'fast-png';
import { float, vec4 } from 'three/tsl';
import { beforeAll, expect, test } from 'vitest';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { isNumeric, getShapeKey } from '../../src/formulas/3d/distance.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { createPixelKernel } from '../../src/materials/gpu/kernel.ts';
import { createEstimator } from '../../src/materials/mandelbox/fields/shape-estimator.ts';
import { importMap } from '../../src/presets/mandelbox/decode-map.ts';
import { getSlotFields } from '../../src/presets/mandelbox/shape.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { difsShapes } from '../formulas/difs-cases.ts';
import { cases } from '../formulas/mandelbulb3d-cases.ts';
import { stepCases } from '../formulas/step-cases.ts';
import { openTestHost } from '../support/gpu.ts';
import { sampleWithSeed } from '../support/random.ts';

const EPSILON = 1e-3;
const coordinate = fc.integer({ min: -1_600_000, max: 1_600_000 }).map((millionths) => Math.fround(millionths / 1e6));
const randomPoints = await sampleWithSeed(fc.tuple(coordinate, coordinate, coordinate), 128);

const nativeFormulaIds = Object.keys(formulas3D).filter((id) => !formulas3D[id].mandelbulb3d);

async function createRandomMap(width, height) {
  const data = Uint8Array.from(await sampleWithSeed(fc.nat(255), 3 * width * height));
  return importMap(1, encode({ width, height, channels: 3, data }));
}

const maps = { 1: await createRandomMap(7, 3), 2: await createRandomMap(4, 5) };

const additionalCases = Object.entries({
  ...Object.fromEntries(nativeFormulaIds.map((id) => [id, { formulas: [{ id }], iterations: 6 }])),
  'Mandelbox, Julia': { formulas: [{ id: 'mandelbox', scale: -1.5, minRadius2: 2 }], julia: [0.3, -0.9, 1.4] },
  'a Riemann bulb beyond the range of f32': {
    formulas: [{ id: 'mandelbulb' }, { id: 'riemann', scale: 0.92, power: 5 }],
    iterations: 2,
  },
  'two image maps': {
    formulas: [{ id: 'map-translate', map: 2 }, { id: 'map-translate' }, { id: 'menger' }],
    iterations: 2,
    maps,
  },
  'a height map': { formulas: [{ id: 'difs-height-map', map: 2, height: 1, scaleX: 0.7 }], iterations: 1, maps },
  'a bailout that overflows f32': { formulas: [{ id: 'mandelbulb' }], iterations: 8, bailout: 1e12 },
  interpolation: { formulas: [{ id: 'mandelbox' }, { id: 'menger' }], iterations: 4, hybrid: { mode: 'interpolate' } },
}).map(([name, parameters]) => ({ name, shape: createPreset('mandelbox', parameters) }));

let gpuRenderer;
beforeAll(async () => ({ gpuRenderer } = await openTestHost()));

/** Shapes with the same key share a kernel, which verifies that changing parameters requires no new shader. */
const kernels = new Map();

function createRunner(shape) {
  const estimator = createEstimator(shape);
  const buffer = new GpuBuffer(gpuRenderer, 'vec4');
  const kernel = createPixelKernel('estimate', (_, index) => {
    const { distance, count, isSolid, trap } = estimator.estimate(buffer.node.element(index).xyz, float(EPSILON));
    buffer.node.element(index).assign(vec4(distance, count, float(isSolid), trap));
  });
  return async (nextShape, points) => {
    buffer.resize(points.length);
    estimator.set(nextShape, nextShape.iterations);
    buffer.write(Float32Array.from(points.flatMap((point) => [...point, 0])));
    gpuRenderer.compute(kernel.withDispatchSize({ width: points.length, height: 1 }));
    const results = new Float32Array(await buffer.read());
    return points.map((_, index) => results.subarray(4 * index));
  };
}

function estimateOnGpu(shape, points) {
  if (!kernels.has(getShapeKey(shape))) kernels.set(getShapeKey(shape), createRunner(shape));
  return kernels.get(getShapeKey(shape))(shape, points);
}

/** A transform has no distance estimate, so this slot follows it. */
const SLOTS_AFTER_TRANSFORM = { transform: [{ id: 'menger' }], difsTransform: [{ id: 'difs-sphere' }] };

const singleFormulaCases = [
  ...stepCases,
  ...[0, 5, 10, 19].map((flags) => ({
    name: `Aexion C ${flags}`,
    slot: { id: 'aexion', power: 3, constantPower: 2, flags },
  })),
].map(({ name, slot }) => ({
  name,
  // Near its pole, each step of the Riemann bulb amplifies f32 rounding error without bound.
  shape: createSingleFormulaShape(slot.id, slot, { iterations: slot.id === 'riemann' ? 2 : 4, bailout: 4 }),
  // Many random points are within the finite-difference offset of a coordinate plane, where some formulas have a crease.
  points: randomPoints.map((point) => point.map((value) => Math.fround(value + 0.0137))),
}));

// A numeric estimate is computed only for points that escape.
const escapingCases = cases.map(({ name, shape }) => ({
  name,
  shape: isNumeric(shape) ? { ...shape, iterations: 6, bailout: 4 } : shape,
}));

test.each([...escapingCases, ...singleFormulaCases, ...additionalCases, ...difsShapes])(
  '$name: createEstimator matches createCpuEstimator',
  async ({ shape, points = randomPoints }) => {
    const estimateOnCpu = createCpuEstimator(shape, shape.iterations);
    const isClose = (actual, expected, tolerance) =>
      Math.abs(actual - expected) <= tolerance * Math.abs(expected) + EPSILON / 100;
    const matches = (await estimateOnGpu(shape, points)).map(([distance, count, isSolid, trap], index) => {
      const expected = estimateOnCpu(points[index], EPSILON);
      // The finite-difference offset of a numeric estimate is larger in f32.
      const isDistanceEqual = isClose(distance, expected.distance, isNumeric(shape) ? 0.02 : 0.002);
      // Within epsilon of the surface, the orbit amplifies f32 rounding error until it diverges from the f64 orbit.
      const isTrapEqual = isClose(trap, expected.trap, 0.002) || expected.distance < EPSILON;
      // At a high power and a large radius the next step would overflow f32, so the GPU bails out one step earlier.
      const isCountEqual =
        count === expected.count
          ? Boolean(isSolid) === expected.isSolid
          : isNumeric(shape) && count === expected.count - 1;
      return isDistanceEqual && isTrapEqual && isCountEqual;
    });
    // Rounding can put a point on either side of a fold or of the bailout radius.
    expect(matches.filter(Boolean).length).toBeGreaterThanOrEqual(0.97 * points.length);
  },
);

/** The origin, and points on each axis and each coordinate plane, inside and outside the shapes. */
const symmetryPoints = [0.375, 1, 2.5, 3, 7].flatMap((size) => {
  const values = [0, size, -size];
  const grid = values.flatMap((x) => values.flatMap((y) => values.map((z) => [x, y, z])));
  return grid.filter((point) => point.includes(0));
});

function createSingleFormulaShape(id, values, parameters) {
  const formulas = [{ id, ...values }, ...(SLOTS_AFTER_TRANSFORM[formulas3D[id].kind] ?? [])];
  return createPreset('mandelbox', { formulas, ...parameters });
}

async function estimateOnCpuAndGpu(shape, points) {
  const estimateOnCpu = createCpuEstimator(shape, shape.iterations);
  const gpuResults = await estimateOnGpu(shape, points);
  return points.flatMap((point, index) => {
    const [distance, , isSolid, trap] = gpuResults[index];
    return [
      { device: 'CPU', point, ...estimateOnCpu(point, EPSILON) },
      { device: 'GPU', point, distance, isSolid: Boolean(isSolid), trap },
    ];
  });
}

const isNonFinite = ({ distance, trap }) => !Number.isFinite(distance + trap);
const getFreeDistance = ({ distance, isSolid }) => (isSolid ? 0 : distance);

/** Whether `minDistance` is exceeded at eight neighbours of `point` that lie on no plane of symmetry. */
function areNeighboursOutside(estimateOnCpu, point, minDistance) {
  const offsets = [-1, 1].flatMap((x) => [-0.7, 0.7].flatMap((y) => [-0.4, 0.4].map((z) => [x, y, z])));
  const neighbours = offsets.map((offset) => point.map((value, axis) => value + 1e-5 * offset[axis]));
  return neighbours.every((neighbour) => getFreeDistance(estimateOnCpu(neighbour, EPSILON)) > minDistance);
}

/** Returns the points with a non-finite result, or that hit although all their neighbours are 30 epsilons outside. */
async function findDiscontinuities(shape, points) {
  const estimateOnCpu = createCpuEstimator(shape, shape.iterations);
  const isFalseHit = (result) =>
    getFreeDistance(result) < EPSILON && areNeighboursOutside(estimateOnCpu, result.point, 30 * EPSILON);
  const results = await estimateOnCpuAndGpu(shape, points);
  return results.filter((result) => isNonFinite(result) || isFalseHit(result)).map((result) => JSON.stringify(result));
}

test.for(Object.keys(formulas3D))('%s is continuous on the axes and the coordinate planes', async (id) => {
  const { defaultView = {}, fields } = formulas3D[id];
  const powers = 'power' in fields ? [2, 3, 4, 5, 6, 7, 8].map((power) => ({ power })) : [];
  const shapes = [
    ...[{}, ...powers].map((values) => createSingleFormulaShape(id, values)),
    createSingleFormulaShape(id, defaultView.values, {
      julia: defaultView.julia,
      bailout: defaultView.bailout,
      iterations: 60,
    }),
  ];
  for (const shape of shapes) {
    expect(await findDiscontinuities(shape, symmetryPoints), JSON.stringify(shape.formulas)).toEqual([]);
  }
});

/** Each numeric parameter of a formula in turn at 0 and at the ends of its range and its slider. */
function getBoundaryValues(id) {
  return Object.entries(getSlotFields({ id })).flatMap(([key, { kind, min, max, slider = [] }]) => {
    if (key === 'count' || min === undefined) return [];
    const values = [...new Set([min, max, ...slider, Math.max(min, 0)])];
    return values.map((value) => ({ [key]: kind === 'vector' ? [value, value, value] : value }));
  });
}

test.for(Object.keys(formulas3D))('%s is finite at the ends of its parameter ranges', async (id) => {
  const points = [
    ...randomPoints.slice(0, 16),
    ...symmetryPoints.slice(0, 38),
    [2, 0, 0],
    [11, 8, 13],
    [1e5, 2e4, -3e5],
  ];
  const failures = [];
  for (const values of [{}, ...getBoundaryValues(id)]) {
    const results = (await estimateOnCpuAndGpu(createSingleFormulaShape(id, values), points)).filter(isNonFinite);
    if (results.length > 0) failures.push(JSON.stringify({ values, failureCount: results.length, ...results[0] }));
  }
  expect(failures).toEqual([]);
});

test.for([
  { fixedRadius2: 1e-9 },
  { fixedRadius2: 1e-9, minRadius2: 0 },
  { fixedRadius2: 1e-4, minRadius2: 2 },
  { minRadius2: 1e6 },
  { foldingLimit: 0 },
  { scale: 0 },
])('the Mandelbox with %j has the same distances on the GPU as on the CPU', async (values) => {
  const shape = createSingleFormulaShape('mandelbox', values);
  const points = randomPoints.map((point) => point.map((value) => 8 * value));
  const estimateOnCpu = createCpuEstimator(shape, shape.iterations);
  const matches = (await estimateOnGpu(shape, points)).filter(([distance], index) => {
    const expected = estimateOnCpu(points[index]).distance;
    return Math.abs(distance - expected) <= 0.002 * expected + EPSILON / 100;
  });
  expect(matches.length).toBeGreaterThanOrEqual(0.97 * points.length);
});
