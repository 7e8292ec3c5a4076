import { uniform } from 'three/tsl';
import type { ComputeNode, WebGPURenderer } from 'three/webgpu';
import { BUCKET_SIZE } from '../marching/buckets.ts';
import { withBucketCount } from '../primary-rays.ts';
import type { DispatchParams, Raymarcher } from '../raymarcher.ts';
import type { Shading } from '../shading/shading.ts';
import { BounceKernel } from './bounce-kernel.ts';
import { createCameraKernel } from './camera-kernel.ts';
import type { PathFeatures } from './features.ts';
import type { PathQueue } from './path-queue.ts';
import { PathScene } from './path-scene.ts';
import { isLargeRegion, type RadianceBuffer } from './radiance-buffer.ts';
import type { SamplingStrategy } from './sampling.ts';

/** A large target leaves less memory for the queue, so its dispatches are shorter. */
const LARGE_TARGET_QUEUED_BUCKETS = 512;

/** The buffers that outlive a path tracer. */
export interface PathBuffers {
  queue: PathQueue;
  target: RadianceBuffer;
}

/** The values of the `CameraKernelSettings` that a sample selects. */
type SampleSettings = Record<'tracesPaths' | 'isGuideRay' | 'hasGuides', boolean> &
  Record<'sampleCount' | 'guideRayCount', number>;

/** The path-tracing kernels for one raymarcher, whose camera rays and palette they use, and one set of features. */
export class PathTracer {
  readonly scene: PathScene;
  private readonly cameraKernel: ComputeNode;
  private readonly bounceKernel: BounceKernel;
  private readonly settings = {
    showsBackground: uniform(1),
    tracesPaths: uniform(true),
    isGuideRay: uniform(false),
    hasGuides: uniform(true),
    sampleCount: uniform(0),
    guideRayCount: uniform(0),
  };
  private readonly raymarcher: Raymarcher;
  private readonly gpuRenderer: WebGPURenderer;
  private readonly buffers: PathBuffers;

  constructor(
    gpuRenderer: WebGPURenderer,
    raymarcher: Raymarcher,
    features: PathFeatures,
    buffers: PathBuffers,
    strategy: SamplingStrategy,
  ) {
    [this.gpuRenderer, this.raymarcher, this.buffers] = [gpuRenderer, raymarcher, buffers];
    const { queue, target } = buffers;
    // Only lit shading has a variant that is not a `Shading`.
    this.scene = new PathScene(raymarcher.primaryRays, raymarcher.shading as Shading, features, strategy);
    this.cameraKernel = createCameraKernel(this.scene, queue, target, this.settings);
    this.bounceKernel = new BounceKernel(this.scene, queue, target, this.settings.sampleCount);
  }

  get kernels(): ComputeNode[] {
    return [this.bounceKernel.withPathCount(1), this.cameraKernel];
  }

  /** Adds a sample to the target. Without `hasGuides`, the target cannot be denoised. */
  submitPaths(params: DispatchParams, hasGuides: boolean): void {
    const counts = { sampleCount: params.sample, guideRayCount: params.sample };
    this.submitSample(params, { tracesPaths: true, isGuideRay: false, hasGuides, ...counts });
  }

  /** Adds a sample to the guides of `buffer`, which have `guideRayCount` rays, and replaces its records. */
  submitGuideRays(
    params: DispatchParams,
    buffer: RadianceBuffer,
    settings: Pick<SampleSettings, 'tracesPaths' | 'guideRayCount'>,
  ): void {
    const { target } = this.buffers;
    target.swap(buffer);
    this.submitSample(params, { ...settings, isGuideRay: true, hasGuides: true, sampleCount: 0 });
    target.swap(buffer);
  }

  dispose(): void {
    for (const component of [this.cameraKernel, this.bounceKernel, this.scene]) component.dispose();
  }

  private submitSample(params: DispatchParams, values: SampleSettings): void {
    const { queue, target } = this.buffers;
    this.settings.showsBackground.value = Number(params.output === 'colour');
    for (const name of Object.keys(values) as (keyof SampleSettings)[]) this.settings[name].value = values[name];
    const maxBuckets = isLargeRegion(target.region) ? LARGE_TARGET_QUEUED_BUCKETS : params.bucketCount;
    for (let offset = 0; offset < params.bucketCount; offset += maxBuckets) {
      const bucketCount = Math.min(maxBuckets, params.bucketCount - offset);
      const pathCount = bucketCount * BUCKET_SIZE ** 2;
      if (values.tracesPaths) queue.reset(pathCount);
      this.gpuRenderer.compute([
        ...this.raymarcher.getPrepasses({ ...params, firstBucket: params.firstBucket + offset, bucketCount }),
        withBucketCount(this.cameraKernel, bucketCount),
        ...(values.tracesPaths ? [this.bounceKernel.withPathCount(pathCount)] : []),
      ]);
    }
  }
}
