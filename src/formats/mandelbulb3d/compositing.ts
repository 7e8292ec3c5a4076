// Mandelbulb3D's background, fog, reflection weights and gamma, in the number systems and units of `shading-model.ts`.
import type { Bool, BoundConstants, Operations, Real, Vector } from '../../formulas/3d/operations.ts';
import { FOG_START } from '../../presets/mandelbox/lighting.ts';
import { complement, mixVectors, square } from '../../shading/arithmetic.ts';
import type { ShadingConstants } from './shading-model.ts';

type Constants = BoundConstants<ShadingConstants>;

export interface PixelSample {
  surface: Vector;
  /** The colour of the depth fog, and that of a miss. */
  background: Vector;
  sky: Vector;
  isHit: Bool;
  depth: Real;
  /** The depth at which the ray starts, which is 0 unless it is a reflection. */
  startDepth: Real;
  stepCount: Real;
}

export interface FoggedColour {
  colour: Vector;
  transmittance: Real;
}

const MAX_RADIANCE = 8;

const computeRoots = ({ vector }: Operations, { x, y, z }: Vector): Vector => vector(x.sqrt(), y.sqrt(), z.sqrt());

/** The colour of a miss and of the depth fog. `row` runs from 0 at the top of the frame to 1 at the bottom. */
export function computeBackground(operations: Operations, { background }: Constants, view: Vector, row: Real): Vector {
  const { select, pow, polarAngle } = operations;
  const latitude = polarAngle(square(view.y).negate().add(1).max(0).sqrt(), view.y);
  const weight = select(background.isFixedToObject, latitude.div(Math.PI).add(0.5), pow(row, background.rowExponent));
  return mixVectors(background.top, background.bottom, weight);
}

/** The value that the depth buffer is linear in. It is 0 on the start plane. */
export const computeBufferDepth = ({ depth: { curvature } }: Constants, depth: Real): Real =>
  depth.mul(curvature).add(1).sqrt().sub(1);

/** The weight of the surface under the depth fog. It exceeds 1 before `FOG_START`. */
export function computeTransmittance({ real, select }: Operations, constants: Constants, depth: Real): Real {
  const { isGamma2, depthFog } = constants;
  const fraction = computeBufferDepth(constants, depth).div(
    computeBufferDepth(constants, constants.depth.far).max(1e-9),
  );
  const linearLoss = fraction.sub(FOG_START).mul(depthFog.density).min(1);
  const isLoss = linearLoss.greaterThan(0);
  const loss = select(isLoss.and(isGamma2), square(linearLoss), linearLoss);
  return real(1).sub(select(isLoss.and(depthFog.isSquared), square(loss), loss));
}

/** Returns the light that the dynamic fog adds, and the fraction of the light behind it that passes. */
export function computeDynamicFog(
  { real, select }: Operations,
  { dynamicFog: fog, depth: { pivot } }: Constants,
  depth: Real,
  stepCount: Real,
): FoggedColour {
  const offset = depth.sub(pivot).mul(fog.stepOffsetPerDepth).add(fog.stepOffset);
  const signed = stepCount.sub(offset).mul(fog.densityPerStep);
  const total = select(fog.isPositive, signed.max(0), signed);
  const [amount, secondAmount] = [total, total.mul(stepCount.mul(fog.secondColourPerStep).min(1))].map((value) =>
    select(fog.blends, value.clamp(0, 1), value),
  ) as [Real, Real];
  return {
    colour: fog.colour.mul(amount.sub(secondAmount)).add(fog.secondColour.mul(secondAmount)),
    transmittance: select(fog.blends, complement(amount), real(1)),
  };
}

/** Applies the depth fog and the dynamic fog. For a miss, `pixel.depth` must be `constants.depth.far`. */
export function applyFog(operations: Operations, constants: Constants, pixel: PixelSample): FoggedColour {
  const { select } = operations;
  const { surface, background, sky, isHit, depth, startDepth, stepCount } = pixel;
  const length = select(isHit, depth.sub(startDepth).max(0), depth);
  // A squared fog is not additive along a path, so a reflection gets that of the whole path.
  const weight = computeTransmittance(
    operations,
    constants,
    select(constants.depthFog.isSquared.or(constants.isGamma2), depth, length),
  );
  const colour = select(isHit, surface.mul(weight).add(background.mul(complement(weight).max(0))), sky);
  const dynamicFog = computeDynamicFog(operations, constants, length, stepCount);
  return {
    colour: colour.mul(dynamicFog.transmittance).add(dynamicFog.colour).clamp(0, MAX_RADIANCE),
    transmittance: weight.min(1).mul(dynamicFog.transmittance),
  };
}

/** The weight of the light that a surface reflects as a mirror. `transmittance` is that of the fog in front of it. */
export const computeReflectance = (
  { select }: Operations,
  { isGamma2, reflection }: Constants,
  specular: Vector,
  transmittance: Real,
): Vector => select(isGamma2, specular.mul(specular), specular).mul(reflection.amount.mul(transmittance));

/** The `row` of `computeBackground` for a reflected ray. */
export function computeReflectionRow({ polarAngle }: Operations, { reflection }: Constants, view: Vector): Real {
  const sine = view.dot(reflection.down);
  return polarAngle(complement(square(sine)).max(0).sqrt(), sine)
    .div(reflection.fov)
    .add(0.5)
    .clamp(0, 1);
}

/** The position in the frame's width, from 0 to 1, of a reflected ray. The directions outside the frame mirror it. */
export function computeReflectionColumn({ polarAngle }: Operations, { reflection }: Constants, view: Vector): Real {
  const { right, forward, horizontalFov } = reflection;
  const halfFov = horizontalFov.mul(0.5).min(3);
  const angle = polarAngle(view.dot(forward), view.dot(right));
  const limit = angle.abs().negate().add(Math.PI).div(halfFov.negate().add(Math.PI));
  return angle.div(halfFov).min(limit).max(limit.negate()).mul(0.5).add(0.5);
}

/** The weight of the occlusion after `bounce` reflections. */
export const computeOcclusionWeight = ({ real }: Operations, bounce: Real): Real => real(8).div(bounce.add(8));

/** Clamps the sum of the light along a path, and applies the gamma. */
export function toDisplayColour(operations: Operations, { isGamma2, gamma }: Constants, sum: Vector): Vector {
  const { select } = operations;
  const clamped = sum.clamp(0, 1);
  const colour = select(isGamma2, computeRoots(operations, clamped), clamped);
  const extreme = select(gamma.greaterThan(0), computeRoots(operations, colour), colour.mul(colour));
  return mixVectors(colour, extreme, gamma.abs());
}
