// An arbitrary-precision number is Σ blockᵢ · 2^(BLOCK_BITS · (exponent − i)). A block is four limbs, most significant
// first. Limbs are signed and balanced about zero, so addition needs no comparison and the first non-zero limb has the
// number's sign.

export const GPU_LIMB_BITS = 28;
export const BLOCK_BITS = 4 * GPU_LIMB_BITS;

/** The stride between a number's blocks. Numbers are interleaved so that the reads of adjacent threads coalesce. */
export const LANES = 64;

/**
 * A floating-point number with a lower exponent underflows to zero. Multiplied by `BLOCK_BITS`, it is still exact in
 * f32.
 */
export const MIN_EXPONENT = -(2 ** 16);

/**
 * Fixed point keeps the exponent at 0, so its first block is the integer part. Floating point drops leading zero
 * blocks.
 */
export type NumberFormat = 'fixed' | 'floating';

export interface Limbs {
  limbs: Int32Array;
  exponent: number;
}

/**
 * The first `blockCount` blocks of `value / 2^(BLOCK_BITS · fractionBlockCount)`, whose integer part must fit one
 * block.
 */
export function fixedToLimbs(
  value: bigint,
  fractionBlockCount: number,
  format: NumberFormat,
  blockCount: number,
): Limbs {
  const limbs = new Int32Array(4 * (fractionBlockCount + 1));
  for (let index = limbs.length - 1, remainder = value; index >= 0; index--) {
    const limb = BigInt.asIntN(GPU_LIMB_BITS, remainder);
    limbs[index] = Number(limb);
    remainder = (remainder - limb) >> BigInt(GPU_LIMB_BITS);
  }
  if (format === 'fixed') return { limbs: limbs.slice(0, 4 * blockCount), exponent: 0 };
  if (value === 0n) return { limbs: new Int32Array(), exponent: MIN_EXPONENT };
  const firstBlock = limbs.findIndex(Boolean) >> 2;
  return { limbs: limbs.slice(4 * firstBlock, 4 * (firstBlock + blockCount)), exponent: -firstBlock };
}

/** Packs up to `LANES` numbers for the GPU: their handles in the first row, then one row per block. */
export function interleaveLimbs(numbers: Limbs[], blockCount: number): Int32Array {
  const words = new Int32Array(4 * LANES * (1 + blockCount));
  numbers.forEach(({ limbs, exponent }, lane) => {
    words.set([LANES + lane, limbs.length / 4, exponent, 1], 4 * lane);
    for (let block = 0; 4 * block < limbs.length; block++) {
      words.set(limbs.subarray(4 * block, 4 * block + 4), 4 * (LANES * (1 + block) + lane));
    }
  });
  return words;
}
