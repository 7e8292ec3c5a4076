import { isEqual } from 'es-toolkit';
import type { WebGPURenderer } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { Framebuffer } from '../../../materials/gpu/framebuffer.ts';
import { ResourceStack } from '../../../materials/gpu/resource-stack.ts';
import { Bloom, getBloomSourceSize } from '../../../materials/mandelbox/display/bloom.ts';
import { Denoiser } from '../../../materials/mandelbox/display/denoiser/denoiser.ts';
import { DisplayPass } from '../../../materials/mandelbox/display/display-pass.ts';
import { PathQueue } from '../../../materials/mandelbox/integrators/path-queue.ts';
import { RadianceBuffer } from '../../../materials/mandelbox/integrators/radiance-buffer.ts';
import type { SamplingStrategy } from '../../../materials/mandelbox/integrators/sampling.ts';
import { createFullViewport, type Viewport } from '../../scene-renderer.ts';
import { extractRgb } from '../texels.ts';
import { Accumulation, getWorkPerPath, haveEqualSamples } from './accumulation.ts';
import { addApron, Denoising, getCameraRayCount } from './denoising.ts';
import { computeGuideWork } from './guide-tracing.ts';
import { TracerCache, type PathProgram } from './tracer-cache.ts';

const MAX_BLOOM_SAMPLES = 32;
/** The ratio of the sample counts of consecutive progressive images. Denoising one takes as long as several samples. */
const DISPLAY_GROWTH = { raw: 1.25, denoised: 4 };

type RadianceStage = 'samples' | 'denoiser';

interface Request {
  program: PathProgram;
  view: ResolvedView3D;
  viewport: Viewport;
  /** Whether the framebuffer also shows the unfinished image. */
  isProgressive: boolean;
}

/**
 * Path-traces a tile into the framebuffer, in batches: the bloom's source, the samples, the denoiser, and the display
 * pass. A new request repeats only the stages that it invalidates.
 */
export class PathRenderer {
  readonly tracers: TracerCache;
  private readonly resources = new ResourceStack();
  readonly radiance: RadianceBuffer;
  private readonly bloomSource: RadianceBuffer;
  private readonly denoiser: Denoiser;
  private readonly bloom: Bloom;
  private readonly displayPass: DisplayPass;
  private request?: Request;
  samples?: Accumulation;
  private bloomSamples?: Accumulation;
  /** The last run of the denoiser on `samples`. */
  private denoising?: Denoising;
  /** The sample count of the framebuffer's image, or 0 if it is not that of the request. */
  displayedSampleCount = 0;
  private readonly gpuRenderer: WebGPURenderer;
  private readonly framebuffer: Framebuffer;

  constructor(gpuRenderer: WebGPURenderer, framebuffer: Framebuffer, strategy: SamplingStrategy = 'mis') {
    const { resources } = this;
    [this.gpuRenderer, this.framebuffer] = [gpuRenderer, framebuffer];
    this.radiance = resources.add(new RadianceBuffer(gpuRenderer));
    this.bloomSource = resources.add(new RadianceBuffer(gpuRenderer));
    this.denoiser = resources.add(new Denoiser(gpuRenderer, this.radiance));
    this.bloom = resources.add(new Bloom(gpuRenderer, this.bloomSource.means));
    this.displayPass = resources.add(new DisplayPass(this.radiance, this.denoiser, this.bloom, framebuffer));
    const buffers = { queue: resources.add(new PathQueue(gpuRenderer)), target: this.radiance };
    this.tracers = resources.add(new TracerCache(gpuRenderer, buffers, strategy));
  }

  /** The fraction of the work of the paths, and of the denoiser's further camera rays. */
  get progress(): number {
    const { view, viewport } = this.request!;
    const { schedule } = this.samples!;
    if (!view.preset.pathTracing.denoise) return schedule.progress;
    const [pathCount, workPerPath] = [viewport.samples, getWorkPerPath(view.preset)];
    const pathWork = pathCount * workPerPath;
    const guideWork = computeGuideWork({ pathCount, cameraRayCount: getCameraRayCount(pathCount), workPerPath });
    const guideProgress = this.denoising?.request.pathCount === pathCount ? this.denoising.progress : 0;
    return (schedule.progress * pathWork + guideProgress * guideWork) / (pathWork + guideWork);
  }

  get completedSamples(): number {
    return this.samples!.schedule.completedSamples;
  }

  get workPerSample(): number {
    return this.samples!.schedule.workPerSample;
  }

  /** Whether the next batch casts rays. */
  get isTracing(): boolean {
    return (
      this.bloomSamples?.schedule.isFinished === false ||
      !this.isDisplayDue() ||
      this.ensureDenoising()?.isTracing === true
    );
  }

  get isFinished(): boolean {
    return this.displayedSampleCount === this.request!.viewport.samples;
  }

  /** Whether `view` differs from the current request only in how its samples are displayed, or in their count. */
  canContinue({ preset, frame }: ResolvedView3D): boolean {
    const view = this.request?.view;
    return (
      view?.frame.width === frame.width && view.frame.height === frame.height && haveEqualSamples(view.preset, preset)
    );
  }

  /** The raymarcher of `request.program` must have its view while batches are submitted. */
  setRequest(request: Request): void {
    const { view, viewport, isProgressive } = request;
    const { preset } = view;
    const { denoise } = preset.pathTracing;
    const region = denoise ? addApron(viewport.tile, createFullViewport(viewport.frame).tile) : viewport.tile;
    // On the canvas, the denoiser can be enabled later.
    const sampledViewport = { ...viewport, tile: region, hasGuides: denoise || isProgressive };
    if (!this.samples?.tryResume(preset, sampledViewport)) {
      this.samples = new Accumulation(preset, sampledViewport);
      this.radiance.resize(region);
      this.denoising = undefined;
    }
    const bloomViewport = createFullViewport(
      getBloomSourceSize(viewport.frame),
      Math.min(viewport.samples, MAX_BLOOM_SAMPLES),
    );
    if (preset.pathTracing.bloom === 0) this.bloomSamples = undefined;
    else if (!this.bloomSamples?.tryResume(preset, bloomViewport) || !this.canContinue(view)) {
      this.bloomSamples = new Accumulation(preset, bloomViewport);
      this.bloomSource.resize(bloomViewport.tile);
    }
    [this.request, this.displayedSampleCount] = [request, 0];
    this.setSampleView(view);
  }

  /** Frees the largest buffers until the next request. */
  discardSamples(): void {
    this.radiance.resize({ x: 0, y: 0, width: 1, height: 1 });
    this.samples = undefined;
  }

  /** Sets the lights and materials of the next samples. */
  setSampleView(view: ResolvedView3D): void {
    const { program } = this.request!;
    program.tracer.scene.set(view, program.environmentImage);
  }

  /** Submits about `budget` of work, and returns the work submitted. */
  submitBatch(budget: number): number {
    if (this.bloomSamples?.schedule.isFinished === false) return this.submitBloomBatch(this.bloomSamples, budget);
    const { program, view, viewport } = this.request!;
    if (!this.isDisplayDue()) return this.samples!.submitBatch(program.tracer, budget);
    const denoising = this.ensureDenoising();
    const work = denoising?.submitBatch(program.tracer, budget) ?? 0;
    if (denoising?.isFinished === false) return work;
    this.framebuffer.resize(viewport.tile);
    this.gpuRenderer.compute(this.displayPass.getPass(view.preset, viewport));
    this.displayedSampleCount = this.completedSamples;
    return work;
  }

  /** Reads the finished tile's linear RGB, before exposure and bloom. */
  async readRadiance(stage: RadianceStage): Promise<Float32Array> {
    return extractRgb(await this.readRadianceTexels(stage));
  }

  async readRadianceTexels(stage: RadianceStage): Promise<Float32Array> {
    const { view, viewport } = this.request!;
    const [{ region }, { tile }] = [this.radiance, viewport];
    const isDenoised = stage === 'denoiser' && view.preset.pathTracing.denoise;
    const texels = isDenoised
      ? new Float32Array(await this.denoiser.read())
      : new Float32Array(await this.radiance.means.read());
    for (let y = 0; y < tile.height; y++) {
      const rowStart = 4 * ((y + tile.y - region.y) * region.width + tile.x - region.x);
      texels.copyWithin(4 * y * tile.width, rowStart, rowStart + 4 * tile.width);
    }
    return texels.subarray(0, 4 * tile.width * tile.height);
  }

  dispose(): void {
    this.resources.dispose();
  }

  /** A progressive image is updated at intervals that grow, because each sample changes it less than the last. */
  private isDisplayDue(): boolean {
    const { completedSamples, displayedSampleCount } = this;
    const { view, isProgressive } = this.request!;
    const growth = view.preset.pathTracing.denoise ? DISPLAY_GROWTH.denoised : DISPLAY_GROWTH.raw;
    return (
      this.samples!.schedule.isFinished ||
      (isProgressive && completedSamples >= Math.max(1, growth * displayedSampleCount))
    );
  }

  /** Returns the denoiser's run for the completed samples. Only that of the final image casts more camera rays. */
  private ensureDenoising(): Denoising | undefined {
    const { view, program } = this.request!;
    if (!view.preset.pathTracing.denoise) return undefined;
    const { schedule, viewport } = this.samples!;
    const pathCount = schedule.completedSamples;
    const cameraRayCount = schedule.isFinished ? getCameraRayCount(pathCount) : pathCount;
    const { hasLightShafts } = program.tracer.scene.features;
    const request = { pathCount, cameraRayCount, workPerPath: getWorkPerPath(view.preset), hasLightShafts };
    if (!isEqual(this.denoising?.request, request))
      this.denoising = new Denoising(this.gpuRenderer, this.denoiser, viewport, request);
    return this.denoising;
  }

  private submitBloomBatch(samples: Accumulation, budget: number): number {
    this.radiance.swap(this.bloomSource);
    const work = samples.submitBatch(this.request!.program.tracer, budget);
    this.radiance.swap(this.bloomSource);
    if (samples.schedule.isFinished) this.gpuRenderer.compute(this.bloom.getPasses(this.bloomSource.region));
    return work;
  }
}
