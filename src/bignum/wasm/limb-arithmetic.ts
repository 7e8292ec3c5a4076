// Emits arithmetic on the fixed-point complex numbers of `limb-format.ts`. A register is the address of one. The number
// of limbs in use is a run-time value, as `byteLength`; the limbs after those affect no result.
import { range } from 'es-toolkit';
import { expandConstant, multiplyComplex } from './complex.ts';
import { FFT_LENGTHS, FftMultiplier } from './fft.ts';
import { ABSOLUTE, f64x2, i32, v128, VECTOR_BYTES } from './instructions.ts';
import { fixedToLimbs, getCarryPassCount, usesFft, type LimbFormat } from './limb-format.ts';
import {
  assign,
  declareLocal,
  emitDoWhile,
  emitIf,
  emitReturn,
  emitWhile,
  I32,
  type Bytecode,
  type Local,
  type ModuleBuilder,
} from './module-builder.ts';
import { emitParallelSchoolbookProduct, emitSchoolbookProduct, type ProductOperands } from './schoolbook.ts';
import { ThreadTeam } from './thread-team.ts';

export type Register = number;

/** Up to this many limbs the schoolbook product is faster than the FFT, and up to the second, faster on one thread. */
export const MIN_FFT_LIMBS = 192;
const MIN_PARALLEL_LIMBS = 164;

/** A constant factor has at most this many fractional bits: those of the smallest f32. */
const FACTOR_BITS = 149;

/** Zero limbs before each register, which a product with a constant factor reads. */
const PADDING_LIMBS = 16;

export class LimbArithmetic {
  /** Present if the format has products that are long enough to share among threads. */
  readonly team?: ThreadTeam;
  /** Holds the last product, before its carries are propagated. */
  readonly columns: Register;
  private readonly fft?: FftMultiplier;
  private readonly builder: ModuleBuilder;
  readonly format: LimbFormat;

  constructor(builder: ModuleBuilder, format: LimbFormat) {
    this.builder = builder;
    this.format = format;
    this.columns = this.allocateRegister();
    if (format.maxLimbCount <= MIN_PARALLEL_LIMBS) return;
    this.team = new ThreadTeam(builder);
    if (usesFft(format)) this.fft = new FftMultiplier(builder, this.team, 2 * format.maxLimbCount);
  }

  allocateRegister(): Register {
    const { builder, format } = this;
    return builder.allocate((PADDING_LIMBS + format.maxLimbCount) * VECTOR_BYTES) + PADDING_LIMBS * VECTOR_BYTES;
  }

  /** `columns` ← a·b */
  multiply(a: Register, b: Register, byteLength: Bytecode): void {
    const { columns } = this;
    const multiply = this.builder.defineFunction(a === b ? 'square' : 'multiply', (left, right, length) =>
      this.emitProduct({ columns, a: left, b: a === b ? undefined : right }, length),
    );
    multiply(i32.constant(a), i32.constant(b), byteLength);
  }

  /** `columns` ← a·(re + i·im), in linear time. `re` and `im` are f32 values. */
  multiplyByConstant(a: Register, [re, im]: readonly [number, number], byteLength: Bytecode): void {
    const { limbBits } = this.format;
    const toFixed = (part: number): bigint => BigInt(part * 2 ** FACTOR_BITS);
    const factor = fixedToLimbs(
      [toFixed(re), toFixed(im)],
      FACTOR_BITS,
      limbBits,
      Math.ceil(FACTOR_BITS / limbBits) + 1,
    );
    emitLimbLoop(byteLength, (offset) => {
      let sum = f64x2.constant(0);
      for (let k = 0; 2 * k < factor.length; k++) {
        if (factor[2 * k] === 0 && factor[2 * k + 1] === 0) continue;
        const limb = declareLocal(v128.load(offset, a - k * VECTOR_BYTES));
        sum = f64x2.add(sum, multiplyComplex(limb, expandConstant(factor[2 * k]!, factor[2 * k + 1]!)));
      }
      v128.store(offset, this.columns, sum);
    });
  }

  /** Zeroes the limbs from the byte offset `start` to `end`, if there are any. */
  clearLimbs(register: Register, start: Bytecode, end: Bytecode): void {
    const offset = declareLocal(start, I32);
    emitWhile(i32.lessThan(offset, end), () => {
      v128.store(offset, register, f64x2.constant(0));
      i32.increment(offset, VECTOR_BYTES);
    });
  }

  /** Multiplies the real and imaginary parts of `source` by the lanes of `signs`. */
  applySigns(target: Register, source: Register, signs: Local, byteLength: Bytecode): void {
    emitLimbLoop(byteLength, (offset) => v128.store(offset, target, f64x2.multiply(v128.load(offset, source), signs)));
  }

  /**
   * target ← source + addend, with balanced limbs. Each pass moves the high part of every limb to the next, so no
   * dependency chain runs through all the limbs.
   */
  propagateCarries(target: Register, source: Register, addend: Register | undefined, byteLength: Bytecode): void {
    const { limbBits } = this.format;
    // Adding and subtracting `bias` rounds to a multiple of 2^limbBits.
    const bias = declareLocal(f64x2.constant(1.5 * 2 ** (52 + limbBits)));
    const inverseBase = declareLocal(f64x2.constant(2 ** -limbBits));
    const highParts = range(getCarryPassCount(this.format)).map(() => declareLocal(f64x2.constant(0)));
    const loadLimb = (offset: Bytecode): Bytecode =>
      addend ? f64x2.add(v128.load(offset, source), v128.load(offset, addend)) : v128.load(offset, source);
    const exchangeCarry = (value: Bytecode, previousHighPart: Local): Local => {
      const limb = declareLocal(value);
      const highPart = declareLocal(f64x2.subtract(f64x2.add(limb, bias), bias));
      const result = declareLocal(f64x2.multiplyAdd(previousHighPart, inverseBase, f64x2.subtract(limb, highPart)));
      assign(previousHighPart, highPart);
      return result;
    };
    emitLimbLoop(
      byteLength,
      (offset) => v128.store(offset, target, highParts.reduce(exchangeCarry, loadLimb(offset))),
      1,
    );
    const carry = highParts.reduce<Bytecode>((a, b) => f64x2.add(a, b), f64x2.constant(0));
    v128.store(ABSOLUTE, target, f64x2.multiplyAdd(carry, inverseBase, loadLimb(ABSOLUTE)));
  }

  private emitProduct(operands: ProductOperands, byteLength: Local): void {
    const { fft, format, team } = this;
    const emitIfLongerThan = (limbCount: number, emitBody: () => void): void =>
      emitIf(i32.lessThan(i32.constant(limbCount * VECTOR_BYTES), byteLength), () => {
        emitBody();
        emitReturn();
      });
    if (fft) {
      const lengths = FFT_LENGTHS.filter((length) => length > 2 * MIN_FFT_LIMBS && length <= 2 * format.maxLimbCount);
      for (const [index, length] of [...lengths.entries()].toReversed())
        emitIfLongerThan(index === 0 ? MIN_FFT_LIMBS : lengths[index - 1]! / 2, () =>
          fft.emitProduct(length, operands),
        );
    }
    if (team) {
      const emitParallel = (): void => emitParallelSchoolbookProduct(team, operands, byteLength);
      emitIf(team.hasHelpers, () => emitIfLongerThan(MIN_PARALLEL_LIMBS, emitParallel));
    }
    emitSchoolbookProduct(operands, i32.constant(0), byteLength);
  }
}

/** Loops over the byte offsets of the limbs, from the last down to `firstLimb`. */
function emitLimbLoop(byteLength: Bytecode, emitBody: (offset: Local) => void, firstLimb = 0): void {
  const offset = declareLocal(byteLength, I32);
  emitDoWhile(
    () => {
      i32.increment(offset, -VECTOR_BYTES);
      emitBody(offset);
    },
    i32.lessThan(i32.constant(firstLimb * VECTOR_BYTES), offset),
  );
}
