import { createShapeEstimator, invertShapeEstimate, computeShapeConstants, type Estimator } from './distance.ts';
import { toBoolean, cpuOperations, toCpuValue, toNumber } from './cpu-operations.ts';
import type { Estimate } from './estimators/estimate.ts';
import { createInitialOrbit } from './estimators/mandelbox.ts';
import { getMapAtlas } from './maps/map-images.ts';
import { createCpuMapSampler } from './maps/map-sampler.ts';
import { mapLeaves, type Operations, type Real, type Vec3Tuple, type Vector } from './operations.ts';
import type { Shape } from './shape.ts';

interface CpuEstimate {
  distance: number;
  count: number;
  isSolid: boolean;
  trap: number;
  colourIndex?: number;
}

/** `depth` is that of `createInitialOrbit`. */
export type CpuEstimator = (
  point: Vec3Tuple,
  epsilon?: number,
  side?: 'outside' | 'inside',
  depth?: number,
) => CpuEstimate;

/** The longest vector that f64 can square. */
export const MAX_CPU_LENGTH = 1e140;

interface PointSample {
  point: Vector;
  epsilon: Real;
  side: 'outside' | 'inside';
  depth?: Real;
}

export function estimatePoint(
  operations: Operations,
  shape: Shape,
  estimate: Estimator,
  { point, epsilon, side, depth }: PointSample,
): Estimate {
  const offset = epsilon.mul(1e-3).max(point.length().max(1).mul(1e-12));
  const initialOrbit = depth && createInitialOrbit(operations, point, depth);
  const exterior = estimate(point, { epsilon, offset, lengthScale: operations.real(1) }, initialOrbit);
  return side === 'inside' ? invertShapeEstimate(operations, shape, exterior, epsilon) : exterior;
}

/** The distance estimator in f64. Its `epsilon` argument is the hit tolerance. */
export function createCpuEstimator(shape: Shape, iterations: number): CpuEstimator {
  const { real, vector } = cpuOperations;
  const constants = mapLeaves(computeShapeConstants(shape, iterations, MAX_CPU_LENGTH), toCpuValue);
  const estimate = createShapeEstimator(cpuOperations, shape, constants, {
    maps: createCpuMapSampler(getMapAtlas(shape)),
  });
  return (point, epsilon = 0, side = 'outside', depth) => {
    const { distance, count, isSolid, trap, colourIndex } = estimatePoint(cpuOperations, shape, estimate, {
      point: vector(...point),
      epsilon: real(epsilon),
      side,
      depth: depth === undefined ? undefined : real(depth),
    });
    return {
      distance: toNumber(distance),
      count: toNumber(count),
      isSolid: toBoolean(isSolid),
      trap: toNumber(trap),
      colourIndex: colourIndex && toNumber(colourIndex),
    };
  };
}
