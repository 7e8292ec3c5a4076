import { memoize } from 'es-toolkit';
import { estimatePoint, MAX_CPU_LENGTH, type CpuEstimator } from '../cpu-estimator.ts';
import { computeShapeConstants, createShapeEstimator, type Estimator } from '../distance.ts';
import { getMapAtlas } from '../maps/map-images.ts';
import type { Vec3Tuple } from '../operations.ts';
import type { Shape } from '../shape.ts';
import { compileFunction, packConstants } from './compile.ts';
import type { JsOperations } from './operations.ts';

const INPUT_TEMPLATE = { point: [0, 0, 0] as Vec3Tuple, epsilon: 0, depth: 0 };

/** The estimator of `shape` within a function that is being compiled. */
export function bindEstimator(operations: JsOperations, shape: Shape, iterations: number): Estimator {
  const constants = operations.bindLiterals(computeShapeConstants(shape, iterations, MAX_CPU_LENGTH));
  return createShapeEstimator(operations, shape, constants, { maps: operations.createMapSampler(getMapAtlas(shape)) });
}

/** `createCpuEstimator`, compiled. The compilation takes milliseconds, so it suits thousands of estimates. */
export function compileEstimator(shape: Shape, iterations: number): CpuEstimator {
  const [getVariant, getDepthVariant] = [false, true].map((hasDepth) =>
    memoize((side: 'outside' | 'inside') =>
      compileFunction([INPUT_TEMPLATE], (operations, { point, epsilon, depth }) => {
        const sample = { point, epsilon, side, depth: hasDepth ? depth : undefined };
        return estimatePoint(operations, shape, bindEstimator(operations, shape, iterations), sample);
      }),
    ),
  );
  const input = packConstants(INPUT_TEMPLATE);
  return (point, epsilon = 0, side = 'outside', depth) => {
    input.set(point);
    [input[3], input[4]] = [epsilon, depth ?? 0];
    return (depth === undefined ? getVariant : getDepthVariant)!(side)(input);
  };
}
