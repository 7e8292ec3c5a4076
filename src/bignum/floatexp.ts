// Fast conversions for floatexp, which represents a number outside the range of f64 as a mantissa and an integer
// exponent.

/** The exponent of zero: below any other, but safe to add to and to multiply by a formula's power in i32. */
export const ZERO_EXPONENT = -(2 ** 26);

const POWERS_OF_TWO = Float64Array.from({ length: 2047 }, (_, index) => (index === 0 ? 0 : 2 ** (index - 1023)));
const float64View = new Float64Array(1);
const uint32View = new Uint32Array(float64View.buffer);

/** 2^exponent for an integer exponent. Underflows to 0 and saturates at 2^1023. */
export function pow2(exponent: number): number {
  return POWERS_OF_TWO[Math.max(-1023, Math.min(1023, exponent)) + 1023]!;
}

/** ⌊log₂|x|⌋ */
export function getExponent(x: number): number {
  float64View[0] = x;
  return x === 0 ? ZERO_EXPONENT : ((uint32View[1]! >>> 20) & 0x7ff) - 1023;
}

/** log₂|x|, up to 0.09 too low. */
export function approximateLog2(x: number): number {
  float64View[0] = x;
  return x === 0 ? ZERO_EXPONENT : (uint32View[1]! & 0x7fffffff) / 2 ** 20 - 1023;
}
