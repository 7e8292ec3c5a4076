// Emits the stage after the orbit: packing its points, and building a binary tree of BLA steps over them. Ranges are
// split at minima of |Z|: pixels diverge from the reference there, and each BLA step follows an ordinary perturbation
// step, which is valid for any offset.
import { approximateLog2, isLess } from '../../bignum/wasm/floatexp.ts';
import { ABSOLUTE, f64x2, i32 } from '../../bignum/wasm/instructions.ts';
import {
  assign,
  declareLocal,
  emitIf,
  emitWhile,
  I32,
  ModuleBuilder,
  type Bytecode,
  type Local,
  type WasmFunction,
} from '../../bignum/wasm/module-builder.ts';
import { groupSteps, type IterationSpec } from '../../formulas/2d/iteration-spec.ts';
import { getPointLength, isInGroup, POINT } from '../orbit/kernel-layout.ts';
import { MAX_CHUNK_STEPS } from '../reference-layout.ts';
import { appendStep, BLA_STEP_BYTES, declareIdentityStep, loadStep, storeStep } from './bla-step.ts';
import { ChunkWriter } from './chunk-writer.ts';
import { lineariseStep } from './linearisation.ts';

/** A range of at most this many iterations is a leaf of the tree. So is any range at the last level. */
const LEAF_STEPS = 24;
const MAX_LEVELS = 256;

/** A shorter BLA step costs more than the floatexp iterations that it replaces. */
const MIN_STEPS = 4;

/** The byte offsets of the inputs for one orbit: an f64, then i32 values. */
export const TABLE_INPUT = { escapeRadius: 0, orbitCount: 8, orbitIndex: 12, firstPhase: 16 };

/** The module exports `writePoints(pointCount)` and `writeTable(stepCount)`, which read one orbit's `records`. */
export class TableEmitter {
  readonly builder = new ModuleBuilder();
  readonly writer: ChunkWriter;
  readonly input: number;
  readonly records: number;
  /** log₂|Z| of each point, contiguous so that the search for a split stays in the cache. */
  private readonly log2Sizes: number;
  /** The BLA step under construction at each level of the tree. */
  private readonly levels: number;
  private readonly recordBytes: number;
  private readonly spec: IterationSpec;

  constructor(spec: IterationSpec) {
    const { builder } = this;
    this.spec = spec;
    this.recordBytes = 8 * getPointLength(spec.foldCount);
    this.writer = new ChunkWriter(builder, spec.foldCount);
    this.input = builder.allocate(24);
    this.records = builder.allocate(MAX_CHUNK_STEPS * this.recordBytes);
    this.log2Sizes = builder.allocate(MAX_CHUNK_STEPS * 8);
    this.levels = builder.allocate((MAX_LEVELS + 1) * BLA_STEP_BYTES);
    builder.defineFunction('writePoints', (pointCount) =>
      this.emitRecordLoop(i32.constant(0), pointCount, (index, record) => {
        this.writer.writePoint(declareLocal(this.getPointIndex(index), I32), record);
        f64x2.storeLane(
          i32.multiply(index, i32.constant(8)),
          this.log2Sizes,
          f64x2.loadSplat(record, 8 * POINT.log2Size),
        );
      }),
    );
    builder.defineFunction('writeTable', (stepCount) =>
      this.mergeRange(i32.constant(0), stepCount, i32.constant(this.levels)),
    );
  }

  /** Writes the tree over the iterations from `start` to `end`, and leaves its root at the address `level`. */
  private get mergeRange(): WasmFunction {
    return this.builder.defineFunction('mergeRange', (start, end, level) => {
      const isLeaf = i32.or(
        i32.lessThan(i32.subtract(end, start), i32.constant(LEAF_STEPS + 1)),
        i32.equal(level, i32.constant(this.levels + MAX_LEVELS * BLA_STEP_BYTES)),
      );
      emitIf(
        isLeaf,
        () => {
          storeStep(level, declareIdentityStep());
          this.appendIterations(i32.add(start, i32.constant(1)), end, level);
        },
        () => {
          const split = this.findSplitIndex(start, end);
          const nextLevel = declareLocal(i32.add(level, i32.constant(BLA_STEP_BYTES)), I32);
          this.mergeRange(start, split, level);
          this.appendIterations(split, i32.add(split, i32.constant(1)), level);
          this.mergeRange(split, end, nextLevel);
          const step = loadStep(level);
          appendStep(step, loadStep(nextLevel), this.spec.isHolomorphic);
          storeStep(level, step);
        },
      );
      emitIf(i32.lessThan(i32.add(start, i32.constant(MIN_STEPS)), end), () => {
        const table = this.builder.defineData('powers', () =>
          this.spec.steps.flatMap(({ power }) => [power, Math.log2(power)]),
        );
        const offset = declareLocal(i32.multiply(this.getPhase(start), i32.constant(16)), I32);
        const [power, log2Power] = [declareLocal(f64x2.loadSplat(offset, table)), f64x2.loadSplat(offset, table + 8)];
        this.writer.writeBlaStep(
          this.getPointIndex(start),
          loadStep(level),
          power,
          log2Power,
          this.loadLog2Size(start),
        );
      });
    });
  }

  /** Appends the single iterations from `start` to `end` to the step at the address `level`. */
  private get appendIterations(): WasmFunction {
    const { steps, isHolomorphic } = this.spec;
    return this.builder.defineFunction('appendIterations', (start, end, level) => {
      const blaStep = loadStep(level);
      const escapeRadius = declareLocal(f64x2.loadSplat(ABSOLUTE, this.input + TABLE_INPUT.escapeRadius));
      this.emitRecordLoop(start, end, (index, record) => {
        const phase = declareLocal(this.getPhase(index), I32);
        for (const group of groupSteps(steps))
          emitIf(isInGroup(phase, group), () =>
            appendStep(blaStep, lineariseStep(group.step, record, escapeRadius), isHolomorphic),
          );
      });
      storeStep(level, blaStep);
    });
  }

  /** The index of the minimum |Z|, weighted towards the middle of the range to keep the tree shallow. */
  private findSplitIndex(start: Local, end: Local): Local {
    const [low, high] = [declareLocal(start, I32), declareLocal(end, I32)];
    const [distance, bestScore] = [declareLocal(f64x2.constant(0)), declareLocal(f64x2.constant(Infinity))];
    const bestIndex = declareLocal(start, I32);
    emitWhile(i32.lessThan(i32.add(low, i32.constant(1)), high), () => {
      i32.increment(low, 1);
      i32.increment(high, -1);
      assign(distance, f64x2.add(distance, f64x2.constant(1)));
      const log2Distance = declareLocal(approximateLog2(distance));
      for (const index of [low, high]) {
        const score = declareLocal(f64x2.subtract(this.loadLog2Size(index), log2Distance));
        emitIf(isLess(score, bestScore), () => {
          assign(bestScore, score);
          assign(bestIndex, index);
        });
      }
    });
    return bestIndex;
  }

  private emitRecordLoop(start: Bytecode, end: Local, emitBody: (index: Local, record: Local) => void): void {
    const index = declareLocal(start, I32);
    emitWhile(i32.lessThan(index, end), () => {
      emitBody(
        index,
        declareLocal(i32.add(i32.constant(this.records), i32.multiply(index, i32.constant(this.recordBytes))), I32),
      );
      i32.increment(index, 1);
    });
  }

  private loadLog2Size(index: Local): Bytecode {
    return f64x2.loadSplat(i32.multiply(index, i32.constant(8)), this.log2Sizes);
  }

  private getPointIndex(index: Local): Bytecode {
    return i32.add(i32.multiply(index, this.loadInput('orbitCount')), this.loadInput('orbitIndex'));
  }

  private getPhase(index: Local): Bytecode {
    return i32.remainder(i32.add(index, this.loadInput('firstPhase')), i32.constant(this.spec.steps.length));
  }

  private loadInput(name: keyof typeof TABLE_INPUT): Bytecode {
    return i32.load(ABSOLUTE, this.input + TABLE_INPUT[name]);
  }
}
