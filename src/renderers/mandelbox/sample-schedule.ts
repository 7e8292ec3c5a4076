import { BUCKET_SIZE, getBucketCount } from '../../materials/mandelbox/marching/buckets.ts';
import type { DispatchParams } from '../../materials/mandelbox/raymarcher.ts';
import type { Vector2 } from '../../math/matrix2.ts';
import { getSampleJitter } from '../jitter.ts';
import type { Viewport } from '../scene-renderer.ts';

/** Limits one dispatch to about the pixels of a 1920 × 1080 frame, whatever the measured throughput. */
const MAX_DISPATCH_BUCKETS = 2048;

export interface ScheduledViewport extends Viewport {
  /** Replaces the offset of each sample from the pixel centre. */
  jitter?: Vector2;
  /** Called before each dispatch, to set the view of its sample. */
  prepareSample?(sampleIndex: number): void;
}

/** Splits the samples of a tile into dispatches of whole buckets, and tracks their progress. */
export class SampleSchedule {
  private readonly bucketsPerSample: number;
  private completedBuckets = 0;
  private readonly viewport: ScheduledViewport;
  private readonly dispatchOptions: Pick<DispatchParams, 'effects' | 'output'>;
  private readonly workPerPixel: number;

  constructor(
    viewport: ScheduledViewport,
    dispatchOptions: Pick<DispatchParams, 'effects' | 'output'>,
    workPerPixel: number,
  ) {
    this.viewport = viewport;
    this.dispatchOptions = dispatchOptions;
    this.workPerPixel = workPerPixel;
    this.bucketsPerSample = getBucketCount(viewport.tile);
  }

  get progress(): number {
    return this.completedBuckets / (this.bucketsPerSample * this.viewport.samples);
  }

  get completedSamples(): number {
    return Math.floor(this.completedBuckets / this.bucketsPerSample);
  }

  get isFinished(): boolean {
    return this.progress >= 1;
  }

  /** The work of one sample of every pixel. */
  get workPerSample(): number {
    return this.bucketsPerSample * BUCKET_SIZE ** 2 * this.workPerPixel;
  }

  /** Returns a schedule that continues this one to `samples`, unless this one has already begun more. */
  withSampleCount(samples: number): SampleSchedule | undefined {
    if (this.completedBuckets > samples * this.bucketsPerSample) return undefined;
    const schedule = new SampleSchedule({ ...this.viewport, samples }, this.dispatchOptions, this.workPerPixel);
    schedule.completedBuckets = this.completedBuckets;
    return schedule;
  }

  /** Calls `dispatch` for the next buckets within `budget`, and for at least one. Returns their work. */
  advance(budget: number, dispatch: (params: DispatchParams) => void): number {
    const workPerBucket = this.workPerSample / this.bucketsPerSample;
    const { frame, tile, samples } = this.viewport;
    const maxBuckets = Math.max(1, Math.round(budget / workPerBucket));
    const [start, end] = [
      this.completedBuckets,
      Math.min(this.completedBuckets + maxBuckets, this.bucketsPerSample * samples),
    ];
    while (this.completedBuckets < end) {
      const [sample, firstBucket] = [this.completedSamples, this.completedBuckets % this.bucketsPerSample];
      const bucketCount = Math.min(
        end - this.completedBuckets,
        this.bucketsPerSample - firstBucket,
        MAX_DISPATCH_BUCKETS,
      );
      this.viewport.prepareSample?.(sample);
      dispatch({
        ...this.dispatchOptions,
        frame,
        tile,
        firstBucket,
        bucketCount,
        sample,
        jitter: this.viewport.jitter ?? getSampleJitter(sample),
      });
      this.completedBuckets += bucketCount;
    }
    return (end - start) * workPerBucket;
  }
}
