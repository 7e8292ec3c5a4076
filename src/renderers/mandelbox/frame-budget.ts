import { waitForQueue } from '../../materials/gpu/queue.ts';
import { WorkBudget, type WorkBudgetPolicy } from '../work-budget.ts';

export type Queue = Parameters<typeof waitForQueue>[0];

/** A frame is late once it has taken this many display periods. */
const LATE_FRAME_PERIODS = 1.4;
const LATE_FRAME_RATE_FACTOR = 0.75;
/** The rest of a period is left to the browser. */
const PERIOD_FRACTION = 0.75;

/** Exceeds every browser's latency in reporting completed work, so a longer wait is GPU time. */
export const MAX_LATENCY_MILLISECONDS = 150;
/** Firefox polls for completed work at this interval, and the GPU must not become idle in between. */
const MAX_QUEUED_MILLISECONDS = 100;

/** The unit of work is one pixel with headlight shading. The initial rate is about that of a software adapter. */
export const VIEWPORT_POLICY: WorkBudgetPolicy = {
  initialRate: 200,
  minRate: 0,
  maxRate: 2 ** 24,
  trialMilliseconds: 1,
  maxGrowth: 4,
  maxBatchMilliseconds: 200,
};

/**
 * The `WorkBudget` of interactive 3D rendering. A short duration proves a high rate, but a long one may be the
 * browser's latency, so the rate decreases only after a late frame or a duration above `MAX_LATENCY_MILLISECONDS`.
 */
export class FrameBudget {
  readonly budget = new WorkBudget(VIEWPORT_POLICY);
  private lastMeasuredRate = VIEWPORT_POLICY.initialRate;
  private relativeCost = 1;
  private readonly pending = new Set<{ work: number; submitTime: number }>();
  private period = 1000 / 60;
  private meanInterval = this.period;
  private lastFrameTime = -Infinity;
  private readonly queue: Queue;

  constructor(queue: Queue) {
    this.queue = queue;
  }

  get isIdle(): boolean {
    return this.pending.size === 0;
  }

  /** Whether more submissions would only add input latency. */
  get isBacklogged(): boolean {
    const submissions = [...this.pending];
    const work = submissions.reduce((sum, submission) => sum + submission.work, 0);
    const age = performance.now() - (submissions[0]?.submitTime ?? Infinity);
    return work > this.budget.rate * MAX_QUEUED_MILLISECONDS || age > MAX_LATENCY_MILLISECONDS;
  }

  get frameMilliseconds(): number {
    return this.period * PERIOD_FRACTION;
  }

  getBudget(milliseconds: number): number {
    return this.budget.getWork(milliseconds);
  }

  /** Resets the estimate for a new shader, whose throughput is unknown. */
  restart(): void {
    this.budget.limitRate(VIEWPORT_POLICY.initialRate);
    this.budget.startWorkload();
    this.relativeCost = 1;
  }

  /**
   * Scales the rate down when `relativeCost` (1 for the default preset) more than doubles. Only measurement raises it.
   */
  adjustForCost(relativeCost: number): void {
    if (relativeCost > 2 * this.relativeCost)
      this.budget.limitRate((this.budget.rate * this.relativeCost) / relativeCost);
    else if (relativeCost > this.relativeCost) return;
    this.relativeCost = relativeCost;
  }

  /** Call at the start of each display frame. */
  recordFrame(): void {
    const now = performance.now();
    const interval = now - this.lastFrameTime;
    this.lastFrameTime = now;
    if (interval > MAX_LATENCY_MILLISECONDS) return;
    this.meanInterval += (interval - this.meanInterval) / 16;
    this.period = Math.max(4, Math.min(this.period, this.meanInterval));
    if (interval > LATE_FRAME_PERIODS * this.period && !this.isIdle) {
      this.budget.limitRate(Math.max(this.lastMeasuredRate, this.budget.rate * LATE_FRAME_RATE_FACTOR));
    }
  }

  /** Call after submitting `work`. Resolves to the milliseconds until its completion. */
  async trackSubmission(work: number): Promise<number> {
    const submission = { work, submitTime: performance.now() };
    const recordDuration = this.budget.startBatch(work, MAX_LATENCY_MILLISECONDS);
    this.pending.add(submission);
    // Includes the canvas's draw call, which is submitted later in the same task.
    await Promise.resolve();
    await waitForQueue(this.queue);
    this.pending.delete(submission);
    const elapsed = Math.max(0.01, performance.now() - submission.submitTime);
    this.lastMeasuredRate = work / elapsed;
    recordDuration(elapsed);
    return elapsed;
  }
}
