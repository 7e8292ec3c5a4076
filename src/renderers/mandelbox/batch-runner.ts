import { waitForQueue } from '../../materials/gpu/queue.ts';
import type { ProgressCallback } from '../scene-renderer.ts';
import { WorkBudget, type WorkBudgetPolicy } from '../work-budget.ts';
import { MAX_LATENCY_MILLISECONDS, VIEWPORT_POLICY, type Queue } from './frame-budget.ts';
import type { SampleSchedule } from './sample-schedule.ts';

/**
 * A batch takes a tenth of the 2 s after which Windows resets the GPU. The trial reaches 2 s only at 20,000 times the
 * previous cost per pixel, which is about the ratio of `MAX_RAY_WORK` to the work of a ray through empty space.
 */
const OFFSCREEN_POLICY: WorkBudgetPolicy = { ...VIEWPORT_POLICY, trialMilliseconds: 0.1, maxGrowth: 8 };

/** Runs off-screen work, for exports and probes, one measured batch at a time. */
export class BatchRunner {
  readonly budget = new WorkBudget(OFFSCREEN_POLICY);
  private readonly queue: Queue;

  constructor(queue: Queue) {
    this.queue = queue;
  }

  /** `submitBatch` advances `schedule` by about `maxWork`, and returns the work that it submitted. */
  async runSchedule(
    schedule: Pick<SampleSchedule, 'isFinished' | 'progress'>,
    submitBatch: (maxWork: number) => number,
    signal?: AbortSignal,
    onProgress?: ProgressCallback,
  ): Promise<void> {
    this.budget.startWorkload();
    while (!schedule.isFinished) {
      signal?.throwIfAborted();
      const recordDuration = this.budget.startBatch(
        submitBatch(this.budget.getWork(OFFSCREEN_POLICY.maxBatchMilliseconds)),
        MAX_LATENCY_MILLISECONDS,
      );
      const submitTime = performance.now();
      await waitForQueue(this.queue);
      recordDuration(performance.now() - submitTime);
      onProgress?.(schedule.progress);
    }
  }
}
