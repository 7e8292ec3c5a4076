import { expect } from 'vitest';
import { cpuOperations, toCpuValue, toNumber } from '../../src/formulas/3d/cpu-operations.ts';
import { computeShapeConstants, createShapeEstimator } from '../../src/formulas/3d/distance.ts';
import { mapLeaves } from '../../src/formulas/3d/operations.ts';
import { analyticMaps } from './analytic-maps.ts';

const { real, vector } = cpuOperations;

export function expectClose(actual, expected, label) {
  const tolerance = 1e-5 * Math.max(1, Math.abs(expected));
  expect(Math.abs(actual - expected), `${label}: ${actual} should be ${expected}`).toBeLessThanOrEqual(tolerance);
}

export function estimatePoint(shape, point, epsilon = 1e-3) {
  const constants = mapLeaves(computeShapeConstants(shape, shape.iterations, Infinity), toCpuValue);
  const tolerances = { epsilon: real(epsilon), offset: real(1e-6), lengthScale: real(1) };
  const estimate = createShapeEstimator(cpuOperations, shape, constants, { maps: analyticMaps })(
    vector(...point),
    tolerances,
  );
  return {
    distance: toNumber(estimate.distance),
    trap: toNumber(estimate.trap) ** 2,
    colourIndex: toNumber(estimate.colourIndex),
  };
}

/** Compares the dIFS loop of `shape` with Mandelbulb3D's results. */
export function expectLoopRows({ shape, points, rows, stop, maxIterations }) {
  for (const [index, point] of points.entries()) {
    for (const [side, offset] of [
      ['outside', 0],
      ['inside', 3],
    ]) {
      const [distance, count, trap] = rows[index].slice(offset);
      const actual = estimatePoint({ ...shape, marching: { side } }, point, stop / 1.03);
      expectClose(actual.distance, distance, `${side} distance ${index}`);
      expectClose(actual.trap, Math.max(0, trap), `${side} trap ${index}`);
      const colourIndex = 10 * Math.min(1, (count + 0.1 * maxIterations) / (maxIterations + 1));
      expectClose(actual.colourIndex, colourIndex, `${side} colourIndex ${index}`);
    }
  }
}
