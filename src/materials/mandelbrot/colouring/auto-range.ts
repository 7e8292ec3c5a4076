import { exp, float, If, localId, log, Loop, uint, uvec4, vec2 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { createKernel } from '../../gpu/kernel.ts';
import { PROBE, PROBE_COUNT } from '../../../perturbation/probe.ts';
import { PixelStatus, unpackResult, type IterationResult } from '../result.ts';
import { bitsToVec2, vec2ToBits } from '../../tsl/bits.ts';
import { minInt } from '../../tsl/integer-math.ts';
import { createWorkgroupReduce, type Reduce } from '../../tsl/workgroup-array.ts';

const THREAD_COUNT = PROBE.width;
const NO_COUNT = 2 ** 31 - 1;
const MIN_WEIGHT = 0.01;
const FIT_ITERATIONS = 3;

/** The distribution of a view's smooth iteration counts. */
export interface CountRange {
  /** The soft minimum of the smooth counts is `count + fraction`. */
  count: Node<'uint'>;
  fraction: Node<'float'>;
  /** The geometric mean of the counts above the soft minimum. */
  spread: Node<'float'>;
}

export interface AutoRange {
  pass: ComputeNode;
  getRange(): CountRange;
  dispose(): void;
}

/** Returns `count − base`, subtracted as integers so that it is exact for counts beyond f32 precision. */
export const subtractCounts = (count: Node<'uint'>, base: Node<'uint'>): Node<'float'> =>
  count.toInt().sub(base.toInt()).toFloat();

/** Low near the set, where a probe point's result varies chaotically between the frames of a zoom. */
export const computeProbeWeight = ({ distance }: IterationResult, frameHeight: Node<'float'>): Node<'float'> =>
  distance
    .div(distance.add(frameHeight.div(2 * PROBE.height)))
    .pow2()
    .add(MIN_WEIGHT);

/** Distributes the probe's results over the threads of a pass. */
export interface ProbeReader {
  /** Visits this thread's part of the probe. */
  forEach(visit: (result: IterationResult) => void): void;
  reduce: Reduce;
}

/**
 * Reduces the probe to a `CountRange` that is stable during a zoom. The minimum count is discontinuous under camera
 * motion, so it only initialises a few iterations of a soft minimum and a geometric mean above it.
 */
export function computeCountRange(
  { forEach, reduce }: ProbeReader,
  frameHeight: Node<'float'>,
): { packedRange: Node<'uvec4'>; pending: Node<'float'> } {
  const minCount = uint(NO_COUNT).toVar();
  const pending = float(0).toVar();
  forEach(({ status, count }) => {
    If(status.equal(PixelStatus.escaped).and(count.lessThan(minCount)), () => void minCount.assign(count));
    If(status.equal(PixelStatus.pending), () => void pending.addAssign(1));
  });
  reduce('uint', minCount, minInt);
  reduce('float', pending, (a, b) => a.add(b));

  const fraction = float(1).toVar();
  forEach((result) => {
    If(result.status.equal(PixelStatus.escaped).and(result.count.equal(minCount)), () => {
      fraction.assign(fraction.min(result.fraction));
    });
  });
  reduce('float', fraction, (a, b) => a.min(b));

  /** `relativeCount` is a smooth count minus the minimum smooth count. */
  function computeWeightedMean(value: (relativeCount: Node<'float'>) => Node<'float'>): Node<'float'> {
    const sums = vec2(1e-20).toVar();
    forEach((result) => {
      If(result.status.equal(PixelStatus.escaped), () => {
        const relativeCount = subtractCounts(result.count, minCount).add(result.fraction).sub(fraction);
        sums.addAssign(vec2(value(relativeCount), 1).mul(computeProbeWeight(result, frameHeight)));
      });
    });
    reduce('vec2', sums, (a, b) => a.add(b));
    return sums.x.div(sums.y);
  }

  const [softMinimum, softness] = [float(0).toVar(), float(0).toVar()];
  const spread = float(1).toVar();
  const fitSpread = (): void =>
    void spread.assign(
      exp(computeWeightedMean((relativeCount) => log(vec2(relativeCount.sub(softMinimum), softness).length().add(1)))),
    );
  fitSpread();
  Loop(FIT_ITERATIONS, () => {
    softness.assign(spread.div(2));
    softMinimum.assign(
      log(computeWeightedMean((relativeCount) => exp(relativeCount.div(softness).negate())))
        .add(1)
        .mul(softness)
        .negate(),
    );
    fitSpread();
  });

  const floats = vec2ToBits(vec2(fraction.add(softMinimum), spread));
  return { packedRange: uvec4(minCount.mod(NO_COUNT), floats, 0), pending };
}

export function unpackRange(words: Node<'uvec4'>): CountRange {
  const floats = bitsToVec2(words.yz);
  return { count: words.x, fraction: floats.x, spread: floats.y };
}

/** Creates a pass of one workgroup, one probe column per thread, that writes the probe's `CountRange`. */
export function createAutoRange(
  gpuRenderer: WebGPURenderer,
  probe: GpuBuffer<'uvec4'>,
  frameHeight: Node<'float'>,
): AutoRange {
  const rangeBuffer = new GpuBuffer(gpuRenderer, 'uvec4');
  rangeBuffer.write(new Uint32Array(Float32Array.of(0, 0, 1, 0).buffer));

  const pass = createKernel('autoRange', [THREAD_COUNT], () => {
    const columnReader: ProbeReader = {
      forEach: (visit) => forEachInColumn(probe, visit),
      reduce: createWorkgroupReduce(THREAD_COUNT),
    };
    const { packedRange, pending } = computeCountRange(columnReader, frameHeight);
    // The previous range is kept until half of the probe is complete.
    If(localId.x.equal(0).and(pending.lessThan(PROBE_COUNT / 2)), () => {
      rangeBuffer.node.element(0).assign(packedRange);
    });
  });
  pass.dispatchSize = [1, 1, 1];

  return {
    pass,
    getRange: () => unpackRange(rangeBuffer.readOnly.element(0).toVar()),
    dispose() {
      pass.dispose();
      rangeBuffer.dispose();
    },
  };
}

function forEachInColumn(probe: GpuBuffer<'uvec4'>, visit: (result: IterationResult) => void): void {
  Loop(PROBE.height, ({ i: row }) => {
    visit(unpackResult(probe.readOnly.element(row.toUint().mul(THREAD_COUNT).add(localId.x)).toVar()));
  });
}
