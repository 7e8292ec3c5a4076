// The reference orbit of a deep Mandelbox view: the camera position's orbit in fixed point. Ray points are
// perturbations of it.
import { decimalToFixed } from '../../../bignum/decimal.ts';
import { getMinRadius2, type Mandelbox } from '../catalogue/boxes/mandelbox.ts';
import { getEscapeRadius2 } from '../estimators/mandelbox.ts';
import type { Vec3Tuple } from '../operations.ts';

/**
 * One iteration. Differences are computed in full precision before rounding, so they stay accurate near a fold
 * boundary.
 */
export interface OrbitStep {
  z: Vec3Tuple;
  dr: number;
  /** From z to the lower and the upper fold plane. */
  toLow: Vec3Tuple;
  toHigh: Vec3Tuple;
  folded: Vec3Tuple;
  /** From |folded|² to the two squared radii. */
  toMin: number;
  toFixed: number;
  /** |folded|², clamped to the two squared radii. */
  divisor: number;
}

export interface CameraOrbit {
  stepCount: number;
  /** Computed on first use, because converting to f64 takes longer than iterating. */
  readonly steps: OrbitStep[];
  /** After the last step. */
  z: Vec3Tuple;
  dr: number;
  hasEscaped: boolean;
}

/** The orbit ends at this derivative, before it overflows f64. */
const MAX_DERIVATIVE = 1e280;

/** Rounding errors grow in proportion to dr, so the precision is log₂ dr plus this many bits. */
const GUARD_BITS = 96;

export function computeCameraOrbit(
  box: Mandelbox,
  julia: Vec3Tuple | undefined,
  position: readonly string[],
  iterations: number,
  bits = 256,
): CameraOrbit {
  const shift = BigInt(bits);
  const toFixedPoint = (value: string | number): bigint => decimalToFixed(value, bits);
  const toF64 = (value: bigint): number => fixedToNumber(value, bits);
  const toVec3 = (values: bigint[]): Vec3Tuple => values.map(toF64) as unknown as Vec3Tuple;
  const [fold, minRadius2, maxRadius2] = [
    toFixedPoint(box.foldingLimit),
    toFixedPoint(getMinRadius2(box)),
    toFixedPoint(box.fixedRadius2),
  ];
  const scaledRadius2 = toFixedPoint(box.scale) * maxRadius2;
  const escapeRadius2 = toFixedPoint(getEscapeRadius2(box));

  let z = position.map(toFixedPoint);
  const c = julia?.map(toFixedPoint) ?? z;
  const stepFactories: (() => OrbitStep)[] = [];
  let [dr, hasEscaped] = [1, false];
  while (stepFactories.length < iterations && !hasEscaped && dr < MAX_DERIVATIVE) {
    if (Math.log2(dr) + GUARD_BITS > bits) return computeCameraOrbit(box, julia, position, iterations, 2 * bits);
    const folded = z.map((component) =>
      component > fold ? 2n * fold - component : component < -fold ? -2n * fold - component : component,
    );
    const radius2 = folded.reduce((sum, component) => sum + component * component, 0n) >> shift;
    const divisor = radius2 < minRadius2 ? minRadius2 : radius2 < maxRadius2 ? radius2 : maxRadius2;
    const [stepZ, stepDr] = [z, dr];
    stepFactories.push(() => ({
      z: toVec3(stepZ),
      dr: stepDr,
      toLow: toVec3(stepZ.map((component) => -fold - component)),
      toHigh: toVec3(stepZ.map((component) => fold - component)),
      folded: toVec3(folded),
      toMin: toF64(minRadius2 - radius2),
      toFixed: toF64(maxRadius2 - radius2),
      divisor: toF64(divisor),
    }));
    const factor = scaledRadius2 / divisor;
    z = folded.map((component, axis) => ((factor * component) >> shift) + c[axis]!);
    dr = dr * Math.abs(toF64(factor)) + 1;
    hasEscaped = radius2 > escapeRadius2;
  }
  let steps: OrbitStep[] | undefined;
  return {
    stepCount: stepFactories.length,
    get steps() {
      return (steps ??= stepFactories.map((createStep) => createStep()));
    },
    z: toVec3(z),
    dr,
    hasEscaped,
  };
}

function fixedToNumber(value: bigint, bits: number): number {
  // The exponent of an f64 is at most 1023.
  const droppedBits = Math.max(0, bits - 900);
  return Number(value >> BigInt(droppedBits)) / 2 ** (bits - droppedBits);
}
