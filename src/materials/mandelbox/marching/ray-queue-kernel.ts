// Marches rays of unequal length without idle lanes. Each workgroup queues its share of the rays in workgroup memory,
// and a thread whose ray has ended takes the next one, while the other lanes of its subgroup keep theirs.
import { clamp } from 'es-toolkit';
import {
  bool,
  Break,
  float,
  If,
  localId,
  numWorkgroups,
  uint,
  uniform,
  workgroupBarrier,
  workgroupId,
} from 'three/tsl';
import type { ComputeNode, Node } from 'three/webgpu';
import { createKernel } from '../../gpu/kernel.ts';
import { addAtomic, loadAtomic } from '../../tsl/integer-math.ts';
import { repeat, repeatWhile } from '../../tsl/loops.ts';
import { createWorkgroupArray, createWorkgroupCounter } from '../../tsl/workgroup-array.ts';

const WORKGROUP_SIZE = 128;
/**
 * A workgroup's rays are runs of this length from all over the dispatch, so that workgroups have similar loads. Within a
 * run, the samples have similar iteration counts.
 */
const RUN_LENGTH = 256;
const MAX_RUNS_PER_WORKGROUP = 8;
/** Enough to fill the largest GPUs. A smaller dispatch has fewer runs per workgroup. */
const MIN_WORKGROUP_COUNT = 1024;
/** Fewer steps start rays with fewer lanes. More steps leave lanes idle until the next start. */
const STEPS_PER_PHASE = 2;

/** One ray at a time, in the variables of a thread. */
export interface ResumableMarch {
  maxSteps: Node<'float'>;
  start(rayIndex: Node<'uint'>): void;
  /** Takes one step, and returns whether the ray has ended. */
  advance(): Node<'bool'>;
  finish(rayIndex: Node<'uint'>): void;
}

/** `layer` distinguishes the rays that have the same index, such as those to different lights. */
export interface QueuedRays {
  isPending(rayIndex: Node<'uint'>, layer: Node<'uint'>): Node<'bool'>;
  declareMarch(layer: Node<'uint'>): ResumableMarch;
}

export class RayQueueKernel {
  private readonly kernel: ComputeNode;
  private readonly rayCount = uniform(0, 'uint');
  private readonly raysPerThread = uniform(0);
  /** A constant would let the driver unroll the loop, and inline the formulas once per step. */
  private readonly stepsPerPhase = uniform(STEPS_PER_PHASE);

  constructor(name: string, rays: QueuedRays) {
    this.kernel = createKernel(name, [WORKGROUP_SIZE], () => {
      const queue = createWorkgroupArray('uint', RUN_LENGTH * MAX_RUNS_PER_WORKGROUP);
      const [pushCount, popCount] = [createWorkgroupCounter(), createWorkgroupCounter()];
      this.visitRays((rayIndex) => {
        If(rays.isPending(rayIndex, workgroupId.y), () => {
          queue.element(addAtomic(pushCount, 1).toVar()).assign(rayIndex);
        });
      });
      workgroupBarrier();

      const queueLength = loadAtomic(pushCount).toVar();
      const march = rays.declareMarch(workgroupId.y);
      const [rayIndex, remainingSteps, hasRay] = [uint(0).toVar(), float(0).toVar(), bool(false).toVar()];
      repeatWhile(bool(true), () => {
        If(hasRay.not(), () => {
          const queueIndex = addAtomic(popCount, 1).toVar();
          If(queueIndex.greaterThanEqual(queueLength), () => void Break());
          rayIndex.assign(queue.element(queueIndex));
          march.start(rayIndex);
          remainingSteps.assign(march.maxSteps);
          hasRay.assign(bool(true));
        });
        repeat(this.stepsPerPhase, () => {
          remainingSteps.subAssign(1);
          hasRay.assign(march.advance().not().and(remainingSteps.greaterThan(0)));
          If(hasRay.not(), () => void Break());
        });
        If(hasRay.not(), () => march.finish(rayIndex));
      });
    });
  }

  /** Sets the dispatch, and returns the pass. */
  withRayCount(rayCount: number, layerCount = 1): ComputeNode {
    const runCount = Math.ceil(rayCount / RUN_LENGTH);
    const runsPerWorkgroup = clamp(Math.round(runCount / MIN_WORKGROUP_COUNT), 1, MAX_RUNS_PER_WORKGROUP);
    this.rayCount.value = rayCount;
    this.raysPerThread.value = (runsPerWorkgroup * RUN_LENGTH) / WORKGROUP_SIZE;
    this.kernel.dispatchSize = [Math.ceil(runCount / runsPerWorkgroup), layerCount, 1];
    return this.kernel;
  }

  dispose(): void {
    this.kernel.dispose();
  }

  /** Emits `visit` for this thread's part of the workgroup's rays. */
  private visitRays(visit: (rayIndex: Node<'uint'>) => void): void {
    const localIndex = localId.x.toVar();
    repeat(this.raysPerThread, () => {
      const run = localIndex.div(RUN_LENGTH).mul(numWorkgroups.x).add(workgroupId.x);
      const rayIndex = run.mul(RUN_LENGTH).add(localIndex.mod(RUN_LENGTH)).toConst();
      If(rayIndex.lessThan(this.rayCount), () => visit(rayIndex));
      localIndex.addAssign(WORKGROUP_SIZE);
    });
  }
}
