import { float } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { createShapeEstimator, invertShapeEstimate, computeShapeConstants } from '../../../formulas/3d/distance.ts';
import type { Estimate, EstimateTolerances } from '../../../formulas/3d/estimators/estimate.ts';
import type { PartialOrbit } from '../../../formulas/3d/estimators/mandelbox.ts';
import { getHybridError } from '../../../formulas/3d/hybrid-rules.ts';
import { getMapAtlas } from '../../../formulas/3d/maps/map-images.ts';
import type { Real, Vector } from '../../../formulas/3d/operations.ts';
import { getHybridParts, type Shape } from '../../../formulas/3d/shape.ts';
import { ParameterError } from '../../../parameters/parameter-error.ts';
import { isWgslSlot } from '../../../presets/mandelbox/shader-code.ts';
import { fromNodes, toNodes, type Nodes } from '../../tsl/formula-values.ts';
import { createMapTexture } from './map-texture.ts';
import { bindUniforms, tslOperations } from './tsl-operations.ts';
import { createUserStep } from './user-step.ts';

/** The maximum orbit radius. Its square, and that of a neighbouring orbit a few hundred times larger, fit in f32. */
const MAX_LENGTH = 1e15;

export interface ShapeEstimator {
  /** Updates the uniforms. `shape` must have the same shape key as the one given to `createEstimator`. */
  set(shape: Shape, iterations: number): void;
  /** Emits the iteration loop into the current function. The shader compiler eliminates the code of unused results. */
  estimate(point: Node<'vec3'>, epsilon: Node<'float'>, initialOrbit?: Nodes<PartialOrbit>): Nodes<Estimate>;
  /** Converts `estimate` to that of the shape's complement. */
  invertEstimate(estimate: Nodes<Estimate>, epsilon: Node<'float'>): Nodes<Estimate>;
  dispose(): void;
}

/** Makes shader nodes of a shape's constants. `bindUniforms` gives one shape per dispatch. */
export type ConstantBinder = typeof bindUniforms;

export function createEstimator(shape: Shape, bindConstants: ConstantBinder = bindUniforms): ShapeEstimator {
  const uniforms = bindConstants(computeShapeConstants(shape, 1, MAX_LENGTH));
  const maps = createMapTexture(getMapAtlas(shape));
  const wgslSlot = getHybridParts(shape)
    .flatMap(({ slots }) => slots)
    .find(isWgslSlot);
  const userStep = wgslSlot && createUserStep(wgslSlot.code);
  const estimateDistance = createShapeEstimator(tslOperations, shape, uniforms.nodes, {
    maps: maps.sampler,
    callWgslStep: userStep?.call,
  });
  return {
    set(nextShape, iterations) {
      const reason = getHybridError(nextShape);
      if (reason) throw new ParameterError(['hybrid'], reason);
      uniforms.set(computeShapeConstants(nextShape, iterations, MAX_LENGTH));
      maps.set(getMapAtlas(nextShape));
    },
    dispose: maps.dispose,
    estimate(point, epsilon, initialOrbit) {
      const position = (userStep?.resetBudget(point) ?? point).toConst();
      // The finite-difference offset. A smaller one would be lost in the f32 rounding error of the point and its orbit.
      const offset = epsilon.mul(0.1).max(position.length().max(1).mul(1e-6)).toConst();
      const tolerances = fromNodes<EstimateTolerances>({ epsilon, offset, lengthScale: float(1) });
      return toNodes(
        estimateDistance(
          fromNodes<Vector>(position),
          tolerances,
          initialOrbit && fromNodes<PartialOrbit>(initialOrbit),
        ),
      );
    },
    invertEstimate: (estimate, epsilon) =>
      toNodes(invertShapeEstimate(tslOperations, shape, fromNodes<Estimate>(estimate), fromNodes<Real>(epsilon))),
  };
}
