import { WorkBudget, type WorkBudgetPolicy } from '../work-budget.ts';

/** Half a display frame leaves time for colouring and the UI. An export only has to stay cancellable. */
const BATCH_MILLISECONDS = { interactive: 8, export: 40 };

export type RenderMode = keyof typeof BATCH_MILLISECONDS;

/**
 * Work is in rounds of the iterate kernel, summed over pixels. The initial rate is a software adapter's. A round's cost
 * hardly depends on the view, so growth is unlimited and a hardware GPU reaches its rate within a few batches.
 */
const PERTURBATION_POLICY: WorkBudgetPolicy = {
  initialRate: 2 ** 10,
  minRate: 2 ** 7,
  maxRate: 2 ** 25,
  trialMilliseconds: Infinity,
  maxGrowth: Infinity,
  maxBatchMilliseconds: Infinity,
};

const MAX_BATCH_WORK = 2 ** 31;

/** A batch lowers the rate once it takes this multiple of its target duration. */
const OVERRUN_FACTOR = 1.5;

/** The longest read-back latency of any browser. */
const MAX_READBACK_MILLISECONDS = 100;

/** The perturbation engine's `WorkBudget`, with a target duration for each `RenderMode`. */
export class BatchBudget {
  private readonly budget = new WorkBudget(PERTURBATION_POLICY);
  private minBatchMilliseconds?: number;

  /** Returns the rounds that the next batch may run, summed over its pixels. */
  getWork(mode: RenderMode): number {
    return Math.min(MAX_BATCH_WORK, this.budget.getWork(this.getTargetMilliseconds(mode)));
  }

  /** Records a batch that had enough pixels to use its budget, ran `work` rounds and was read back after `milliseconds`. */
  recordBatch(mode: RenderMode, work: number, milliseconds: number): void {
    const targetMilliseconds = this.getTargetMilliseconds(mode);
    const toleranceMilliseconds = OVERRUN_FACTOR * targetMilliseconds;
    // `work` is a sampled count and can be zero, so an overrun is attributed to the whole budget.
    const chargedWork =
      milliseconds > toleranceMilliseconds ? this.budget.getWork(targetMilliseconds) : Math.max(1, work);
    this.budget.recordBatch(chargedWork, milliseconds, toleranceMilliseconds);
    this.minBatchMilliseconds = Math.min(this.minBatchMilliseconds ?? Infinity, milliseconds);
  }

  /** At least twice the read-back latency, so that the GPU is busy for half of the time. */
  private getTargetMilliseconds(mode: RenderMode): number {
    return Math.max(BATCH_MILLISECONDS[mode], 2 * Math.min(this.minBatchMilliseconds ?? 0, MAX_READBACK_MILLISECONDS));
  }
}
