import type { Operations, Real, Bool } from '../operations.ts';

export interface Estimate {
  /** The estimated distance to the surface. */
  distance: Real;
  /** The number of iterations executed. */
  count: Real;
  /** The orbit never escaped, so the point is solid regardless of `distance`. Always false for a single Mandelbox. */
  isSolid: Bool;
  /** The orbit trap: the orbit's minimum distance from the origin. */
  trap: Real;
  /** The smooth iteration count as a palette index. Absent for a single Mandelbox, whose surface has one count. */
  colourIndex?: Real;
}

/** The lengths that set the resolution of an estimate. */
export interface EstimateTolerances {
  /** The distance to the surface below which a ray hits. */
  epsilon: Real;
  /** The finite-difference step of a numeric estimate. */
  offset: Real;
  /** A numeric estimate is at most about 17·|v|²·ln|v|² times this. Mandelbulb3D uses the width of a pixel. */
  lengthScale: Real;
}

/** The estimate for the complement of the shape. */
export function invertEstimate(
  { select }: Operations,
  estimate: Estimate,
  epsilon: Real,
  isNumeric: boolean,
): Estimate {
  // A numeric estimate is undefined where the orbit never escapes.
  const exteriorDistance = isNumeric
    ? select(estimate.isSolid, epsilon.mul(0.25), estimate.distance)
    : estimate.distance;
  const distance = epsilon.mul(4).sub(exteriorDistance.mul(3));
  const isHit = distance.lessThan(epsilon);
  const count = select(isHit, estimate.count, estimate.count.sub(1));
  return { ...estimate, distance, count, isSolid: estimate.isSolid.and(isHit) };
}

/** `invertEstimate` for a signed distance, as that of a dIFS shape is. Both put the surface at `epsilon`. */
export function invertSignedEstimate(estimate: Estimate, epsilon: Real): Estimate {
  const distance = epsilon.mul(2).sub(estimate.distance);
  return { ...estimate, distance, isSolid: estimate.isSolid.and(distance.lessThan(epsilon)) };
}
