// A fixed-point complex number is Σ limbₖ·2^(−k·limbBits). A limb is a Gaussian integer in two f64 values. Limb 0 is the
// integer part; both parts of every other limb are balanced, within about ±2^(limbBits − 1).
import { FFT_LENGTHS, getFftErrorBound } from './fft.ts';

/** The real and imaginary parts in fixed point. */
export type FixedComplex = readonly [re: bigint, im: bigint];

export interface LimbFormat {
  limbBits: number;
  /** Products of up to this many limbs are exact. */
  maxLimbCount: number;
}

/** Carry propagation leaves a limb up to this fraction outside the balanced range. */
const MAX_LIMB_EXCESS = 0.01;

const getMaxLimbNorm = (limbBits: number): number => 2 * ((1 + MAX_LIMB_EXCESS) * 2 ** (limbBits - 1)) ** 2;

/** Products are exact for an integer part up to this magnitude, which exceeds the largest escape radius. */
const MAX_INTEGER_PART = 2 ** 14;

function createFftFormat(limbBits: number): LimbFormat {
  const isExact = (length: number): boolean =>
    (MAX_INTEGER_PART ** 2 + (length / 2) * getMaxLimbNorm(limbBits)) * getFftErrorBound(length) < 0.5;
  return { limbBits, maxLimbCount: FFT_LENGTHS.findLast(isExact)! / 2 };
}

/** In a schoolbook format, a column of `maxLimbCount` products stays below 2⁵³. */
export const LIMB_FORMATS: readonly LimbFormat[] = [
  { limbBits: 24, maxLimbCount: 60 },
  { limbBits: 23, maxLimbCount: 224 },
  ...[18, 17, 16, 15, 14, 13].map(createFftFormat),
];

/** A column is up to `maxLimbCount`·2^limbBits times the balanced range, and each pass divides the excess by 2^limbBits. */
export const getCarryPassCount = ({ limbBits, maxLimbCount }: LimbFormat): number =>
  1 + Math.ceil(Math.log2(maxLimbCount / MAX_LIMB_EXCESS) / limbBits);

export const usesFft = ({ limbBits }: LimbFormat): boolean => limbBits < 20;

/** The limbs to add to a number's fractional limbs: the integer part, and guard limbs for a truncated product's error. */
export const getExtraLimbs = ({ limbBits, maxLimbCount }: LimbFormat): number => 2 + Math.log2(maxLimbCount) / limbBits;

/** The limb count at which a product is accurate to `bits` fractional bits. */
export const getLimbCount = (format: LimbFormat, bits: number): number =>
  Math.ceil(bits / format.limbBits + getExtraLimbs(format));

/** Returns the format with the largest limbs that holds `bits` fractional bits. */
export function selectLimbFormat(bits: number): LimbFormat {
  const format = LIMB_FORMATS.find((candidate) => getLimbCount(candidate, bits) <= candidate.maxLimbCount);
  if (!format) throw new RangeError(`a precision of ${bits} bits exceeds the longest FFT`);
  return format;
}

/** Converts `value`, which has `bits` fractional bits, to `limbCount` limbs. Halving keeps the cost near linear. */
export function fixedToLimbs(value: FixedComplex, bits: number, limbBits: number, limbCount: number): Float64Array {
  const limbs = new Float64Array(2 * limbCount);
  function split(integer: bigint, part: number, start: number, end: number): void {
    if (end - start === 1) return void (limbs[2 * start + part] = Number(integer));
    const middle = (start + end) >> 1;
    const lowBits = (end - middle) * limbBits;
    const low = BigInt.asIntN(lowBits, integer);
    split((integer - low) >> BigInt(lowBits), part, start, middle);
    split(low, part, middle, end);
  }
  for (const part of [0, 1]) split(value[part]! << BigInt((limbCount - 1) * limbBits - bits), part, 0, limbCount);
  return limbs;
}

/** Returns the value of `limbs` with `bits` fractional bits, rounded down. */
export function limbsToFixed(limbs: Float64Array, limbBits: number, bits: number): FixedComplex {
  function join(part: number, start: number, end: number): bigint {
    if (end - start === 1) return BigInt(limbs[2 * start + part]!);
    const middle = (start + end) >> 1;
    return (join(part, start, middle) << BigInt((end - middle) * limbBits)) + join(part, middle, end);
  }
  const limbCount = limbs.length / 2;
  const excessBits = BigInt((limbCount - 1) * limbBits - bits);
  return [join(0, 0, limbCount) >> excessBits, join(1, 0, limbCount) >> excessBits];
}
