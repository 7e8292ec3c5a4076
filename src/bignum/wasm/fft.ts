// The truncated product of two complex numbers by FFT. The limbs of x + iy are one complex sequence, so a square takes
// one forward and one inverse transform. Each radix-4 level recurses depth first, and nothing is reordered.
import { range } from 'es-toolkit';
import { expandFactor, multiplyByConjugate, multiplyComplex, type ExpandedFactor } from './complex.ts';
import { computeRootOfUnity, emitDft } from './dft.ts';
import { f64x2, i32, v128, VECTOR_BYTES } from './instructions.ts';
import {
  declareLocal,
  emitDoWhile,
  I32,
  type Bytecode,
  type Local,
  type ModuleBuilder,
  type WasmFunction,
} from './module-builder.ts';
import type { ProductOperands } from './schoolbook.ts';
import { PART_COUNT, type TaskParameters, type ThreadTeam } from './thread-team.ts';

const RADIX = 4;

/** A transform's length is one of these times a power of 4. They are transformed in local variables. */
const LEAF_LENGTHS = [5, 6, 7, 8, 10, 12, 14, 16];

/** A shorter transform takes less time than moving its data between cores. */
const MIN_PARALLEL_LENGTH = 1792;

/** The three twiddle factors of a butterfly, as `ExpandedFactor`s. */
const TWIDDLE_BYTES = 2 * (RADIX - 1) * VECTOR_BYTES;

/** The supported lengths, ascending. A transform of length n multiplies numbers of n/2 limbs. */
export const FFT_LENGTHS: readonly number[] = range(2, 9).flatMap((level) =>
  LEAF_LENGTHS.map((length) => length * RADIX ** level),
);

/**
 * Bounds the error of a column over ‖a‖₂·‖b‖₂, after Percival, "Rapid multiplication modulo the sum and difference of
 * highly composite numbers" (2003). In units of 2⁻⁵³, a sum adds 1, a product √5 and a twiddle factor 2.5, which averages
 * under 5 for each binary level of the three transforms.
 */
export const getFftErrorBound = (length: number): number => 3 * 5 * Math.log2(length) * 2 ** -53;

/** Emits the functions of every transform length up to `maxLength`, on demand. */
export class FftMultiplier {
  private readonly builder: ModuleBuilder;
  private readonly team: ThreadTeam;
  /** The address of the first operand's spectrum, and the offset from it to the second's. */
  private readonly spectrum: number;
  private readonly spectrumBytes: number;

  constructor(builder: ModuleBuilder, team: ThreadTeam, maxLength: number) {
    this.builder = builder;
    this.team = team;
    this.spectrumBytes = maxLength * VECTOR_BYTES;
    this.spectrum = builder.allocate(2 * this.spectrumBytes);
  }

  /** Reads `length`/2 limbs of each operand, and writes as many columns. */
  emitProduct(length: number, { columns, a, b }: ProductOperands): void {
    const emitParts = (task: WasmFunction, ...parameters: TaskParameters): void => {
      if (length >= MIN_PARALLEL_LENGTH) this.team.emitParallelCall(task, parameters);
      else for (const part of range(PART_COUNT)) task(i32.constant(part), ...parameters);
    };
    const [operandCount, spectrum, unused] = [b ? 2 : 1, i32.constant(this.spectrum), i32.constant(0)];
    const convolvePart = this.team.defineTask(`convolvePart ${length} ${operandCount}`, (part, source) => {
      const offset = i32.multiply(part, i32.constant((length / RADIX) * VECTOR_BYTES));
      this.defineConvolution(length / RADIX, operandCount)(i32.add(source, offset));
    });
    emitParts(this.defineInputPass(length, 0), a, unused, unused);
    if (b) emitParts(this.defineInputPass(length, 1), b, unused, unused);
    emitParts(convolvePart, spectrum, unused, unused);
    emitParts(this.defineOutputPass(length), i32.constant(columns), unused, unused);
  }

  /** The outermost forward pass, whose upper half of inputs is zero. */
  private defineInputPass(length: number, operandIndex: number): WasmFunction {
    return this.team.defineTask(`inputPass ${length} ${operandIndex}`, (part, operand) =>
      this.emitButterflyLoop(length, part, (offset, twiddles) => {
        const inputs = loadValues(declareLocal(i32.add(operand, offset), I32), 0, RADIX / 2, length / RADIX);
        const outputs = emitForwardButterfly(inputs, twiddles);
        storeValues(offset, this.spectrum + operandIndex * this.spectrumBytes, outputs, length / RADIX);
      }),
    );
  }

  /** The outermost inverse pass, which rounds the lower half of its outputs to integers and discards the rest. */
  private defineOutputPass(length: number): WasmFunction {
    return this.team.defineTask(`outputPass ${length}`, (part, columns) =>
      this.emitButterflyLoop(length, part, (offset, twiddles) => {
        const outputs = emitInverseButterfly(loadValues(offset, this.spectrum, RADIX, length / RADIX), twiddles)
          .slice(0, RADIX / 2)
          .map((value) => f64x2.nearest(f64x2.multiply(value, f64x2.constant(1 / length))));
        storeValues(declareLocal(i32.add(columns, offset), I32), 0, outputs, length / RADIX);
      }),
    );
  }

  /** Replaces the values at an address by `length` times their cyclic convolution with the last operand's. */
  private defineConvolution(length: number, operandCount: number): WasmFunction {
    const operandOffsets = range(operandCount).map((index) => index * this.spectrumBytes);
    return this.builder.defineFunction(`convolve ${length} ${operandCount}`, (address) => {
      if (LEAF_LENGTHS.includes(length)) {
        const [a, b = a] = operandOffsets.map((offset) => emitDft(loadValues(address, offset, length, 1), -1));
        const products = a!.map((value, k) => multiplyComplex(value, expandFactor(b![k]!)));
        return storeValues(address, 0, emitDft(products, 1), 1);
      }
      const stride = length / RADIX;
      const emitPass = (operandOffset: number, emitButterfly: typeof emitForwardButterfly): void =>
        this.emitButterflyLoop(length, undefined, (offset, twiddles) => {
          const pointer = declareLocal(i32.add(address, offset), I32);
          const outputs = emitButterfly(loadValues(pointer, operandOffset, RADIX, stride), twiddles);
          storeValues(pointer, operandOffset, outputs, stride);
        });
      for (const operandOffset of operandOffsets) emitPass(operandOffset, emitForwardButterfly);
      for (const index of range(RADIX))
        this.defineConvolution(stride, operandCount)(i32.add(address, i32.constant(index * stride * VECTOR_BYTES)));
      emitPass(0, emitInverseButterfly);
    });
  }

  /** Loops over the butterflies of one pass, or over one of its `PART_COUNT` parts. */
  private emitButterflyLoop(
    length: number,
    part: Local | undefined,
    emitBody: (offset: Local, twiddles: ExpandedFactor[]) => void,
  ): void {
    const table = this.builder.defineData(`twiddles ${length}`, () => createTwiddleTable(length));
    const butterflyCount = length / RADIX / (part ? PART_COUNT : 1);
    const getStart = (bytes: number): Local =>
      declareLocal(i32.multiply(part ?? i32.constant(0), i32.constant(butterflyCount * bytes)), I32);
    const [offset, twiddleOffset] = [getStart(VECTOR_BYTES), getStart(TWIDDLE_BYTES)];
    const endOffset = declareLocal(i32.add(offset, i32.constant(butterflyCount * VECTOR_BYTES)), I32);
    const loadVector = (index: number): Bytecode => v128.load(twiddleOffset, table + index * VECTOR_BYTES);
    emitDoWhile(
      () => {
        emitBody(
          offset,
          range(RADIX - 1).map((k) => [loadVector(2 * k), loadVector(2 * k + 1)]),
        );
        i32.increment(offset, VECTOR_BYTES);
        i32.increment(twiddleOffset, TWIDDLE_BYTES);
      },
      i32.lessThan(offset, endOffset),
    );
  }
}

function createTwiddleTable(length: number): Float64Array {
  const table = new Float64Array(((length / RADIX) * TWIDDLE_BYTES) / 8);
  for (let butterflyIndex = 0, index = 0; butterflyIndex < length / RADIX; butterflyIndex++) {
    for (let k = 1; k < RADIX; k++, index += 4) {
      const [re, im] = computeRootOfUnity(-butterflyIndex * k, length);
      table.set([re, re, -im, im], index);
    }
  }
  return table;
}

const loadValues = (address: Local, offset: number, count: number, stride: number): Local[] =>
  range(count).map((index) => declareLocal(v128.load(address, offset + index * stride * VECTOR_BYTES)));

function storeValues(address: Local, offset: number, values: Bytecode[], stride: number): void {
  for (const [index, value] of values.entries()) v128.store(address, offset + index * stride * VECTOR_BYTES, value);
}

const emitForwardButterfly = (values: Local[], twiddles: ExpandedFactor[]): Local[] =>
  emitDft(values, -1, RADIX).map((value, k) => (k === 0 ? value : multiplyComplex(value, twiddles[k - 1]!)));

const emitInverseButterfly = (values: Local[], twiddles: ExpandedFactor[]): Local[] =>
  emitDft(
    values.map((value, k) => (k === 0 ? value : multiplyByConjugate(value, twiddles[k - 1]!))),
    1,
  );
