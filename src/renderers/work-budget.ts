import { clamp } from 'es-toolkit';

/** The tuning of one caller. Work is in the caller's own unit, and rates are in that unit per millisecond. */
export interface WorkBudgetPolicy {
  /** The throughput that is assumed before the first measurement. */
  initialRate: number;
  /** The bounds of a measured rate. */
  minRate: number;
  maxRate: number;
  /** The first batch of a new workload is sized to take this long at the previous workload's rate. */
  trialMilliseconds: number;
  /** A batch holds at most this multiple of the largest batch that has been measured on the same workload. */
  maxGrowth: number;
  /** Growth stops at the work that the measurements predict to take this long. */
  maxBatchMilliseconds: number;
}

/** Reports the duration of one batch, from submission to completion. */
export type RecordDuration = (milliseconds: number) => void;

const MIN_MEASURABLE_MILLISECONDS = 0.01;

/**
 * Sizes batches of GPU work from measured durations. The cost of a unit of work can differ by a factor of thousands
 * between workloads, so `rate` only predicts, and a limit that grows from the current workload's own durations bounds
 * each batch.
 */
export class WorkBudget {
  private estimatedRate: number;
  private workLimit: number;
  private workloadIndex = 0;
  private readonly policy: WorkBudgetPolicy;

  constructor(policy: WorkBudgetPolicy) {
    this.policy = policy;
    this.estimatedRate = policy.initialRate;
    this.workLimit = policy.initialRate * policy.trialMilliseconds;
  }

  get rate(): number {
    return this.estimatedRate;
  }

  /** The work of a batch that should take `milliseconds`. */
  getWork(milliseconds: number): number {
    return Math.min(this.estimatedRate * milliseconds, this.workLimit);
  }

  /** Limits the next batch to `trialWork`, and discards the durations of batches that are still running. */
  startWorkload(trialWork: number = this.estimatedRate * this.policy.trialMilliseconds): void {
    this.workLimit = Math.min(this.workLimit, trialWork);
    this.workloadIndex++;
  }

  /** Lowers the rate to at most `maxRate`, for evidence other than a batch's duration. */
  limitRate(maxRate: number): void {
    this.estimatedRate = Math.min(this.estimatedRate, maxRate);
  }

  /** Call when a batch of `work` is submitted, and call the result when the batch is complete. */
  startBatch(work: number, toleranceMilliseconds: number): RecordDuration {
    const { workloadIndex } = this;
    return (milliseconds) => {
      if (workloadIndex === this.workloadIndex) this.recordBatch(work, milliseconds, toleranceMilliseconds);
    };
  }

  /**
   * Updates the rate and the work limit from a completed batch. A duration up to `toleranceMilliseconds` may be mostly
   * the browser's reporting latency, so it can raise them but not lower them.
   */
  recordBatch(work: number, milliseconds: number, toleranceMilliseconds = 0): void {
    const { minRate, maxRate, maxGrowth, maxBatchMilliseconds } = this.policy;
    const measuredRate = clamp(work / Math.max(milliseconds, MIN_MEASURABLE_MILLISECONDS), minRate, maxRate);
    const verifiedWork = Math.min(work * maxGrowth, measuredRate * maxBatchMilliseconds);
    const isSlow = milliseconds > toleranceMilliseconds;
    this.estimatedRate = isSlow ? measuredRate : Math.max(this.estimatedRate, measuredRate);
    this.workLimit = isSlow ? verifiedWork : Math.max(this.workLimit, verifiedWork);
  }
}
