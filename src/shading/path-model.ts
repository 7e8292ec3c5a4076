// The meaning of path tracing's parameters, which the path tracer and its CPU probe share.
import { computeFarDistance } from '../camera/camera-distance.ts';
import type { Operations, Real, Vector } from '../formulas/3d/operations.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import type { Light, Lighting } from '../presets/mandelbox/lighting.ts';
import { computeFraction, toReal } from './arithmetic.ts';

/** The optical depth of one typical depth at a fog density of 1. */
export const FOG_EXTINCTION = 0.04;
/** The mean cosine of the fog's Henyey-Greenstein phase function. */
const ANISOTROPY = 0.5;

/**
 * The automatic range, in typical depths. No ray leaves the solid, and few leave a deep crevice, so the sky must be
 * near. Above a typical depth of `deepDepth` the range grows with a power of it, and soon exceeds any shape.
 */
const AUTO_RANGE = { interior: 0.3, deep: 4, deepDepth: 1e-5, exponent: 1.5 };
/** In the view's unit. */
export const MAX_RANGE = 1e12;

export const INFINITE_DISTANCE = 1e30;
/** The ground ends this many times farther away than the camera is high. */
const GROUND_EXTENT = 1e4;

/** The default gloss gives about the reflectance of plastic. */
const REFLECTANCE_PER_GLOSS = 0.12;
/** f32 cannot resolve a narrower lobe. */
const MIN_ROUGHNESS = 0.04;
/** The penumbra then has the width that lit shading gives it. */
const SIZE_PER_SOFTNESS = 1 / 8;
/** The emission fades in over this fraction of its palette range at each end. */
const EMISSION_EDGE_WIDTH = 0.25;

/** Enough to double an epsilon 16 times, and to bisect the last interval back to one. */
const MAX_SOLID_ENTRY_STEPS = 32;

/** `reflectance` is the dielectric's, at normal incidence. */
export const computeMaterial = ({
  gloss,
  metal,
  roughness,
  shininess,
}: Lighting['surface']): Record<'reflectance' | 'metalness' | 'roughness', number> => ({
  reflectance: Math.min(1, gloss * REFLECTANCE_PER_GLOSS),
  metalness: metal,
  // A Blinn-Phong exponent corresponds to α² = 2 / (shininess + 2), and α is the square of the roughness.
  roughness: Math.max(MIN_ROUGHNESS, roughness === 'auto' ? (2 / (shininess + 2)) ** 0.25 : roughness),
});

/** The sine of the light's angular radius, at the reference distance for a point light. */
export const getLightSize = ({ size }: Light, { shadows }: Lighting): number =>
  size === 'auto' ? Math.min(1, shadows.softness * SIZE_PER_SOFTNESS) : size;

export interface RayRange<Value = number> {
  /** In typical depths, before any growth. */
  range: Value;
  /** Converts the typical depth to multiples of `AUTO_RANGE.deepDepth`. 0 for a constant range. */
  depthScale: Value;
  maxLength: Value;
}

/** `unit` is the length of the view's unit. `isCameraInside` is whether the camera is inside the solid. */
export function resolveRayRange(preset: MandelboxPreset, unit: number, isCameraInside: boolean): RayRange {
  const { camera, marching } = preset;
  const { range } = preset.pathTracing;
  const isInterior = marching.side === 'inside' || (marching.side === 'both' && isCameraInside);
  const autoFar = computeFarDistance({ ...preset, camera: { ...camera, far: 'auto' } });
  return {
    range: range === 'auto' ? AUTO_RANGE[isInterior ? 'interior' : 'deep'] : range,
    depthScale: range === 'auto' && !isInterior ? unit / AUTO_RANGE.deepDepth : 0,
    maxLength: Math.min(Math.max(autoFar, computeFarDistance(preset)) / unit, MAX_RANGE),
  };
}

/** Returns the length after which a ray has reached the sky. */
export function computeMaxRayLength(
  { real, pow }: Operations,
  { range, depthScale, maxLength }: RayRange<Real>,
  typicalDepth: Real,
): Real {
  const growth = pow(typicalDepth.mul(depthScale).clamp(1, MAX_RANGE), real(AUTO_RANGE.exponent));
  return typicalDepth.mul(range).min(MAX_RANGE).mul(growth).min(maxLength);
}

/** Returns the distance to the ground, or `INFINITE_DISTANCE`. It is visible only if `cameraHeight` is positive. */
export function intersectGround(
  { select, real }: Operations,
  { cameraHeight, originHeight }: Record<'cameraHeight' | 'originHeight', Real>,
  direction: Vector,
): Real {
  const isHit = cameraHeight.greaterThan(0).and(direction.y.lessThan(-1 / GROUND_EXTENT));
  return select(isHit, originHeight.max(0).div(direction.y.abs().max(1e-7)), real(INFINITE_DISTANCE));
}

export const evaluatePhase = ({ real, pow }: Operations, cosine: Real): Real =>
  real((1 - ANISOTROPY ** 2) / (4 * Math.PI)).div(pow(cosine.mul(-2 * ANISOTROPY).add(1 + ANISOTROPY ** 2), real(1.5)));

/** Returns the emitted radiance over the albedo. */
export function computeEmissionStrength(
  operations: Operations,
  { strength, from, to }: Record<'strength' | 'from' | 'to', Real>,
  palettePosition: Real,
): Real {
  const width = operations.materialise(to.sub(from).add(toReal(operations, to.lessThan(from))));
  const position = operations.materialise(computeFraction(palettePosition.sub(from)));
  const edgeWeight = position.min(width.sub(position)).div(width.mul(EMISSION_EDGE_WIDTH).max(1e-6)).clamp(0, 1);
  return edgeWeight.max(width.floor()).mul(strength);
}

/**
 * Where the iteration limit defines the surface, the estimate does not fall to 0 at it, so a ray ends deep in the solid.
 * Returns the `offset` back along the ray to within `epsilon` of where it entered, and the estimate there. Both are 0 if
 * it is not found.
 */
export function findSolidEntry(
  { real, select, variable, repeat }: Operations,
  sampleDistance: (offset: Real) => Real,
  epsilon: Real,
): Record<'offset' | 'distance', Real> {
  const [offset, distance] = [variable(epsilon), variable(real(0))];
  const [solidOffset, freeOffset] = [variable(real(0)), variable(real(0))];
  repeat(real(MAX_SOLID_ENTRY_STEPS), () => {
    const estimate = variable(sampleDistance(offset.get())).get();
    const isFree = estimate.greaterThan(0);
    distance.set(select(isFree, estimate, distance.get()));
    freeOffset.set(select(isFree, offset.get(), freeOffset.get()));
    solidOffset.set(select(isFree, solidOffset.get(), offset.get()));
    const [solid, free] = [solidOffset.get(), freeOffset.get()];
    offset.set(select(free.greaterThan(0), free.add(solid).mul(0.5), solid.mul(2)));
    return free.greaterThan(0).and(free.sub(solid).greaterThan(epsilon).not());
  });
  return { offset: freeOffset.get(), distance: distance.get() };
}
