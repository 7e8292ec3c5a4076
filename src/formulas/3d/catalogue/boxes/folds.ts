// The folds that the box family shares.
import { limitConstantDivisor } from '../../divisor.ts';
import type { OrbitState } from '../../formula.ts';
import type { BoundConstants, Operations, Real, Vector } from '../../operations.ts';

/** Reflects each component beyond ±`limit` about that limit. */
export const applyBoxFold = (v: Vector, limit: Real): Vector => v.clamp(limit.negate(), limit).mul(2).sub(v);

export type SphereFoldConstants = { scale: number; minRadius2: number; innerScale: number };

/** A radius below 0 counts as 0. */
export function computeSphereFold({ scale, minRadius }: { scale: number; minRadius: number }): SphereFoldConstants {
  const minRadius2 = limitConstantDivisor(Math.max(0, minRadius) ** 2);
  return { scale, minRadius2, innerScale: scale / minRadius2 };
}

/** The combined factor of the sphere fold and the scale. The fold is an inversion between the minimum radius and 1. */
export function computeSphereFoldScale(
  { select }: Operations,
  sphereFold: BoundConstants<SphereFoldConstants>,
  radius2: Real,
  scale: Real = sphereFold.scale,
): Real {
  return select(radius2.lessThan(sphereFold.minRadius2), sphereFold.innerScale, scale.div(radius2.min(1)));
}

/** The scale can grow exponentially while an orbit stays at the origin. */
const MAX_VARYING_SCALE = 1e12;

export const advanceVaryingScale = ({ varyingScale }: OrbitState, vary: Real): Real =>
  varyingScale.abs().sub(1).mul(vary).add(varyingScale).clamp(-MAX_VARYING_SCALE, MAX_VARYING_SCALE);

/** A one-sided fold of each component's magnitude, moved by `shift`. */
export const applyShiftedFold = (v: Vector, fold: Real, shift: Vector): Vector =>
  v.add(shift).abs().sub(fold).abs().negate().add(fold).sub(shift.abs());
