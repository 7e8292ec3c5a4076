import type { NodeMaterial } from 'three/webgpu';
import { createFullFrameDispatch, type Raymarcher } from '../../materials/mandelbox/raymarcher.ts';
import { createScreenMaterial } from '../../materials/gpu/screen-material.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { isCameraMotion, isContinuousChange } from '../../camera/continuity.ts';
import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import { createFullViewport, type RenderStatus, type Viewport } from '../scene-renderer.ts';
import { Upscaler } from './upscaler.ts';
import type { TileRenderer } from './tile-renderer.ts';
import { PathRefinement } from './path-refinement.ts';
import { BEST_QUALITY, chooseQuality, scaleFrame } from './quality.ts';
import type { Reprojector } from './reprojector.ts';
import type { SampleSchedule } from './sample-schedule.ts';

/** Refinement starts after this delay. It exceeds the interval between drag events, where refining would flicker. */
const IDLE_DELAY_MILLISECONDS = 100;
const REFINE_MILLISECONDS = 30;
/** After a batch of at most this duration, the next is submitted at once. Batches that grow once a frame take 100 ms. */
const SHORT_BATCH_MILLISECONDS = 8;

/** The material's draw call cannot be split, so it is used only if this multiple of its work fits the frame budget. */
const MATERIAL_HEADROOM = 2;
/**
 * Data-centre GPUs run fragment shaders many times slower than compute passes. A longer frame disables the material.
 */
const SLOW_MATERIAL_MILLISECONDS = 40;

/**
 * Selects what the canvas displays. While the view changes, that is the raymarch material or, on a slower GPU, a
 * preview with fewer effects and pixels, which is reprojected if only the camera moves. Once the view is static, it is
 * the framebuffer, which accumulates samples.
 */
export class ProgressiveDisplay {
  /** The raymarch material, if it drew the last frame. Otherwise the framebuffer holds that frame. */
  private raymarchMaterial?: NodeMaterial;
  private readonly resources = new ResourceStack();
  private readonly framebufferMaterial: NodeMaterial;
  private readonly upscaler: Upscaler;
  /** Started by the first camera motion that needs it. `reprojector` is set when it completes. */
  private reprojectorLoad?: Promise<void>;
  private reprojector?: Reprojector;
  private isMaterialSlow = false;
  private quality = BEST_QUALITY;
  private view?: ResolvedView3D;
  /** The time of the last `handleRequest`. */
  private requestTime = -Infinity;
  /** The schedule that continues between frames. */
  private continuedSchedule?: SampleSchedule;
  private materialTimeout?: ReturnType<typeof setTimeout>;
  private schedule?: SampleSchedule;
  /** The work of the last preview, until its refinement starts. */
  private previewWork?: number;
  private readonly pathRefinement: PathRefinement;
  private readonly tileRenderer: TileRenderer;

  constructor(tileRenderer: TileRenderer) {
    this.tileRenderer = tileRenderer;
    this.pathRefinement = new PathRefinement(tileRenderer);
    this.framebufferMaterial = this.resources.add(
      createScreenMaterial((uv) => tileRenderer.framebuffer.sampleColour(uv)),
    );
    this.upscaler = this.resources.add(new Upscaler(tileRenderer.gpuRenderer, tileRenderer.framebuffer));
  }

  get material(): NodeMaterial {
    const isReprojected = this.previewWork !== undefined && this.quality.reprojectedScale !== undefined;
    return this.raymarchMaterial ?? (isReprojected ? this.reprojector!.material : this.framebufferMaterial);
  }

  /** Whether the requested view has lasted long enough to be refined. The time to compile its shaders counts. */
  get isStatic(): boolean {
    return performance.now() - this.requestTime >= IDLE_DELAY_MILLISECONDS;
  }

  /** Call when another view is requested. */
  handleRequest(): void {
    this.requestTime = performance.now();
    this.cancelPendingWork();
  }

  renderFrame(raymarcher: Raymarcher, view: ResolvedView3D, viewport: Viewport): RenderStatus {
    const { frameBudget } = this.tileRenderer;
    frameBudget.recordFrame();
    const previous = this.view;
    const isNewView = previous !== view;
    if (!frameBudget.isBacklogged || this.raymarchMaterial) {
      const mayUseMaterial = isNewView && !frameBudget.isBacklogged && raymarcher.isMaterialReady;
      if (isNewView && previous && !isContinuousChange(previous, view)) frameBudget.budget.startWorkload();
      this.view = view;
      this.tileRenderer.setView(raymarcher, view);
      if (isNewView) this.pathRefinement.handleViewChange(view);
      if (this.pathRefinement.isActive) this.pathRefinement.refineImage(view, viewport, REFINE_MILLISECONDS);
      else if (mayUseMaterial && this.isMaterialWithinBudget(viewport)) this.drawWithMaterial(raymarcher, viewport);
      else if (isNewView || this.raymarchMaterial) this.renderPreview(view, viewport, previous);
      else if (this.isStatic) this.refineImage(raymarcher, view, viewport);
    }
    const litSchedule = this.view === view ? this.schedule : undefined;
    const isPathTraced = view.preset.shading === 'path-traced';
    const schedule = isPathTraced ? this.pathRefinement.getRenderer(view) : litSchedule;
    if (schedule?.isFinished && frameBudget.isIdle) {
      // three builds the shader synchronously, which would stall a drag, or delay the frame that shows the image.
      if (this.isMaterialWithinBudget(viewport))
        this.materialTimeout ??= setTimeout(() => raymarcher.compileMaterial(), IDLE_DELAY_MILLISECONDS);
      return { isFinished: true };
    }
    const sampleCount = schedule?.completedSamples ?? 0;
    const litActivity = sampleCount > 0 ? 'Anti-aliasing' : 'Refining';
    const isDenoising = view.preset.pathTracing.denoise && sampleCount === viewport.samples;
    const pathActivity = isDenoising ? 'Denoising' : `Path tracing: ${sampleCount} of ${viewport.samples} samples`;
    const activity = isPathTraced ? pathActivity : litActivity;
    const isAccumulating = (this.pathRefinement.getRenderer(view)?.displayedSampleCount ?? sampleCount) > 0;
    return { isFinished: false, activity, progress: schedule?.progress, isAccumulating };
  }

  dispose(): void {
    this.cancelPendingWork();
    this.resources.dispose();
    void Promise.allSettled([this.reprojectorLoad]).then(() => this.reprojector?.dispose());
  }

  private cancelPendingWork(): void {
    clearTimeout(this.materialTimeout);
    this.materialTimeout = this.continuedSchedule = undefined;
  }

  private isMaterialWithinBudget(viewport: Viewport): boolean {
    const { frameBudget } = this.tileRenderer;
    const work = this.tileRenderer.createSchedule(viewport).workPerSample;
    return !this.isMaterialSlow && work * MATERIAL_HEADROOM <= frameBudget.getBudget(frameBudget.frameMilliseconds);
  }

  private drawWithMaterial(raymarcher: Raymarcher, viewport: Viewport): void {
    const { frameBudget, gpuRenderer } = this.tileRenderer;
    gpuRenderer.compute(raymarcher.getPrepasses(createFullFrameDispatch(viewport.frame)));
    this.raymarchMaterial = raymarcher.material;
    this.schedule = undefined;
    void frameBudget.trackSubmission(this.tileRenderer.createSchedule(viewport).workPerSample).then((milliseconds) => {
      this.isMaterialSlow ||= milliseconds > SLOW_MATERIAL_MILLISECONDS;
    });
  }

  private renderPreview(view: ResolvedView3D, viewport: Viewport, previous?: ResolvedView3D): void {
    const { frameBudget } = this.tileRenderer;
    const hasHistory = previous && !this.raymarchMaterial && isCameraMotion(previous, view);
    const budget = frameBudget.getBudget(frameBudget.frameMilliseconds);
    const canReproject = hasHistory && this.reprojector !== undefined;
    this.quality = chooseQuality(view.preset, viewport.frame, budget, this.quality, canReproject);
    if (hasHistory && this.quality !== BEST_QUALITY) this.reprojectorLoad ??= this.loadReprojector();
    // A preview at the best quality is the image's first sample.
    this.schedule = this.quality === BEST_QUALITY ? this.tileRenderer.createSchedule(viewport) : undefined;
    this.previewWork = this.quality.reprojectedScale
      ? this.reprojector!.renderFrame(previous!, view, this.quality)
      : this.submitPreview(viewport);
    void frameBudget.trackSubmission(this.previewWork);
    this.raymarchMaterial = undefined;
  }

  /** Returns the work submitted. */
  private submitPreview({ frame }: Viewport): number {
    const { tileRenderer, quality } = this;
    const viewport = createFullViewport(scaleFrame(frame, quality.scale));
    const schedule = this.schedule ?? tileRenderer.createSchedule(viewport, quality.effects);
    tileRenderer.framebuffer.resize(viewport.frame);
    return tileRenderer.submitBatch(schedule, schedule.workPerSample);
  }

  private async loadReprojector(): Promise<void> {
    const reprojector = new (await import('./reprojector.ts')).Reprojector(this.tileRenderer);
    await reprojector.compile();
    this.reprojector = reprojector;
  }

  private refineImage(raymarcher: Raymarcher, view: ResolvedView3D, viewport: Viewport): void {
    const { tileRenderer } = this;
    this.reprojector?.releaseBuffers();
    const isPathTraced = view.preset.shading === 'path-traced';
    if (!isPathTraced && this.schedule?.isFinished) return;
    // The budget may date from less expensive views, earlier in the flight.
    if (this.previewWork) tileRenderer.frameBudget.budget.startWorkload(this.previewWork);
    this.previewWork = undefined;
    if (isPathTraced) return this.pathRefinement.refineImage(view, viewport, REFINE_MILLISECONDS);
    this.upscaler.upscaleTo(viewport.frame);
    this.continuedSchedule = this.schedule ??= tileRenderer.createSchedule(viewport);
    void this.submitRefinement(raymarcher, view, this.schedule);
  }

  private async submitRefinement(
    raymarcher: Raymarcher,
    view: ResolvedView3D,
    schedule: SampleSchedule,
  ): Promise<void> {
    const { tileRenderer } = this;
    const { frameBudget } = tileRenderer;
    do {
      // A probe may have set its own view since the last batch.
      tileRenderer.setView(raymarcher, view);
      const work = tileRenderer.submitBatch(schedule, frameBudget.getBudget(REFINE_MILLISECONDS));
      if ((await frameBudget.trackSubmission(work)) > SHORT_BATCH_MILLISECONDS) return;
    } while (schedule === this.continuedSchedule && !schedule.isFinished && frameBudget.isIdle);
  }
}
