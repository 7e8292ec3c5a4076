// Emits the stores of a chunk's points and BLA steps, as `reference-layout.ts` defines them.
import { range } from 'es-toolkit';
import { normalise, pow2, isLess } from '../../bignum/wasm/floatexp.ts';
import { ABSOLUTE, f32x2, f64x2, i32, v128, VECTOR_BYTES } from '../../bignum/wasm/instructions.ts';
import {
  declareLocal,
  emitIf,
  I32,
  type Bytecode,
  type Local,
  type ModuleBuilder,
} from '../../bignum/wasm/module-builder.ts';
import { POINT } from '../orbit/kernel-layout.ts';
import {
  BLA_STEP_ROWS,
  ESCAPE_GAP_TAG,
  EXPONENT_MASK,
  FIRST_BLA_STEP,
  MAX_CHUNK_POINTS,
  MIN_F32_EXPONENT,
  MIN_STORED_EXPONENT,
  NO_BLA_STEP,
} from '../reference-layout.ts';
import { getLog2ParameterRadius, getLog2Radius, scaleSeries, type BlaStep } from './bla-step.ts';

const { add, combine, constant, floor, max, min, multiply, multiplyAdd, subtract } = f64x2;

/** A shorter BLA step sets no lookup threshold, because it does not justify interrupting a run of f32 iterations. */
const MIN_THRESHOLD_STEPS = 12;

/** The byte offsets of words 2 and 3 of a point. */
const [TAG, LINK] = [8, 12];

export class ChunkWriter {
  readonly points: number;
  readonly folds: number;
  readonly blaSteps: number;
  /** The address of two i32 values: the number of BLA steps so far, and the maximum. */
  readonly blaStepCounts: number;
  private readonly foldCount: number;

  constructor(builder: ModuleBuilder, foldCount: number) {
    this.foldCount = foldCount;
    this.points = builder.allocate(MAX_CHUNK_POINTS * VECTOR_BYTES);
    this.folds = builder.allocate(MAX_CHUNK_POINTS * foldCount * 8);
    this.blaSteps = builder.allocate(MAX_CHUNK_POINTS * VECTOR_BYTES);
    this.blaStepCounts = builder.allocate(8);
  }

  /** Writes the point `pointIndex` and its folds, from the record at the address `record`. */
  writePoint(pointIndex: Local, record: Local): void {
    const load = (field: number): Local => declareLocal(f64x2.loadSplat(record, 8 * field));
    const getExcess = (exponent: Local): Local =>
      declareLocal(max(subtract(constant(MIN_STORED_EXPONENT), exponent), constant(0)));
    const toExponentBits = (value: Bytecode): Bytecode => i32.truncateLane(min(value, constant(EXPONENT_MASK)));
    const offset = declareLocal(i32.multiply(pointIndex, i32.constant(VECTOR_BYTES)), I32);
    const exponent = load(POINT.exponent);
    const excess = getExcess(exponent);
    f32x2.store(offset, this.points, multiply(v128.load(record, 8 * POINT.re), pow2(add(exponent, excess))));
    const marginMantissa = load(POINT.marginMantissa);
    emitIf(
      isLess(marginMantissa, constant(Infinity)),
      () => {
        f32x2.store(offset, this.points + TAG, marginMantissa);
        const exponentBits = toExponentBits(multiply(load(POINT.marginExponent), constant(-1)));
        i32.store(offset, this.points + TAG, i32.or(i32.constant(ESCAPE_GAP_TAG), exponentBits));
      },
      () => {
        i32.store(
          offset,
          this.points + TAG,
          i32.or(toThresholdBits(i32.constant(2 * MIN_F32_EXPONENT)), toExponentBits(excess)),
        );
        i32.store(offset, this.points + LINK, i32.constant(NO_BLA_STEP));
      },
    );

    for (const index of range(this.foldCount)) {
      const foldExponent = load(POINT.folds + 2 * index + 1);
      const foldExcess = getExcess(foldExponent);
      const value = multiply(load(POINT.folds + 2 * index), pow2(add(foldExponent, foldExcess)));
      const foldOffset = i32.multiply(pointIndex, i32.constant(8 * this.foldCount));
      f32x2.store(foldOffset, this.folds + 8 * index, combine(value, subtract(constant(0), foldExcess)));
    }
  }

  /**
   * Links `step` to the point `pointIndex`, which must get its steps shortest first. The ordinary step from that point
   * has the given `power`, and log₂|Z| = `log2Size` there.
   */
  writeBlaStep(pointIndex: Bytecode, step: BlaStep, power: Local, log2Power: Bytecode, log2Size: Bytecode): void {
    const offset = declareLocal(i32.multiply(pointIndex, i32.constant(VECTOR_BYTES)), I32);
    const tag = declareLocal(i32.load(offset, this.points + TAG), I32);
    const count = declareLocal(i32.load(ABSOLUTE, this.blaStepCounts), I32);
    const hasCapacity = i32.lessThan(count, i32.load(ABSOLUTE, this.blaStepCounts + 4));
    emitIf(i32.and(hasCapacity, i32.lessThan(tag, i32.constant(ESCAPE_GAP_TAG))), () => {
      const log2Radius = declareLocal(f64x2.roundToF32(getLog2Radius(step)));
      const a = normalise([step.a], step.aExponent);
      const b = normalise([step.bX, step.bY], step.bExponent);
      const pairs = [
        combine(log2Radius, getLog2ParameterRadius(step)),
        combine(f64x2.fromI32(i32.load(offset, this.points + LINK)), multiply(step.steps, step.orientation)),
        ...a.parts,
        combine(a.exponent, b.exponent),
        ...b.parts,
        ...scaleSeries(step, floor(log2Radius)),
      ];
      const stepOffset = declareLocal(i32.multiply(count, i32.constant(BLA_STEP_ROWS * VECTOR_BYTES)), I32);
      for (const [index, pair] of pairs.entries()) f32x2.store(stepOffset, this.blaSteps + 8 * index, pair);
      i32.store(offset, this.points + LINK, i32.add(count, i32.constant(FIRST_BLA_STEP)));
      i32.store(ABSOLUTE, this.blaStepCounts, i32.add(count, i32.constant(1)));

      emitIf(isLess(constant(MIN_THRESHOLD_STEPS - 1), step.steps), () => {
        // log₂ of the |z| for which the ordinary step's result, about |pZᵖ⁻¹z + zᵖ|, reaches the BLA step's radius.
        const log2Derivative = multiplyAdd(subtract(power, constant(1)), log2Size, log2Power);
        const log2Offset = min(subtract(log2Radius, log2Derivative), f64x2.divide(log2Radius, power));
        const log2Norm = floor(
          min(max(multiply(log2Offset, constant(2)), constant(2 * MIN_F32_EXPONENT)), constant(0)),
        );
        const newTag = declareLocal(
          i32.or(toThresholdBits(i32.truncateLane(log2Norm)), i32.and(tag, i32.constant(EXPONENT_MASK))),
          I32,
        );
        emitIf(i32.lessThan(tag, newTag), () => i32.store(offset, this.points + TAG, newTag));
      });
    });
  }
}

/** The bits of 2^exponent in f32. */
const toThresholdBits = (exponent: Bytecode): Bytecode =>
  i32.multiply(i32.add(exponent, i32.constant(127)), i32.constant(2 ** 23));
