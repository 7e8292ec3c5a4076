import { Break, Fn, If, int, ivec4, Loop, select, vec2, vec4 } from 'three/tsl';
import type { Node, StorageBufferNode } from 'three/webgpu';
import { propagateCarries, ColumnAccumulator, toLittleEndianLimbs, PRODUCTS_PER_CARRY } from './columns.ts';
import { BLOCK_BITS, LANES, GPU_LIMB_BITS, MIN_EXPONENT, type NumberFormat } from './format.ts';

/**
 * A handle to an arbitrary-precision number: the address of its first block, its block count, its exponent, and a sign
 * factor of ±1.
 */
export type BigFloatHandle = Node<'ivec4'>;

/** The address of `blockCount + 1` rows for a result. It must not alias an operand. */
type Register = Node<'int'>;

export interface LimbArithmetic {
  add(target: Register, a: BigFloatHandle, b: BigFloatHandle): BigFloatHandle;
  multiply(target: Register, a: BigFloatHandle, b: BigFloatHandle): BigFloatHandle;
  /** Converts an f32 in [0, 2²⁶], keeping 28 fractional bits. */
  fromFloat(target: Register, value: Node<'float'>): BigFloatHandle;
  /** The number as x · 2^y, where |x| is 0 or from ½ to 2²⁷. */
  approximate(a: BigFloatHandle): Node<'vec2'>;
}

export const createZero = (): BigFloatHandle => ivec4(0, 0, MIN_EXPONENT, 1);

export const withSign = (a: BigFloatHandle, sign: Node<'int'>): BigFloatHandle => ivec4(a.xyz, a.w.mul(sign));

const maxInt = (a: Node<'int'>, b: Node<'int'>): Node<'int'> => select(a.greaterThan(b), a, b);
const minInt = (a: Node<'int'>, b: Node<'int'>): Node<'int'> => select(a.lessThan(b), a, b);

/**
 * Arithmetic on numbers of `blockCount` blocks in `memory`. The count is a run-time loop bound, so one shader serves
 * every precision.
 */
export function createLimbArithmetic(
  memory: StorageBufferNode<'ivec4'>,
  blockCount: Node<'int'>,
  format: NumberFormat,
): LimbArithmetic {
  const getRow = (address: Node<'int'>, index: Node<'int'>): Node<'ivec4'> =>
    memory.element(address.add(index.mul(LANES)));

  function getBlockOrZero(a: BigFloatHandle, index: Node<'int'>): Node<'ivec4'> {
    const block = ivec4(0).toVar();
    If(index.greaterThanEqual(0).and(index.lessThan(a.y)), () => void block.assign(getRow(a.x, index).mul(a.w)));
    return block;
  }

  /**
   * Fills `target` from `lastRow` to row 0, whose exponent is `topExponent`. Rows past the register's end contribute
   * only their carry.
   */
  function storeBlocks(
    target: Register,
    topExponent: Node<'int'>,
    lastRow: Node<'int'>,
    computeBlock: (index: Node<'int'>) => Node<'ivec4'>,
  ): BigFloatHandle {
    const end = blockCount.add(1).toVar();
    const firstNonZeroRow = end.toVar();
    Loop({ start: lastRow, end: int(0), condition: '>=' }, ({ i }) => {
      const index = i.toVar();
      const block = computeBlock(index);
      If(index.lessThan(end), () => {
        getRow(target, index).assign(block);
        if (format === 'floating') If(vec4(block).notEqual(vec4(0)).any(), () => void firstNonZeroRow.assign(index));
      });
    });
    if (format === 'fixed') return ivec4(target.add(LANES), blockCount, 0, 1);
    const handle = ivec4(
      target.add(firstNonZeroRow.mul(LANES)),
      end.sub(firstNonZeroRow),
      topExponent.sub(firstNonZeroRow),
      1,
    ).toVar();
    return select(handle.y.equal(0).or(handle.z.lessThan(MIN_EXPONENT)), createZero(), handle);
  }

  const defineOperation = (
    name: string,
    body: (target: Register, a: BigFloatHandle, b: BigFloatHandle) => BigFloatHandle,
  ): typeof body => {
    const call = Fn(([target, a, b]: [Register, BigFloatHandle, BigFloatHandle]) => body(target, a, b)).setLayout({
      name,
      type: 'ivec4',
      inputs: [
        { name: 'register_address', type: 'int' },
        { name: 'a', type: 'ivec4' },
        { name: 'b', type: 'ivec4' },
      ],
    });
    return (target, a, b) => call(target, a, b).toVar();
  };

  const add = defineOperation('addBigFloat', (target, a, b) => {
    const topExponent = (format === 'fixed' ? int(1) : maxInt(a.z, b.z).add(1)).toVar();
    const carry = int(0).toVar();
    return storeBlocks(target, topExponent, blockCount, (index) => {
      const getAlignedBlock = (term: BigFloatHandle): Node<'ivec4'> =>
        getBlockOrZero(term, index.add(term.z).sub(topExponent).toVar());
      const block = getAlignedBlock(a)
        .add(getAlignedBlock(b))
        .add(ivec4(0, 0, 0, carry))
        .toVar();
      carry.assign(0);
      propagateCarries([...toLittleEndianLimbs(block), carry], GPU_LIMB_BITS);
      return block;
    });
  });

  // Row k accumulates the products aᵢ·bⱼ with i + j = k − 1. The lower half of the product is not computed.
  const multiply = defineOperation('multiplyBigFloat', (target, a, b) => {
    const columns = new ColumnAccumulator();
    const product = storeBlocks(target, a.z.add(b.z).add(1), blockCount.add(1), (index) => {
      const start = maxInt(index.sub(b.y), int(0)).toVar();
      const end = minInt(index, a.y).toVar();
      Loop({ start, end }, ({ i }) => {
        columns.addProduct(getRow(a.x, i).toVar(), getRow(b.x, index.sub(i).sub(1)).toVar());
        If(i.mod(PRODUCTS_PER_CARRY).equal(PRODUCTS_PER_CARRY - 1), () => columns.carry());
      });
      return columns.shiftOut();
    });
    return withSign(product.toVar(), a.w.mul(b.w));
  });

  const approximate = Fn(([a]: [BigFloatHandle]) => {
    const result = vec2(0, MIN_EXPONENT * BLOCK_BITS).toVar();
    Loop(a.y, ({ i }) => {
      const block = vec4(getRow(a.x, i).mul(a.w)).toVar();
      If(block.notEqual(vec4(0)).any(), () => {
        const next = getBlockOrZero(a, i.add(1)).x.toFloat();
        const exponent = a.z.sub(i).toFloat().mul(BLOCK_BITS).toVar();
        const limbs = [block.x, block.y, block.z, block.w, next];
        for (let limb = 3; limb >= 0; limb--) {
          const leading = vec2(
            limbs[limb + 1]!.mul(2 ** -GPU_LIMB_BITS).add(limbs[limb]!),
            exponent.add((3 - limb) * GPU_LIMB_BITS),
          );
          If(limbs[limb]!.notEqual(0), () => void result.assign(leading));
        }
        Break();
      });
    });
    return result;
  }).setLayout({ name: 'approximateBigFloat', type: 'vec2', inputs: [{ name: 'a', type: 'ivec4' }] });

  return {
    add,
    multiply,
    approximate: (a) => approximate(a).toVar(),
    fromFloat(target, value) {
      const integerPart = value.round().toVar();
      const fraction = value.sub(integerPart).mul(2 ** GPU_LIMB_BITS);
      getRow(target, int(0)).assign(ivec4(0, 0, 0, integerPart.toInt()));
      getRow(target, int(1)).assign(ivec4(fraction.toInt(), 0, 0, 0));
      return ivec4(target, 2, 0, 1).toVar();
    },
  };
}
