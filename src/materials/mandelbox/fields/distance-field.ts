import { uniform } from 'three/tsl';
import { Vector3, type Node } from 'three/webgpu';
import { getMaxStepsPerEstimate, isNumeric } from '../../../formulas/3d/distance.ts';
import type { Estimate } from '../../../formulas/3d/estimators/estimate.ts';
import { createInitialOrbit, type PartialOrbit } from '../../../formulas/3d/estimators/mandelbox.ts';
import type { Real, Vector } from '../../../formulas/3d/operations.ts';
import { getSingleMandelbox } from '../../../formulas/3d/shape.ts';
import { assertShaderAllowed } from '../../../presets/mandelbox/shader-allowlist.ts';
import { isGpuOnly } from '../../../presets/mandelbox/shader-code.ts';
import { LOOP_BUDGET } from '../../../presets/mandelbox/user-wgsl.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { getCameraPosition } from '../../../camera/camera-distance.ts';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import { createEstimator, type ConstantBinder } from './shape-estimator.ts';
import { tslOperations } from './tsl-operations.ts';
import { fromNodes, toNodes, type Nodes } from '../../tsl/formula-values.ts';

type FieldSample = Nodes<Estimate>;

/** The part of a sample that ray marching uses. */
export type DistanceSample = Pick<FieldSample, 'distance' | 'count' | 'isSolid'>;

/** A distance estimator as shader code. Lengths are in units of `ResolvedView3D.unit`. */
export interface DistanceField {
  /** The camera position, in the coordinates of `sample`. */
  readonly eye: Node<'vec3'>;
  /** Whether the estimate divides by a gradient, which can vanish near the surface. */
  readonly hasPoles?: boolean;
  /** Emits a distance estimate at `point`. `depth` sets the size of the details that the orbit trap responds to. */
  sample(point: Node<'vec3'>, epsilon: Node<'float'>, depth?: Node<'float'>): FieldSample;
  /** Converts `sample` to that of the shape's complement, for marching inside the solid. */
  invertSample(sample: DistanceSample, epsilon: Node<'float'>): DistanceSample;
  /** The maximum number of formula steps per sample. */
  getSampleCost(view: ResolvedView3D): number;
  set(view: ResolvedView3D): void;
  dispose(): void;
}

export const emitInitialOrbit = (z: Node<'vec3'>, depth?: Node<'float'>): Nodes<PartialOrbit> =>
  toNodes(createInitialOrbit(tslOperations, fromNodes<Vector>(z), depth && fromNodes<Real>(depth)));

export const getFormulaCost = ({ preset, iterations }: ResolvedView3D): number =>
  getMaxStepsPerEstimate(preset, iterations) + (isGpuOnly(preset) ? LOOP_BUDGET : 0);

/** Creates the field of the preset's formulas, iterated directly in f32. */
export function createFormulaField(preset: MandelboxPreset, bindConstants?: ConstantBinder): DistanceField {
  assertShaderAllowed(preset);
  const estimator = createEstimator(preset, bindConstants);
  const eye = uniform(new Vector3());
  const isSingleMandelbox = getSingleMandelbox(preset) !== undefined;
  const isCapped = !isSingleMandelbox && !preset.marching.mandelbulb3d;
  return {
    eye,
    hasPoles: isNumeric(preset),
    sample(point, epsilon, depth) {
      const z = point.toConst();
      const estimate = estimator.estimate(z, epsilon, isSingleMandelbox ? emitInitialOrbit(z, depth) : undefined);
      // Far from the origin, a bulb's estimate grows as r·ln r, so an uncapped step would overshoot the whole shape.
      const maxDistance = z.length().mul(0.5).add(0.5).max(epsilon.mul(2));
      return isCapped ? { ...estimate, distance: estimate.distance.min(maxDistance) } : estimate;
    },
    invertSample: estimator.invertEstimate,
    getSampleCost: getFormulaCost,
    set(view) {
      estimator.set(view.preset, view.iterations);
      eye.value.fromArray(getCameraPosition(view.preset));
    },
    dispose: estimator.dispose,
  };
}
