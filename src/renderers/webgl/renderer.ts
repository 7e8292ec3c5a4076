import { select, texture, uniform } from 'three/tsl';
import { HalfFloatType, RenderTarget, type NodeMaterial } from 'three/webgpu';
import { createScreenMaterial } from '../../materials/gpu/screen-material.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import type { Preset } from '../../presets/preset.ts';
import type { Host } from '../host.ts';
import type { RenderStatus, Viewport, InteractiveRenderer } from '../scene-renderer.ts';
import { WorkBudget, type WorkBudgetPolicy } from '../work-budget.ts';
import { StripRenderer } from './strip-renderer.ts';
import type { FallbackScene } from './fallback-scenes.ts';

/** The target duration of a display frame. */
const FRAME_MILLISECONDS = 33;

/** Work is in pixels, and a batch is one display frame. */
const WEBGL_POLICY: WorkBudgetPolicy = {
  initialRate: 2 ** 15 / FRAME_MILLISECONDS,
  minRate: 2 ** 12 / FRAME_MILLISECONDS,
  maxRate: 2 ** 21 / FRAME_MILLISECONDS,
  trialMilliseconds: FRAME_MILLISECONDS,
  maxGrowth: 1.1,
  maxBatchMilliseconds: FRAME_MILLISECONDS,
};

/** An f16 running mean has too little precision for more samples. */
const MAX_SAMPLES = 64;

interface RenderJob {
  /** Summed over all samples. */
  completedRows: number;
  remainingRows: number;
  notice?: string;
  loading?: Promise<unknown>;
  error?: unknown;
}

const createTarget = (): RenderTarget => new RenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false });

/** Renders the canvas without WebGPU: a low-resolution preview at once, then the image one strip per display frame. */
export class WebGlRenderer<P extends Preset> implements InteractiveRenderer<P> {
  readonly material: NodeMaterial;
  private readonly resources = new ResourceStack();
  private readonly preview = this.resources.add(createTarget());
  private readonly image = this.resources.add(createTarget());
  /** The fraction of the image's height that has a sample. The preview is displayed below it. */
  private readonly filledFraction = uniform(0);
  private readonly brightness = uniform(0);
  private compiled?: { key: string; stripRenderer: StripRenderer<P> };
  private pendingRequest?: { preset: P; viewport: Viewport };
  private job?: RenderJob;
  private budget = new WorkBudget(WEBGL_POLICY);
  private lastFrameTime?: number;
  private readonly host: Host;
  private readonly scene: FallbackScene<P>;

  constructor(host: Host, scene: FallbackScene<P>) {
    this.host = host;
    this.scene = scene;
    this.material = this.resources.add(
      createScreenMaterial((uv) => {
        const [image, preview] = [this.image, this.preview].map((target) => texture(target.texture, uv).rgb.toVar());
        return select(uv.y.lessThan(this.filledFraction), image!, preview!).mul(this.brightness);
      }),
    );
  }

  setPreset(preset: P, viewport: Viewport): void {
    this.pendingRequest = { preset, viewport };
  }

  renderFrame(): RenderStatus {
    this.recordFrame();
    if (this.pendingRequest) this.renderPreview(this.pendingRequest.preset, this.pendingRequest.viewport);
    else this.renderNextStrip();
    const { completedRows, remainingRows, notice } = this.job!;
    if (remainingRows > 0) {
      return {
        isFinished: false,
        activity: 'Refining',
        progress: completedRows / (completedRows + remainingRows),
        notice,
      };
    }
    this.lastFrameTime = undefined;
    return { isFinished: true, notice };
  }

  dispose(): void {
    this.compiled?.stripRenderer.dispose();
    this.resources.dispose();
  }

  private get pixelsPerFrame(): number {
    return this.budget.getWork(FRAME_MILLISECONDS);
  }

  /** The frame interval measures GPU time, because a browser delays animation frames while the GPU is busy. */
  private recordFrame(): void {
    const now = performance.now();
    // A long interval can have other causes, such as shader compilation, so one frame at most halves the budget.
    if (this.lastFrameTime)
      this.budget.recordBatch(this.pixelsPerFrame, Math.min(now - this.lastFrameTime, 2 * FRAME_MILLISECONDS));
    this.lastFrameTime = now;
  }

  private renderPreview(preset: P, { frame, samples }: Viewport): void {
    const { rejectionReason, notice = rejectionReason } = this.scene.checkSupport(preset, frame);
    this.pendingRequest = undefined;
    this.job = {
      completedRows: 0,
      remainingRows: rejectionReason ? 0 : frame.height * Math.min(samples, MAX_SAMPLES),
      notice,
    };
    this.brightness.value = rejectionReason ? 0 : 1;
    this.filledFraction.value = 0;
    if (rejectionReason) return;

    const stripRenderer = this.getStripRenderer(preset);
    stripRenderer.aspect.value = frame.width / frame.height;
    const { job } = this;
    job.loading = stripRenderer.shader.set(preset, frame)?.then(
      () => (job.loading = undefined),
      (error: unknown) => (job.error = error),
    );
    for (const pass of stripRenderer.shader.prepasses) pass.run(this.host.gpuRenderer);

    const downscaleFactor = Math.ceil(Math.sqrt((frame.width * frame.height) / this.pixelsPerFrame));
    this.image.setSize(frame.width, frame.height);
    this.preview.setSize(Math.ceil(frame.width / downscaleFactor), Math.ceil(frame.height / downscaleFactor));
    stripRenderer.renderStrip(this.host.gpuRenderer, this.preview, { sample: 0, top: 0, bottom: this.preview.height });
  }

  private renderNextStrip(): void {
    const job = this.job!;
    if (job.error) throw job.error;
    const { width, height } = this.image;
    if (job.loading || job.remainingRows === 0) return;
    const top = job.completedRows % height;
    const rowCount = Math.min(Math.ceil(this.pixelsPerFrame / width), height - top);
    const strip = { sample: Math.floor(job.completedRows / height), top, bottom: top + rowCount };
    this.compiled!.stripRenderer.renderStrip(this.host.gpuRenderer, this.image, strip);
    job.completedRows += rowCount;
    job.remainingRows -= rowCount;
    this.filledFraction.value = job.completedRows / height;
  }

  private getStripRenderer(preset: P): StripRenderer<P> {
    const key = this.scene.getShaderKey(preset);
    if (key !== this.compiled?.key) {
      this.compiled?.stripRenderer.dispose();
      this.compiled = { key, stripRenderer: new StripRenderer(this.scene.createShader(preset, this.host)) };
      this.budget = new WorkBudget(WEBGL_POLICY);
    }
    return this.compiled.stripRenderer;
  }
}
