// The distance estimates that Mandelbulb3D takes besides the primary march: normals, shadows, occlusion and step counts.
import { Break, float, If, Loop, mix, select, uniform, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../../camera/resolved-view.ts';
import { decodeImportedFile } from '../../../../formats/mandelbulb3d/imported-lighting.ts';
import { effectsStruct } from '../../../../formats/mandelbulb3d/layout.ts';
import {
  computeRayConstants,
  computeTangents,
  SecondaryRays,
  type RayConstants,
  type RayOrigin,
} from '../../../../formats/mandelbulb3d/secondary-rays.ts';
import type { Real, Vector } from '../../../../formulas/3d/operations.ts';
import { DEFAULT_IMAGE } from '../../../../presets/image.ts';
import type { MandelboxPreset } from '../../../../presets/preset.ts';
import { fromNodes, toNodes } from '../../../tsl/formula-values.ts';
import { repeat } from '../../../tsl/loops.ts';
import { bindUniforms, tslOperations } from '../../fields/tsl-operations.ts';
import { getHitEpsilon } from '../../marching/camera-rays.ts';
import type { RayHit } from '../../marching/intersection.ts';
import { getRayPoint, type MarchContext } from '../../marching/march-context.ts';
import { createGeometry } from '../shading.ts';

/** Mandelbulb3D stores the step count in 10 bits. */
const MAX_STEP_COUNT = 1023;
/** The step count is an integral along the ray, so it is sampled with at least this step multiplier. */
const MIN_COUNTING_MULTIPLIER = 0.4;

export interface SurfaceHit extends RayHit {
  point: Node<'vec3'>;
  epsilon: Node<'float'>;
  /** The distance from the start plane, in the view's unit. */
  rayLength: Node<'float'>;
  /** From 0 at the top of the frame to 1 at the bottom. For a reflection, that of its direction. */
  row: Node<'float'>;
  isCutFace: Node<'bool'>;
}

export function toRayOrigin({ ray, point, depth, rayLength, distance, isInside }: SurfaceHit): RayOrigin {
  return fromNodes<RayOrigin>({
    point,
    direction: ray.direction,
    rayLength,
    maxRayLength: ray.end.sub(ray.start),
    distance,
    isInside,
    epsilonBase: getHitEpsilon(ray, depth.sub(rayLength)),
    epsilonGrowth: ray.tolerance.y,
  });
}

export class SurfaceRays {
  readonly constants: ReturnType<typeof bindUniforms<RayConstants>>;
  /** Traces shadows and occlusion. */
  readonly secondary: SecondaryRays;
  private readonly smoothingRadius = uniform(0);
  private readonly context: MarchContext;

  constructor(context: MarchContext, preset: MandelboxPreset) {
    this.context = context;
    this.constants = bindUniforms(computeRayConstants(preset, decodeImportedFile(preset.mandelbulb3d!), DEFAULT_IMAGE));
    this.secondary = new SecondaryRays(tslOperations, this.constants.nodes, createGeometry(context));
  }

  set({ preset, frame, unit }: ResolvedView3D, file: Uint8Array): void {
    const { normalSmoothing, fogIteration } = effectsStruct.get(file);
    this.constants.set(computeRayConstants(preset, file, frame, unit));
    this.smoothingRadius.value = Math.min(8, normalSmoothing);
    this.context.fogIteration.value = fogIteration;
  }

  /**
   * The normal from central differences. With normal smoothing, samples along two tangents correct it, and the variance
   * of their slopes gives the roughness, from 0 to 1.
   */
  computeNormal(hit: SurfaceHit): { normal: Node<'vec3'>; roughness: Node<'float'> } {
    const { point, epsilon } = hit;
    const nominalSpan = epsilon
      .min(toNodes(this.secondary.computePixelWidth(toRayOrigin(hit))))
      .mul(0.15)
      .mul(this.context.marching.normalEpsilon);
    // A narrower span would measure the rounding of `point`.
    const span = nominalSpan.max(point.length().mul(4e-7)).toConst();
    const [gradient, mean, axis] = [vec3(0).toVar(), float(0).toVar(), vec3(1, 0, 0).toVar()];
    Loop(6, () => {
      const { distance } = this.context.sample(axis.mul(span).add(point), epsilon, hit.isInside);
      gradient.addAssign(axis.mul(distance.mul(0.5)));
      mean.addAssign(distance.div(6));
      // Visits +x, −y, +z, −x, +y and −z.
      axis.assign(axis.zxy.negate());
    });
    const slope = gradient.div(span).sub(hit.ray.direction.mul(1e-6)).toVar();
    const roughness = float(0).toVar();
    If(this.smoothingRadius.greaterThan(0), () => {
      const tangents = computeTangents(tslOperations, fromNodes<Vector>(slope.normalize().toConst())).map(toNodes);
      const sampleCount = this.smoothingRadius.mul(2).toConst();
      const step = span.mul(6).div(this.smoothingRadius.add(0.5)).toConst();
      const [sums, squareSum, index] = [vec2(0).toVar(), float(0).toVar(), float(0).toVar()];
      repeat(sampleCount.mul(2), () => {
        const isSecond = index.mod(2).toConst();
        const side = index.mul(0.5).floor().mod(2).mul(2).sub(1);
        const offset = index.mul(0.25).floor().add(1).mul(side).mul(step).toConst();
        const position = mix(tangents[0]!, tangents[1]!, isSecond).mul(offset).add(point);
        const sample = this.context.sample(position, epsilon, hit.isInside).distance.sub(mean).div(offset).toConst();
        sums.addAssign(vec2(isSecond.oneMinus(), isSecond).mul(sample));
        squareSum.addAssign(sample.pow2());
        index.addAssign(1);
      });
      const means = sums.div(sampleCount).toConst();
      const variance = squareSum.div(sampleCount).sub(means.dot(means)).max(0);
      roughness.assign(variance.mul(7).div(slope.dot(slope)).sqrt().sub(0.05).saturate());
      slope.addAssign(tangents[0]!.mul(means.x).add(tangents[1]!.mul(means.y)));
    });
    return { normal: slope.normalize().toConst(), roughness };
  }

  /** The number of steps that Mandelbulb3D takes along the ray, which drives its dynamic fog. */
  countSteps(hit: RayHit): Node<'float'> {
    const { ray, isInside, stepCount } = hit;
    const { planeHeight, aspect } = toNodes(this.constants.nodes);
    const count = stepCount ?? this.integrateStepCount(hit);
    const insideScale = getHitEpsilon(ray, ray.start).mul(200).div(planeHeight.mul(aspect));
    return count.mul(mix(1, insideScale, float(isInside))).min(MAX_STEP_COUNT);
  }

  /** Marches the ray again, for a preset without Mandelbulb3D's marching rules. */
  private integrateStepCount({ ray, depth, isInside }: RayHit): Node<'float'> {
    const { multiplier, planeHeight } = toNodes(this.constants.nodes);
    const end = depth.min(ray.end).toConst();
    const stride = float(MIN_COUNTING_MULTIPLIER).div(multiplier).max(1).toConst();
    const [count, length] = [float(0).toVar(), ray.start.toVar()];
    const [previousDistance, step] = [float(1e30).toVar(), float(0).toVar()];
    repeat(this.context.maxSteps, () => {
      If(length.greaterThanEqual(end), () => void Break());
      const epsilon = getHitEpsilon(ray, length);
      const sample = this.context.sample(getRayPoint(ray, length), epsilon, isInside);
      // As in the march, the estimate rises no faster than the ray moves, and a faster fall shortens the step.
      const distance = sample.distance.max(epsilon).min(previousDistance.add(step)).toConst();
      const fallRate = previousDistance.sub(distance).div(step.max(1e-20)).clamp(1, 2);
      const nominalStep = toNodes(this.secondary.computeStep(fromNodes<Real>(distance), fromNodes<Real>(epsilon)))
        .div(select(step.equal(0), float(1), fallRate))
        .toConst();
      // Mandelbulb3D's step limiter shortens a step without adding to the count. This limit does the same.
      step.assign(nominalStep.mul(stride).min(length.add(planeHeight)));
      previousDistance.assign(distance);
      count.addAssign(
        step.min(end.sub(length).add(nominalStep)).div(nominalStep).mul(this.context.getStepWeight(sample)),
      );
      length.addAssign(step);
    });
    return count;
  }
}
