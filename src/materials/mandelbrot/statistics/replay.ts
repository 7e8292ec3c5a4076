// A statistic needs the last points before escape, and which those are is known only at escape. A pixel therefore
// iterates at full speed and keeps checkpoints. Once it escapes, it repeats the iterations from a checkpoint.
import { Break, If, int, uint, uvec4, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import { bitsToVec2, vec2ToBits } from '../../tsl/bits.ts';
import { maxInt, minInt } from '../../tsl/integer-math.ts';
import { repeatNamed, repeatWhile } from '../../tsl/loops.ts';
import { assignFloatExp, rescaleToExponent } from '../floatexp.ts';
import { unpackReferencePoint, type IterationContext } from '../iterate/context.ts';
import { iteratePerturbed } from '../iterate/f32-steps.ts';
import { stepFloatExp } from '../iterate/floatexp-step.ts';
import { PixelStatus } from '../result.ts';
import { NO_STATISTIC } from '../statistic-buffer.ts';
import type { AccumulatedOrbit, Accumulator } from './accumulator.ts';

/**
 * A BLA step within the window contributes the reference's points in place of the pixel's. The offset must be this many
 * bits below the step's radius, so that they differ by about 2⁻¹⁵.
 */
const BLA_MARGIN_BITS = 10;

/** Bounds the time of a round. */
const MAX_POINTS_PER_BLA_STEP = 128;

/** A chaotic orbit is not reproduced exactly. Its replay ends this many iterations after the original's escape. */
const MAX_EXTRA_ITERATIONS = 64;

/** The `REPLAY_ROWS` of one pixel, and the shader code that updates them. */
export class Replay {
  /** Before escape: two checkpoints, and their counts. After it: the statistic's state, the result and a flag. */
  readonly rows = [uvec4(0).toVar(), uvec4(0).toVar(), uvec4(0).toVar()] as const;
  private readonly accumulator: Accumulator;
  private readonly values: GpuBuffer<'vec4'>;

  /** Must be called inside the iterate kernel. */
  constructor(accumulator: Accumulator, values: GpuBuffer<'vec4'>) {
    this.accumulator = accumulator;
    this.values = values;
  }

  get isActive(): Node<'bool'> {
    return this.rows[2].z.notEqual(0);
  }

  /** The packed result that `begin` was given. */
  get result(): Node<'uvec4'> {
    return this.rows[1];
  }

  /** Sets both checkpoints to the state of a new pixel. */
  reset(context: IterationContext): void {
    this.saveCheckpoint(context);
    this.saveCheckpoint(context);
  }

  /** Keeps the older checkpoint at least a window behind the pixel. */
  updateCheckpoints(context: IterationContext): void {
    const isDue = context.pixel.count.sub(this.rows[2].y).greaterThanEqual(this.accumulator.windowLength);
    If(isDue, () => this.saveCheckpoint(context));
  }

  /** Returns an escaped pixel to its older checkpoint. */
  begin({ pixel }: IterationContext, result: Node<'uvec4'>): void {
    const [older, newer, counts] = this.rows;
    newer.assign(result);
    assignFloatExp(pixel.z, { parts: [bitsToVec2(older.xy)], exponent: older.z.toInt() });
    pixel.referenceIndex.assign(older.w);
    pixel.count.assign(counts.x);
    older.assign(uvec4(0));
    counts.assign(uvec4(uint(0), uint(0), uint(1), uint(0)));
  }

  /** Iterates for up to `allowedRounds`. At the end, it writes the statistic and sets the status to escaped. */
  iterate(original: IterationContext, allowedRounds: Node<'uint'>, rounds: Node<'uint'>): void {
    const { accumulator, result, rows } = this;
    const { variant, reference, deltaC, pixel } = original;
    const c = deltaC
      ? reference.constant.add(rescaleToExponent(deltaC.offset, int(0))[0]!).toVar()
      : reference.constant;
    const state = vec4(bitsToVec2(rows[0].xy), bitsToVec2(rows[0].zw)).toVar();
    const orbit = { variant, c, state };
    const firstCount = maxInt(result.x, accumulator.windowLength).sub(accumulator.windowLength).add(1).toVar();
    const context = this.createContext(original, orbit, firstCount);
    const hasEscaped = (): Node<'bool'> => context.status.equal(PixelStatus.escaped);
    const endRounds = rounds.add(allowedRounds).toVar();
    // Stage 0 ends just before the window, so that a warp's threads then add their points at the same time.
    const stopCount = maxInt<Node<'uint'>>(firstCount, uint(variant.runSteps)).sub(variant.runSteps).toVar();
    repeatNamed('stageIndex', 2, () => {
      repeatWhile(rounds.lessThan(endRounds), () => {
        If(
          pixel.count.greaterThanEqual(stopCount).or(hasEscaped()).or(reference.isWaiting(pixel.referenceIndex)),
          () => void Break(),
        );
        const end = pixel.count.add(variant.runSteps).toVar();
        If(pixel.z.exponent.equal(0), () => iteratePerturbed(context));
        If(pixel.count.lessThan(end), () => stepFloatExp(context));
        rounds.addAssign(1);
      });
      stopCount.assign(result.x.add(MAX_EXTRA_ITERATIONS));
    });
    rows[0].assign(uvec4(vec2ToBits(state.xy), vec2ToBits(state.zw)));
    If(hasEscaped().or(pixel.count.greaterThanEqual(stopCount)), () => {
      original.status.assign(PixelStatus.escaped);
      const value = accumulator.getValue(orbit);
      If(
        hasEscaped(),
        () => void value.assign(accumulator.finish(orbit, pixel.z.parts[0]!, pixel.count, reference.escapeRadius)),
      );
      this.values.node.element(pixel.index).assign(value);
    });
  }

  /** For a pixel that has not escaped. */
  clearValue({ pixel }: IterationContext): void {
    this.values.node.element(pixel.index).assign(vec4(NO_STATISTIC));
  }

  private saveCheckpoint({ pixel: { z, referenceIndex, count } }: IterationContext): void {
    const [older, newer, counts] = this.rows;
    older.assign(newer);
    newer.assign(uvec4(vec2ToBits(z.parts[0]!), z.exponent.toUint(), referenceIndex));
    counts.assign(uvec4(counts.y, count, uint(0), uint(0)));
  }

  /** The context has no derivatives, and adds each point from `firstCount` on to `orbit`. */
  private createContext(
    { variant, reference, pixel, deltaC }: IterationContext,
    orbit: AccumulatedOrbit,
    firstCount: Node<'uint'>,
  ): IterationContext {
    const { accumulator } = this;
    const { count, referenceIndex } = pixel;
    const derivatives = { parts: [], exponent: int(0).toVar() };
    const getSkippedCount = (stepCount: Node<'uint'>): Node<'uint'> =>
      minInt(maxInt(firstCount, count).sub(count), stepCount);
    return {
      variant,
      reference,
      pixel: { ...pixel, derivatives },
      deltaC: deltaC && { ...deltaC, derivatives },
      status: uint(PixelStatus.pending).toVar(),
      acceptsBlaStep({ stepCount, log2Margin }) {
        const pointCount = stepCount.sub(getSkippedCount(stepCount));
        const canVisit = pointCount.lessThanEqual(MAX_POINTS_PER_BLA_STEP).and(log2Margin.greaterThan(BLA_MARGIN_BITS));
        // An evicted page keeps its longest BLA step, but not the points within it.
        return pointCount
          .equal(0)
          .or(reference.isPaged ? canVisit.and(reference.isWaiting(referenceIndex).not()) : canVisit);
      },
      observer: {
        visitPoint: (z) => void If(count.greaterThanEqual(firstCount), () => accumulator.addPoint(orbit, z, count)),
        visitBlaStep(stepCount) {
          const offset = getSkippedCount(stepCount).toVar();
          repeatNamed('pointIndex', MAX_POINTS_PER_BLA_STEP, () => {
            If(offset.equal(stepCount), () => void Break());
            const point = reference.getPoint(offset.mul(variant.stride).add(referenceIndex)).toVar();
            accumulator.addPoint(orbit, unpackReferencePoint(point).toVar(), count.add(offset));
            offset.addAssign(1);
          });
        },
      },
    };
  }
}
