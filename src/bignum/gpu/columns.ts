import { int, ivec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { GPU_LIMB_BITS } from './format.ts';

/** WGSL has no 64-bit product, so limbs are multiplied as half-limbs. */
const HALF_BITS = GPU_LIMB_BITS / 2;
const HALVES_PER_BLOCK = 8;

/** A block's product adds under 2²⁹ to a column, so this many fit an i32 between carries. */
export const PRODUCTS_PER_CARRY = 3;

/** The carry out of the low `bits` of `value` that leaves a balanced remainder, in [−2^(bits−1), 2^(bits−1)). */
const computeCarry = (value: Node<'int'>, bits: number): Node<'int'> => value.add(2 ** (bits - 1)).shiftRight(bits);

/** Balances the little-endian `digits` by carrying from each to the next. The last digit is not reduced. */
export function propagateCarries(digits: Node<'int'>[], bits: number): void {
  digits.slice(0, -1).forEach((digit, index) => {
    const carry = computeCarry(digit, bits).toVar();
    digit.subAssign(carry.shiftLeft(bits));
    digits[index + 1]!.addAssign(carry);
  });
}

export const toLittleEndianLimbs = ({ x, y, z, w }: Node<'ivec4'>): Node<'int'>[] => [w, z, y, x];

function toLittleEndianHalves(block: Node<'ivec4'>): Node<'int'>[] {
  return toLittleEndianLimbs(block).flatMap((limb) => {
    const high = computeCarry(limb, HALF_BITS).toVar();
    return [limb.sub(high.shiftLeft(HALF_BITS)).toVar(), high];
  });
}

/** Accumulates products of blocks in registers: two loads feed 64 multiplications. */
export class ColumnAccumulator {
  private readonly sums: Node<'int'>[] = Array.from({ length: 2 * HALVES_PER_BLOCK }, () => int(0).toVar());

  addProduct(a: Node<'ivec4'>, b: Node<'ivec4'>): void {
    const [left, right] = [toLittleEndianHalves(a), toLittleEndianHalves(b)];
    left.forEach((x, i) => right.forEach((y, j) => this.sums[i + j]!.addAssign(x.mul(y))));
  }

  carry(): void {
    propagateCarries(this.sums, HALF_BITS);
  }

  /** Removes and returns the lowest block, and shifts the remaining columns down. */
  shiftOut(): Node<'ivec4'> {
    this.carry();
    const limb = (index: number): Node<'int'> =>
      this.sums[2 * index + 1]!.shiftLeft(HALF_BITS).add(this.sums[2 * index]!);
    const block = ivec4(limb(3), limb(2), limb(1), limb(0)).toVar();
    this.sums.forEach((sum, index) => sum.assign(this.sums[index + HALVES_PER_BLOCK] ?? int(0)));
    return block;
  }
}
