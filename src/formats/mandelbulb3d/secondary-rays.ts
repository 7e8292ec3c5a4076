// Mandelbulb3D's shadow and occlusion rays, in any number system. Lengths are in the view's unit.
import { getVerticalFov } from '../../camera/projection.ts';
import type { Bool, BoundConstants, Operations, Real, Vector } from '../../formulas/3d/operations.ts';
import type { Size } from '../../math/geometry.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { complement, evaluate, mixReals, normalise, square, toReal } from '../../shading/arithmetic.ts';
import type { SceneGeometry } from '../../shading/secondary-rays.ts';
import { effectsStruct } from './layout.ts';
import { computeStepRule } from './step-rule.ts';
import { computeMarchScale } from './shading-constants.ts';

const MAX_SHADOW_STEPS = 512;
const MAX_OCCLUSION_STEPS = 64;
const MIN_OCCLUSION_RAYS = 2;
/** In pixels of the start plane. */
const MIN_STEP = 0.11;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The value of `occlusionMethod` for occlusion by distance estimates. Lower values are screen-space methods. */
export const RAY_OCCLUSION_METHOD = 3;

/** By quality. `capAngle` bounds the rays around the normal. The last two values describe how neighbouring rays overlap. */
const OCCLUSION_QUALITIES = [
  { rayCount: 3, capAngle: 0.75, stepGrowth: 1.8, overlapStart: 0.13, overlapWeight: 0.6 },
  { rayCount: 7, capAngle: 1.2, stepGrowth: 1.74, overlapStart: 0.7, overlapWeight: 0.7 },
  { rayCount: 17, capAngle: 1.35, stepGrowth: 1.52, overlapStart: 0.85, overlapWeight: 0.7 },
  { rayCount: 33, capAngle: 1.4, stepGrowth: 1.39, overlapStart: 0.95, overlapWeight: 0.7 },
];

export type RayConstants = {
  /** The height of the start plane, and of one of its pixels. */
  planeHeight: number;
  pixelWidth: number;
  /** The increase of `pixelWidth` per unit of distance from the start plane. */
  pixelGrowth: number;
  aspect: number;
  fov: number;
  /** The step per unit of the studio's estimate. */
  multiplier: number;
  epsilonBias: number;
  estimateRatio: number;
  shadowLength: number;
  /** The radius of the light in Mandelbulb3D's units, or 0 for hard shadows. */
  shadowSoftness: number;
  occlusion: (typeof OCCLUSION_QUALITIES)[number] & { length: number };
};

export interface RayOrigin {
  point: Vector;
  /** The direction of the ray that hit `point`. */
  direction: Vector;
  /** The distance from the start plane, and that of the far plane. */
  rayLength: Real;
  maxRayLength: Real;
  /** The last estimate of the march. */
  distance: Real;
  isInside: Bool;
  /** The hit epsilon on the start plane, and its increase per unit of distance from there. */
  epsilonBase: Real;
  epsilonGrowth: Real;
}

/** Lengths along the ray count from `start`. */
export interface ShadowRay extends Pick<RayOrigin, 'rayLength' | 'epsilonBase' | 'epsilonGrowth'> {
  start: Vector;
  direction: Vector;
  firstLength: Real;
  end: Real;
  /** The length at which a shadow has faded out. */
  maxLength: Real;
  /** The fraction of the hit epsilon at which the ray is obstructed. */
  tolerance: Real;
  penumbraScale: Real;
  /** The increase of `rayLength` per unit of length. */
  rayLengthRate: Real;
}

const computeEpsilon = (ray: Pick<RayOrigin, 'epsilonBase' | 'epsilonGrowth'>, rayLength: Real): Real =>
  rayLength.mul(ray.epsilonGrowth).add(ray.epsilonBase);

export function computeRayConstants(preset: MandelboxPreset, file: Uint8Array, frame: Size, unit = 1): RayConstants {
  const effects = effectsStruct.get(file);
  const { planeHeight, raystep, estimateRatio } = computeMarchScale(preset);
  const { multiplier, epsilonBias } = computeStepRule(raystep, preset.marching.mandelbulb3d?.shortensSteps);
  const [aspect, fov] = [frame.width / frame.height, getVerticalFov(preset.camera)];
  return {
    planeHeight: planeHeight / unit,
    pixelWidth: planeHeight / unit / frame.height,
    pixelGrowth: preset.marching.mandelbulb3d?.epsilonGrows === false ? 0 : fov / frame.height,
    aspect,
    fov,
    multiplier: multiplier * estimateRatio,
    epsilonBias,
    estimateRatio,
    shadowLength: effects.shadowLength,
    shadowSoftness: effects.hasSoftShadow ? effects.softShadowRadius : 0,
    occlusion: {
      ...OCCLUSION_QUALITIES[effects.occlusionQuality]!,
      length: 0.5 * effects.occlusionLength * Math.hypot(1, aspect),
    },
  };
}

const crossVectors = ({ vector }: Operations, a: Vector, b: Vector): Vector =>
  vector(a.y.mul(b.z).sub(a.z.mul(b.y)), a.z.mul(b.x).sub(a.x.mul(b.z)), a.x.mul(b.y).sub(a.y.mul(b.x)));

export function computeTangents(operations: Operations, normal: Vector): [Vector, Vector] {
  const { select, vector } = operations;
  const axis = select(normal.x.abs().lessThan(0.7), vector(1, 0, 0), vector(0, 1, 0));
  const tangent = evaluate(operations, normalise(evaluate(operations, crossVectors(operations, normal, axis))));
  return [tangent, evaluate(operations, crossVectors(operations, normal, tangent))];
}

export class SecondaryRays {
  private readonly operations: Operations;
  private readonly constants: BoundConstants<RayConstants>;
  private readonly geometry: SceneGeometry;

  constructor(operations: Operations, constants: BoundConstants<RayConstants>, geometry: SceneGeometry) {
    this.operations = operations;
    this.constants = constants;
    this.geometry = geometry;
  }

  computeStep(distance: Real, epsilon: Real): Real {
    const { epsilonBias, multiplier, pixelWidth } = this.constants;
    return distance.sub(epsilon.mul(epsilonBias)).mul(multiplier).max(pixelWidth.mul(MIN_STEP));
  }

  computePixelWidth({ rayLength }: RayOrigin): Real {
    return evaluate(this.operations, rayLength.mul(this.constants.pixelGrowth).add(this.constants.pixelWidth));
  }

  /** `row` runs from 0 at the top of the frame to 1 at the bottom. */
  computeShadowLength({ rayLength, maxRayLength }: RayOrigin, row: Real): Real {
    const { planeHeight, fov, aspect, shadowLength } = this.constants;
    const widening = rayLength.min(maxRayLength.mul(0.4)).mul(fov).mul(0.5);
    return evaluate(this.operations, planeHeight.add(widening).mul(aspect.add(row)).mul(0.6).mul(shadowLength));
  }

  computeOcclusionLength(origin: RayOrigin): Real {
    const { pixelWidth, planeHeight, occlusion } = this.constants;
    const magnification = this.computePixelWidth(origin).div(pixelWidth);
    return evaluate(this.operations, magnification.sqrt().mul(planeHeight).mul(occlusion.length));
  }

  get maxShadowSteps(): Real {
    return this.geometry.maxSteps.min(MAX_SHADOW_STEPS);
  }

  createShadowRay(origin: RayOrigin, light: { direction: Vector; distance: Real }, row: Real): ShadowRay {
    const { operations, constants } = this;
    const { real, select } = operations;
    const epsilon = evaluate(operations, computeEpsilon(origin, origin.rayLength));
    const maxLength = this.computeShadowLength(origin, row);
    const sharpness = select(light.distance.lessThan(1e15), real(40), real(80)).div(constants.shadowSoftness.max(1e-6));
    return {
      start: evaluate(operations, origin.point.sub(origin.direction.mul(constants.pixelWidth.mul(0.1)))),
      direction: light.direction,
      firstLength: this.computeStep(epsilon, epsilon).mul(2),
      end: evaluate(operations, maxLength.min(light.distance)),
      maxLength,
      // A march can end well within the hit epsilon, where the surface would shadow itself.
      tolerance: evaluate(operations, origin.distance.div(epsilon).clamp(0.25, 1)),
      penumbraScale: evaluate(operations, sharpness.mul(constants.estimateRatio)),
      rayLength: origin.rayLength,
      rayLengthRate: evaluate(operations, light.direction.dot(origin.direction)),
      epsilonBase: origin.epsilonBase,
      epsilonGrowth: origin.epsilonGrowth,
    };
  }

  /** The visibility along the whole ray is the least of its samples', clamped to 0…1. */
  sampleShadowRay(ray: ShadowRay, length: Real, isInside: Bool): { visibility: Real; nextLength: Real; isLast: Bool } {
    const { operations, geometry } = this;
    const { real, select } = operations;
    const point = evaluate(operations, ray.direction.mul(length).add(ray.start));
    const hasLeft = evaluate(
      operations,
      length.greaterThan(ray.end).or(geometry.computeClipDistance(point).greaterThan(0)),
    );
    const rayLength = length.mul(ray.rayLengthRate).add(ray.rayLength).abs();
    const epsilon = evaluate(operations, computeEpsilon(ray, rayLength));
    const distance = geometry.sampleDistance(point, epsilon, isInside);
    const freeDistance = evaluate(operations, distance.sub(epsilon.mul(ray.tolerance)));
    const fade = square(square(square(evaluate(operations, length.div(ray.maxLength)))));
    const nextLength = evaluate(operations, length.add(this.computeStep(distance, epsilon)));
    return {
      visibility: select(hasLeft, real(1), freeDistance.mul(ray.penumbraScale).div(length).add(fade)),
      nextLength,
      isLast: evaluate(operations, hasLeft.or(freeDistance.greaterThan(0).not()).or(nextLength.greaterThan(ray.end))),
    };
  }

  /** Returns 1 where the light arrives, and 0 in shadow. */
  traceShadow(ray: ShadowRay, isInside: Bool): Real {
    const { real, variable, repeat } = this.operations;
    const [visibility, length] = [variable(real(1)), variable(ray.firstLength)];
    repeat(this.maxShadowSteps, () => {
      const sample = this.sampleShadowRay(ray, length.get(), isInside);
      visibility.set(visibility.get().min(sample.visibility));
      length.set(sample.nextLength);
      return sample.isLast;
    });
    return visibility.get().clamp(0, 1);
  }

  /**
   * Returns the occlusion, from 0 to 1, by the widest free cone around each of several rays. `phase` rotates the rays.
   * `weight` is that of the result in its pixel. The ray count falls with its square, which keeps the pixel's noise.
   */
  traceOcclusion(origin: RayOrigin, normal: Vector, phase: Real, weight: Real = this.operations.real(1)): Real {
    const { operations } = this;
    const { real, variable, repeat, sin, cos } = operations;
    const { rayCount: maxRayCount, capAngle, overlapStart, overlapWeight } = this.constants.occlusion;
    const rayCount = evaluate(
      operations,
      square(weight).mul(maxRayCount).round().clamp(MIN_OCCLUSION_RAYS, maxRayCount),
    );
    const [tangent, bitangent] = computeTangents(operations, normal);
    const [visibilitySum, overlapSum, rayIndex] = [variable(real(0)), variable(real(0)), variable(real(0))];
    repeat(rayCount, () => {
      const index = rayIndex.get();
      const cosine = evaluate(operations, mixReals(real(1), cos(capAngle), index.add(0.5).div(rayCount)));
      const angle = evaluate(operations, index.mul(GOLDEN_ANGLE).add(phase));
      const lateral = tangent.mul(cos(angle)).add(bitangent.mul(sin(angle)));
      const direction = lateral.mul(complement(square(cosine)).sqrt()).add(normal.mul(cosine));
      const visibility = this.traceOcclusionRay(origin, evaluate(operations, direction));
      visibilitySum.set(visibilitySum.get().add(visibility.clamp(0, 1)));
      overlapSum.set(overlapSum.get().add(visibility.sub(overlapStart).clamp(0, 1)));
      rayIndex.set(index.add(1));
    });
    // A wide free cone covers part of its neighbours. This applies the mean overlap to every ray.
    const overlap = overlapSum.get().div(rayCount).mul(overlapWeight).mul(toReal(operations, origin.isInside.not()));
    return complement(visibilitySum.get().div(rayCount)).mul(complement(overlap));
  }

  /** Returns the width of the free cone around `direction`, as a multiple of the spacing of the rays. */
  private traceOcclusionRay(origin: RayOrigin, direction: Vector): Real {
    const { operations, geometry } = this;
    const { select, variable, repeat } = operations;
    const { estimateRatio, occlusion } = this.constants;
    const { rayCount, stepGrowth } = occlusion;
    const { isInside } = origin;
    const maxLength = this.computeOcclusionLength(origin);
    const epsilon = evaluate(operations, computeEpsilon(origin, origin.rayLength));
    const threshold = select(isInside, epsilon, epsilon.div(square(stepGrowth)));
    const coneScale = evaluate(operations, rayCount.mul(0.5).sqrt());
    const visibility = variable(coneScale);
    const position = variable(this.computePixelWidth(origin).mul(stepGrowth).min(maxLength));
    repeat(geometry.maxSteps.div(rayCount).min(MAX_OCCLUSION_STEPS), () => {
      const length = position.get();
      const point = evaluate(operations, direction.mul(length).add(origin.point));
      const isClipped = evaluate(operations, geometry.computeClipDistance(point).greaterThan(0));
      const distance = geometry.sampleDistance(point, threshold, isInside);
      const freeDistance = evaluate(operations, distance.sub(threshold).mul(estimateRatio));
      const fraction = evaluate(operations, length.div(maxLength));
      // From inside, the estimate tells only whether a point is free.
      const insideVisibility = select(freeDistance.lessThan(0), square(square(fraction)), coneScale);
      const outsideVisibility = freeDistance.div(length).mul(coneScale).add(fraction.mul(0.1));
      const sampleVisibility = select(isInside, insideVisibility, outsideVisibility);
      visibility.set(visibility.get().min(select(isClipped, coneScale, sampleVisibility)));
      const outsideStep = distance.mul(estimateRatio).max(length.mul(stepGrowth));
      const insideStep = length.mul(stepGrowth).mul(0.1).add(threshold);
      position.set(length.add(select(isInside, insideStep, outsideStep)).min(maxLength));
      return isClipped.or(freeDistance.lessThan(0)).or(length.lessThan(maxLength).not());
    });
    return visibility.get();
  }
}
