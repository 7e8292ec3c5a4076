import type { WebGPURenderer } from 'three/webgpu';
import type { RayCounts } from '../../../materials/mandelbox/display/denoiser/features.ts';
import { MAX_FITTED_PATHS, type GuideRays } from '../../../materials/mandelbox/display/denoiser/guide-rays.ts';
import type { PathTracer } from '../../../materials/mandelbox/integrators/path-tracer.ts';
import { getBucketCount } from '../../../materials/mandelbox/marching/buckets.ts';
import { getSampleJitter } from '../../jitter.ts';
import { SampleSchedule, type ScheduledViewport } from '../sample-schedule.ts';
import { getDispatchOptions, WORK_PER_VERTEX } from './accumulation.ts';

export interface GuideRequest extends RayCounts {
  workPerPath: number;
}

const countFittedPaths = ({ pathCount }: RayCounts): number => Math.min(pathCount, MAX_FITTED_PATHS);

/** The work per pixel of a `GuideTracing`, or 0 if `request` needs none. */
export function computeGuideWork(request: GuideRequest): number {
  const rayCount = request.cameraRayCount - request.pathCount;
  return rayCount > 0 ? countFittedPaths(request) * request.workPerPath + rayCount * WORK_PER_VERTEX : 0;
}

/**
 * Casts the guide rays of a viewport's tile, in batches: first the fitted paths, and then the camera rays of the samples
 * that follow the last path. The fitted paths are traced again, because a 4K frame has no memory for their records.
 */
export class GuideTracing {
  private readonly paths: SampleSchedule;
  private readonly cameraRays: SampleSchedule;
  private readonly request: GuideRequest;
  private readonly gpuRenderer: WebGPURenderer;
  private readonly guideRays: GuideRays;

  constructor(gpuRenderer: WebGPURenderer, guideRays: GuideRays, viewport: ScheduledViewport, request: GuideRequest) {
    const { pathCount, cameraRayCount, workPerPath } = request;
    [this.gpuRenderer, this.guideRays, this.request] = [gpuRenderer, guideRays, request];
    const prepareSample = (rayIndex: number): void => viewport.prepareSample?.(rayIndex % pathCount);
    const createSchedule = (samples: number, workPerPixel: number): SampleSchedule =>
      new SampleSchedule({ ...viewport, samples, prepareSample }, getDispatchOptions(viewport), workPerPixel);
    this.paths = createSchedule(countFittedPaths(request), workPerPath);
    this.cameraRays = createSchedule(cameraRayCount - pathCount, WORK_PER_VERTEX);
    guideRays.setRegion(viewport.tile);
  }

  get isFinished(): boolean {
    return this.cameraRays.isFinished;
  }

  get progress(): number {
    const { request } = this;
    const pathShare = (countFittedPaths(request) * request.workPerPath) / computeGuideWork(request);
    return this.paths.progress * pathShare + this.cameraRays.progress * (1 - pathShare);
  }

  /** Submits about `budget` of work, and returns the work submitted. */
  submitBatch(tracer: PathTracer, budget: number): number {
    const { guideRays, request } = this;
    const tracesPaths = !this.paths.isFinished;
    const [schedule, firstSample, firstRay] = tracesPaths
      ? [this.paths, 0, 0]
      : [this.cameraRays, request.pathCount, countFittedPaths(request)];
    return schedule.advance(budget, (params) => {
      const sample = firstSample + params.sample;
      // The guides start again after the fitted paths, because those of the image include them.
      const settings = { tracesPaths, guideRayCount: params.sample };
      tracer.submitGuideRays({ ...params, sample, jitter: getSampleJitter(sample) }, guideRays.target, settings);
      if (params.firstBucket + params.bucketCount === getBucketCount(params.tile))
        this.gpuRenderer.compute(guideRays.getAccumulationPass(firstRay + params.sample, tracesPaths));
    });
  }
}
