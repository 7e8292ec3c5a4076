// Shadow, ambient occlusion and glow rays, in any number system. Their lengths are proportional to the hit depth, so
// they are scale-invariant.
import type { Bool, Operations, Real, Vector } from '../formulas/3d/operations.ts';
import {
  complement,
  computeExp,
  computeFraction,
  evaluate,
  normalise,
  smoothstep,
  square,
  toReal,
} from './arithmetic.ts';

const SHADOW_STEPS = 64;
export const SHADOW_LENGTH = 3;
/** Each pair is [outside, inside]. Each tap's distance is `decay` times that of the previous tap. */
const OCCLUSION = { rayCount: [1, 8], tapCount: [6, 24], decay: [0.45, 0.82], radius: [0.2, 0.6] } as const;
const OCCLUDED_RAY_VISIBILITY = 0.1;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const GLOW_STEPS = 48;
/** The angular falloff of the glow from a silhouette, in radians. */
const GLOW_WIDTH = 0.012;

/** The geometry that secondary rays sample. */
export interface SceneGeometry {
  /** The distance estimate, or 0 inside the solid. */
  sampleDistance(point: Vector, epsilon: Real, isInside: Bool): Real;
  /** The signed distance of `point` into the region that the clip planes remove. */
  computeClipDistance(point: Vector): Real;
  /** A distance t along the ray, beyond which the estimate exceeds `base` + `growth`·t. It only saves samples. */
  computeExitDistance?(ray: { origin: Vector; direction: Vector; base: Real; growth: Real }): Real;
  /** The typical ratio of true distance to estimate. */
  distanceScale: Real;
  maxSteps: Real;
  eye: Vector;
  forward: Vector;
  near: Real;
}

/** A marched camera ray. Its point at depth t is `origin` + t·`direction`. */
export interface ViewRay {
  origin: Vector;
  direction: Vector;
  start: Real;
  end: Real;
  /** Greater than `end` for a miss. */
  depth: Real;
  isHit: Bool;
  isInside: Bool;
  getEpsilon(depth: Real): Real;
}

/** A ray's intersection with the surface. */
export interface SurfacePoint extends ViewRay {
  point: Vector;
  normal: Vector;
  epsilon: Real;
  /** The reference length for shadow rays and the occlusion radius. */
  scale: Real;
}

/**
 * Approximates the true distance to the rendered surface, which lies one epsilon outside the shape. Inside the solid
 * the estimate only classifies a point, so a free point is given `assumedDistance`.
 */
function sampleFreeDistance(
  operations: Operations,
  geometry: SceneGeometry,
  point: Vector,
  { epsilon, isInside }: SurfacePoint,
  assumedDistance: Real,
): Real {
  const distance = geometry.sampleDistance(point, epsilon, isInside);
  const insideDistance = assumedDistance.mul(toReal(operations, isInside.and(distance.lessThan(epsilon).not())));
  const outsideDistance = distance.sub(epsilon.mul(0.5)).mul(geometry.distanceScale);
  return evaluate(operations, outsideDistance.max(insideDistance).max(geometry.computeClipDistance(point)));
}

/** Returns a distance t along a ray, beyond which `sampleFreeDistance` exceeds `slope`·t. */
function computeExitDistance(
  operations: Operations,
  geometry: SceneGeometry,
  ray: { origin: Vector; direction: Vector },
  { epsilon }: SurfacePoint,
  slope: Real,
): Real {
  const tolerance = { base: epsilon.mul(0.5), growth: slope.div(geometry.distanceScale) };
  return geometry.computeExitDistance?.({ ...ray, ...tolerance }) ?? operations.real(Infinity);
}

/** Returns the light's visibility in [0, 1]: the minimum of distance / penumbra width along the shadow ray. */
export function computeSoftShadow(
  operations: Operations,
  geometry: SceneGeometry,
  surfacePoint: SurfacePoint,
  light: { direction: Vector; distance?: Real },
  softness: Real,
): Real {
  const { real, variable, repeat } = operations;
  const normalOffset = evaluate(operations, surfacePoint.epsilon.mul(geometry.distanceScale));
  const origin = evaluate(operations, surfacePoint.normal.mul(normalOffset).add(surfacePoint.point));
  const length = evaluate(operations, surfacePoint.scale.mul(SHADOW_LENGTH));
  const penumbraSlope = evaluate(operations, softness.mul(0.25).max(0.002));
  const exit = computeExitDistance(
    operations,
    geometry,
    { origin, direction: light.direction },
    surfacePoint,
    penumbraSlope,
  );
  const end = evaluate(operations, length.min(light.distance ?? length).min(exit));
  const [visibility, position] = [variable(real(1)), variable(normalOffset.mul(2))];
  repeat(geometry.maxSteps.min(SHADOW_STEPS).mul(toReal(operations, position.get().lessThan(exit))), () => {
    const t = position.get();
    const freeDistance = sampleFreeDistance(
      operations,
      geometry,
      light.direction.mul(t).add(origin),
      surfacePoint,
      t.mul(0.25),
    );
    const penumbra = t.mul(penumbraSlope);
    // Occluders fade out towards the end of the ray, so that its finite length causes no visible edge.
    visibility.set(visibility.get().min(freeDistance.div(penumbra).max(smoothstep(t.div(length), 0.5, 1))));
    position.set(t.add(freeDistance.mul(0.7).max(t.mul(0.06))));
    return visibility.get().lessThan(0.01).or(position.get().greaterThan(end));
  });
  return smoothstep(visibility.get(), 0, 1);
}

/**
 * Returns the sky's visibility in [0, 1], from the free distance at geometrically spaced taps along the normal. Inside
 * the solid there is no distance, so it is the fraction of several scattered rays that are unoccluded.
 */
export function computeAmbientOcclusion(
  operations: Operations,
  geometry: SceneGeometry,
  surfacePoint: SurfacePoint,
  radiusScale: Real,
): Real {
  const { real, select, variable, when, repeat } = operations;
  const { normal, epsilon, isInside } = surfacePoint;
  const { near, forward, eye } = geometry;
  const inside = toReal(operations, isInside);
  const selectSetting = (key: keyof typeof OCCLUSION): Real =>
    select(isInside, real(OCCLUSION[key][1]), real(OCCLUSION[key][0]));
  const [tapCount, decay] = [selectSetting('tapCount'), selectSetting('decay')];
  const maxRayCount = geometry.maxSteps.div(tapCount).negate().floor().negate();
  const rayCount = evaluate(operations, selectSetting('rayCount').min(maxRayCount));
  const [visibility, rayIndex] = [variable(real(0)), variable(real(0))];
  repeat(rayCount, () => {
    const tilt = sampleSphereDirection(operations, surfacePoint, rayIndex.get(), rayCount)
      .mul(0.8)
      .sub(surfacePoint.direction.mul(0.3))
      .mul(inside);
    const direction = evaluate(operations, normalise(tilt.add(normal)));
    const height = variable(surfacePoint.scale.mul(radiusScale).mul(selectSetting('radius')));
    // Geometry removed by the near plane does not occlude. The distance into that region is linear along the ray.
    const nearPlaneStart = evaluate(operations, near.sub(surfacePoint.point.sub(eye).dot(forward)).mul(near.sign()));
    const nearPlaneSlope = evaluate(operations, direction.dot(forward).mul(near.sign()).negate());
    const exit = computeExitDistance(
      operations,
      geometry,
      { origin: surfacePoint.point, direction },
      surfacePoint,
      real(1),
    );
    const [ratioSum, minRatio] = [variable(real(0)), variable(real(1))];
    repeat(tapCount, () => {
      const tapDistance = evaluate(operations, height.get().max(epsilon.mul(2)));
      const freeRatio = variable(real(1));
      when(tapDistance.lessThan(exit), () => {
        const point = evaluate(operations, direction.mul(tapDistance).add(surfacePoint.point));
        const nearPlaneDistance = nearPlaneSlope.mul(tapDistance).add(nearPlaneStart);
        const freeDistance = sampleFreeDistance(operations, geometry, point, surfacePoint, tapDistance);
        freeRatio.set(freeDistance.max(nearPlaneDistance).div(tapDistance).clamp(0, 1));
      });
      ratioSum.set(ratioSum.get().add(freeRatio.get()));
      minRatio.set(minRatio.get().min(freeRatio.get()));
      height.set(height.get().mul(decay));
    });
    const rayVisibility = select(isInside, minRatio.get().max(OCCLUDED_RAY_VISIBILITY), ratioSum.get().div(tapCount));
    visibility.set(visibility.get().add(rayVisibility));
    rayIndex.set(rayIndex.get().add(1));
  });
  return visibility.get().div(rayCount);
}

/** Returns direction `index` of `count` on a Fibonacci sphere, rotated randomly per surface point to avoid banding. */
function sampleSphereDirection(
  operations: Operations,
  { point, epsilon }: SurfacePoint,
  index: Real,
  count: Real,
): Vector {
  const { vector, sin, cos } = operations;
  const { x, y, z } = evaluate(operations, point.div(epsilon));
  const cell = vector(computeFraction(x), computeFraction(y), computeFraction(z));
  const random = evaluate(operations, computeFraction(cell.dot(vector(131, 373, 719))));
  const angle = evaluate(operations, random.mul(97).add(index.mul(GOLDEN_ANGLE)));
  const height = evaluate(operations, index.add(random).mul(2).div(count).sub(1));
  const radius = complement(square(height)).max(0).sqrt();
  return vector(cos(angle).mul(radius), sin(angle).mul(radius), height);
}

/**
 * Integrates emission along the ray, with a density that decays with distance to the surface. About 1 at a silhouette.
 */
export function integrateGlow(operations: Operations, geometry: SceneGeometry, ray: ViewRay, meanDepth: Real): Real {
  const { real, variable, when, repeat } = operations;
  const position = variable(ray.start.max(meanDepth.mul(0.01)));
  // The last 8% of the ray is excluded, because it would add glow to every hit.
  const end = evaluate(operations, ray.depth.mul(0.92).min(ray.end));
  const glow = variable(real(0));
  when(position.get().lessThan(end), () =>
    repeat(geometry.maxSteps.min(GLOW_STEPS), () => {
      const t = position.get();
      const point = evaluate(operations, ray.direction.mul(t).add(ray.origin));
      const distance = geometry.sampleDistance(point, ray.getEpsilon(t), ray.isInside).mul(geometry.distanceScale);
      const freeDistance = evaluate(operations, distance.max(geometry.computeClipDistance(point)).max(0));
      const width = evaluate(operations, t.mul(GLOW_WIDTH));
      const step = evaluate(operations, freeDistance.mul(0.6).add(width).min(end.sub(t)));
      glow.set(glow.get().add(step.div(width).mul(computeExp(freeDistance.div(width).negate()))));
      position.set(t.add(step));
      return position.get().lessThan(end).not();
    }),
  );
  return complement(computeExp(glow.get().mul(-0.08)));
}
