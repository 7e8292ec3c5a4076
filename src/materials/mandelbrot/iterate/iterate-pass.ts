import { bool, Break, globalId, If, uint } from 'three/tsl';
import type { ComputeNode, Node } from 'three/webgpu';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import { createKernel } from '../../gpu/kernel.ts';
import { repeatNamed } from '../../tsl/loops.ts';
import type { SampleGrid } from '../sample-grid.ts';
import { PixelStatus, packEscape, packInterior, packOutOfIterations } from '../result.ts';
import { multiplyComplex, type Complex } from '../floatexp.ts';
import { getLastLog2Power } from '../phases.ts';
import type { Replay } from '../statistics/replay.ts';
import { stepFloatExp } from './floatexp-step.ts';
import type { IterationContext } from './context.ts';
import { measurePeriod } from './period.ts';
import { PIXEL_ROWS, declarePixel, packPixel, computeDeltaC, startJuliaPixel, unpackPixel } from './pixel-state.ts';
import { INVALID_INDEX, WORK_SAMPLING, type WorkQueue, type DispatchPlan } from './work-queue.ts';
import type { ReferenceBuffers } from './reference-buffers.ts';
import { canIterateDirect, iterateDirect, iteratePerturbed } from './f32-steps.ts';
import type { KernelVariant } from './variant.ts';

export const ITERATE_WORKGROUP = 64;

/**
 * The `log2Derivative` of an interior pixel that stays active until the reference is long enough to measure its period.
 */
const KNOWN_INTERIOR = -(2 ** 100);

/** A replay gets this multiple of the rounds of a dispatch, so that one dispatch usually completes it. */
const REPLAY_ROUND_FACTOR = 2;

/** In a dispatch of more rounds, a replay costs less than a further dispatch, even with most threads idle. */
const MAX_DEFERRING_ROUNDS = 64;

export interface IterateBindings {
  reference: ReferenceBuffers;
  workQueue: WorkQueue;
  grid: SampleGrid;
  results: GpuBuffer<'uvec4'>;
  /** Called inside the kernel of a variant that has an orbit statistic. */
  createReplay(): Replay;
}

/**
 * One thread resumes an active pixel or dequeues a new one, and iterates it for the dispatch plan's number of rounds.
 * It then writes the pixel's result, or stores its state for the next dispatch.
 */
export function createIteratePass(bindings: IterateBindings, variant: KernelVariant): ComputeNode {
  const { reference, workQueue, grid } = bindings;
  return createKernel('iterate', [ITERATE_WORKGROUP], () => {
    const plan = workQueue.getDispatchPlan();
    const thread = globalId.x;
    const activeCount = plan.front.add(plan.back).toVar();
    const pixel = declarePixel(variant);
    const replay = variant.statisticKind && bindings.createReplay();
    If(thread.lessThan(activeCount), () => {
      const slot = workQueue.getSlotIndex(thread, plan.front);
      const rows = workQueue.getSlotRows(plan.pingPongIndex, slot, PIXEL_ROWS + (replay?.rows.length ?? 0));
      unpackPixel(pixel, rows);
      replay?.rows.forEach((row, index) => row.assign(rows[PIXEL_ROWS + index]!));
    })
      .ElseIf(thread.lessThan(activeCount.add(plan.newCount)), () => {
        pixel.index.assign(workQueue.queue.readOnly.element(thread.sub(activeCount).add(plan.firstNewIndex)));
      })
      .Else(() => void pixel.index.assign(INVALID_INDEX));

    If(pixel.index.notEqual(INVALID_INDEX), () => {
      const deltaC = computeDeltaC(grid.getScreenPosition(pixel.index), reference, variant);
      if (variant.isJulia) If(thread.greaterThanEqual(activeCount), () => startJuliaPixel(pixel, deltaC, variant));
      const status = pixel.log2Derivative
        .equal(KNOWN_INTERIOR)
        .select(uint(PixelStatus.interior), uint(PixelStatus.pending))
        .toVar();
      const context = { variant, reference, pixel, status, deltaC: variant.isJulia ? undefined : deltaC };
      if (replay) If(thread.greaterThanEqual(activeCount), () => replay.reset(context));
      const rounds = replay ? iterateWithReplay(context, plan.rounds, replay) : iteratePixel(context, plan.rounds);
      If(thread.mod(WORK_SAMPLING).equal(0), () => void workQueue.add('work', rounds));
      storePixel(context, bindings, plan, replay);
    });
  });
}

const isWaiting = ({ pixel, reference }: IterationContext): Node<'bool'> => reference.isWaiting(pixel.referenceIndex);

/**
 * A round is one run of the cheapest valid step: direct, else perturbed. A floatexp step follows only if the run stops
 * early. Returns the number of rounds executed.
 */
function iteratePixel(context: IterationContext, allowedRounds: Node<'uint'>, replay?: Replay): Node<'uint'> {
  const { variant, reference, pixel, status } = context;
  const isPending = (): Node<'bool'> => status.equal(PixelStatus.pending);
  const rounds = uint(0).toVar();
  repeatNamed('roundIndex', allowedRounds, () => {
    If(isPending().not().or(pixel.count.greaterThan(reference.limit)).or(isWaiting(context)), () => void Break());
    replay?.updateCheckpoints(context);
    const isRunIncomplete = bool(true).toVar();
    const tryRun = (isPossible: Node<'bool'>, run: (context: IterationContext) => void): void => {
      If(isRunIncomplete.and(isPossible), () => {
        const end = pixel.count.add(variant.runSteps).toVar();
        run(context);
        isRunIncomplete.assign(pixel.count.lessThan(end).and(isPending()));
      });
    };
    tryRun(canIterateDirect(context), iterateDirect);
    tryRun(pixel.z.exponent.equal(0), iteratePerturbed);
    If(isRunIncomplete, () => stepFloatExp(context));
    rounds.addAssign(1);
  });
  return rounds;
}

/**
 * The status stays pending until the replay ends. Few of a warp's threads escape in one short dispatch, so their replay
 * is deferred to the next, in which the pool has made them adjacent.
 */
function iterateWithReplay(context: IterationContext, allowedRounds: Node<'uint'>, replay: Replay): Node<'uint'> {
  const { reference, pixel, status } = context;
  const wasActive = replay.isActive.toVar();
  const rounds = iteratePixel(context, wasActive.select(uint(0), allowedRounds).toVar(), replay);
  If(status.equal(PixelStatus.escaped).and(pixel.count.lessThanEqual(reference.limit)), () => {
    replay.begin(context, packEscapedPixel(context));
    status.assign(PixelStatus.pending);
  });
  If(wasActive.or(replay.isActive.and(allowedRounds.greaterThan(MAX_DEFERRING_ROUNDS))), () =>
    replay.iterate(context, allowedRounds.mul(REPLAY_ROUND_FACTOR).toVar(), rounds),
  );
  return rounds;
}

function storePixel(
  context: IterationContext,
  { workQueue, results }: IterateBindings,
  plan: DispatchPlan,
  replay?: Replay,
): void {
  const { reference, pixel, status } = context;
  const result = results.node.element(pixel.index);
  const mustWait = isWaiting(context).toVar();
  const isUnfinished = bool(false).toVar();
  // Runs and BLA steps can overshoot the iteration limit. An outcome beyond the limit is discarded.
  const count = replay ? replay.isActive.select(replay.result.x, pixel.count).toVar() : pixel.count;
  If(count.greaterThan(reference.limit), () => {
    result.assign(packOutOfIterations(reference.limit));
    replay?.clearValue(context);
  })
    .ElseIf(status.equal(PixelStatus.escaped), () => void result.assign(replay?.result ?? packEscapedPixel(context)))
    .ElseIf(status.equal(PixelStatus.interior), () => {
      const period = measurePeriod(context);
      mustWait.assign(period.mustWait);
      isUnfinished.assign(mustWait);
      If(mustWait.not(), () => void result.assign(packInterior(period.length, pixel.count)));
      replay?.clearValue(context);
      pixel.log2Derivative.assign(KNOWN_INTERIOR);
    })
    .Else(() => void isUnfinished.assign(true));

  If(isUnfinished, () => {
    const rows = [...packPixel(pixel), ...(replay?.rows ?? [])];
    // Each branch has its own store, because three drops assignments to a variable that is only used as a store's
    // index.
    const storeInSlot = (slot: Node<'uint'>): void =>
      workQueue
        .getSlotRows(plan.pingPongIndex.bitXor(1), slot, rows.length)
        .forEach((row, index) => row.assign(rows[index]!));
    const isDirect = canIterateDirect(context);
    If(replay ? isDirect.and(replay.isActive.not()) : isDirect, () =>
      storeInSlot(workQueue.getBackSlot(workQueue.add('back'))),
    ).Else(() => storeInSlot(workQueue.add('front')));
    If(mustWait, () => void workQueue.add('waiting'));
  });
}

function packEscapedPixel({ variant, reference, pixel }: IterationContext): Node<'uvec4'> {
  const [right, up = multiplyComplex(right, reference.upOverRight)] = pixel.derivatives.parts as [Complex, Complex?];
  return packEscape({
    count: pixel.count,
    z: pixel.z,
    derivatives: { parts: [right, up], exponent: pixel.derivatives.exponent },
    log2Power: getLastLog2Power(variant.groups, pixel.count),
    escapeRadius: reference.escapeRadius,
  });
}
