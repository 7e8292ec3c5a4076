import { isEqual } from 'es-toolkit';
import type { NodeMaterial } from 'three/webgpu';
import type { SkewCorrection } from '../../camera/navigation.ts';
import type { Size } from '../../math/geometry.ts';
import type { Vector2 } from '../../math/matrix2.ts';
import { getDevice, type GpuBuffer } from '../../materials/gpu/buffer.ts';
import { waitForQueue } from '../../materials/gpu/queue.ts';
import { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import { createScreenMaterial } from '../../materials/gpu/screen-material.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import type { Host } from '../host.ts';
import {
  createFullViewport,
  type ProgressCallback,
  type SceneRenderer,
  type RenderStatus,
  type Timing,
  type Viewport,
} from '../scene-renderer.ts';
import { ColourStage } from './colour-stage.ts';
import { IterationBuffer } from './iteration-buffer.ts';
import type { BatchResult } from './iteration-engine.ts';
import type { RenderMode } from './batch-budget.ts';
import { readRaw, readPixelResults, readTileResults, type PixelResult, type ResultGetter } from './readback.ts';
import { computeAutoSkew } from './auto-skew.ts';
import { resolveView2D, type ResolvedView2D } from './resolved-view.ts';

/** In interactive mode, supersampling starts once the image's settings have not changed for this long. */
const IDLE_DELAY_MILLISECONDS = 150;

/** Iterates and colours the pixel centres. */
interface PrimaryPhase {
  name: 'primary';
  view: ResolvedView2D;
  changeTime: number;
  /** Present if the colouring has a texture or code to load. */
  colouringLoad?: Promise<unknown>;
  status: RenderStatus;
  /** The results or the colouring have changed since the last colour pass. */
  isFramebufferStale: boolean;
}

/** Adds sample `sampleIndex` to the pixels that have not converged. */
interface SupersamplingPhase {
  name: 'supersampling';
  view: ResolvedView2D;
  changeTime: number;
  sampleIndex: number;
  isSampleQueued: boolean;
}

interface CompletePhase {
  name: 'complete';
  view: ResolvedView2D;
  /** A pass was submitted after the last read-back, so the GPU may still be running it. */
  hasPendingPasses: boolean;
}

/** idle → primary → supersampling, once per further sample → complete. A changed image starts a new primary phase. */
type Phase = { name: 'idle'; view?: undefined } | PrimaryPhase | SupersamplingPhase | CompletePhase;

const getColourSettings = ({ preset, samples }: ResolvedView2D): unknown => [
  preset.look,
  preset.orbitStatistic,
  preset.palette,
  samples,
];

export const createMandelbrotRenderer = (host: Host): MandelbrotRenderer => new MandelbrotRenderer(host);

/** Colours the results of an `IterationBuffer` into the framebuffer, then supersamples it adaptively. */
export class MandelbrotRenderer implements SceneRenderer<MandelbrotPreset> {
  readonly framebuffer: Framebuffer;
  readonly material: NodeMaterial;
  private readonly resources = new ResourceStack();
  private readonly iterationBuffer: IterationBuffer;
  private readonly colourStage: ColourStage;
  private readonly host: Host;
  private phase: Phase = { name: 'idle' };
  /** The argument of the last `setPreset`. */
  private requestedView?: ResolvedView2D;
  private mode: RenderMode = 'export';
  private batchLoop?: Promise<void>;
  /** The rejection of an interactive `batchLoop`, which `renderFrame` throws until the next `setPreset`. */
  private batchError?: unknown;

  constructor(host: Host) {
    this.host = host;
    this.iterationBuffer = this.resources.add(new IterationBuffer(host));
    this.framebuffer = this.resources.add(new Framebuffer(host.gpuRenderer));
    this.colourStage = this.resources.add(new ColourStage(host, this.iterationBuffer, this.framebuffer));
    this.material = this.resources.add(createScreenMaterial((uv) => this.framebuffer.sampleColour(uv)));
  }

  /** The packed results of the probe, then of the tile, in the layout of `SampleGrid`. */
  get results(): GpuBuffer<'uvec4'> {
    return this.iterationBuffer.results;
  }

  /** The orbit statistic of each of `results`, if the view has one. */
  get statistics(): GpuBuffer<'vec4'> {
    return this.iterationBuffer.statistics.values;
  }

  /** The iteration limit in use. */
  get limit(): number {
    return this.iterationBuffer.limit;
  }

  setPreset(preset: MandelbrotPreset, viewport: Viewport): void {
    this.requestedView = resolveView2D(preset, viewport);
    this.batchError = undefined;
  }

  renderFrame(): RenderStatus {
    if (this.batchError) throw this.batchError;
    this.mode = 'interactive';
    this.applyRequestedView();
    this.runBatchesWhile(
      (phase) => phase.name === 'primary' || performance.now() - phase.changeTime > IDLE_DELAY_MILLISECONDS,
    ).catch((error: unknown) => (this.batchError = error));
    const { phase } = this;
    if (phase.name === 'primary' && phase.isFramebufferStale && this.colourStage.isCompiled) {
      this.host.gpuRenderer.compute(this.colourStage.getPrimaryPasses());
      phase.isFramebufferStale = false;
    }
    return { ...this.getStatus(), iterationLimit: this.limit };
  }

  async renderToCompletion(signal?: AbortSignal, onProgress?: ProgressCallback): Promise<void> {
    this.mode = 'export';
    const onAbort = (): void => this.reset();
    signal?.addEventListener('abort', onAbort);
    try {
      for (this.applyRequestedView(); this.activePhase && !signal?.aborted; this.applyRequestedView())
        await this.runBatchesWhile((phase) => {
          const completedSamples = phase.name === 'primary' ? (phase.status.progress ?? 0) : phase.sampleIndex;
          onProgress?.(completedSamples / phase.view.samples);
          return !signal?.aborted;
        });
      signal?.throwIfAborted();
    } finally {
      signal?.removeEventListener('abort', onAbort);
    }
  }

  reset(): void {
    this.iterationBuffer.reset();
    this.iterationBuffer.referenceCache.reset();
    this.requestedView = undefined;
    this.phase = { name: 'idle' };
  }

  /** Until `reset`, every view uses this view's reference orbit. They must have the same centre and be no deeper. */
  pinReference(preset: MandelbrotPreset, viewport: Viewport): void {
    this.reset();
    this.iterationBuffer.referenceCache.pin(resolveView2D(preset, viewport));
  }

  async measureFrame(preset: MandelbrotPreset, frame: Size): Promise<Timing> {
    this.reset();
    const startTime = performance.now();
    this.setPreset(preset, createFullViewport(frame));
    await this.renderToCompletion();
    if (this.phase.name === 'complete' && this.phase.hasPendingPasses)
      await waitForQueue(getDevice(this.host.gpuRenderer).queue);
    const milliseconds = performance.now() - startTime;
    const { orbit, table } = this.iterationBuffer.referenceCache.current!.milliseconds;
    return { milliseconds, stages: { orbit, table, pixels: Math.max(0, milliseconds - orbit - table) } };
  }

  readRaw(): Promise<Record<string, Float64Array>> {
    return readRaw(this.iterationBuffer);
  }

  /** Reads the results at the centres of `pixels`, whose origin is the tile's top left. */
  readPixelResults(pixels: Vector2[]): Promise<PixelResult[]> {
    return readPixelResults(this.iterationBuffer, pixels);
  }

  readTileResults(): Promise<ResultGetter> {
    return readTileResults(this.iterationBuffer);
  }

  computeAutoSkew(): Promise<SkewCorrection> {
    this.applyRequestedView();
    return computeAutoSkew(this.iterationBuffer.referenceCache, this.phase.view!, this.limit);
  }

  dispose(): void {
    this.reset();
    this.resources.dispose();
  }

  /** The current phase, if it has batches to run. */
  private get activePhase(): PrimaryPhase | SupersamplingPhase | undefined {
    const { phase } = this;
    return phase.name === 'primary' || phase.name === 'supersampling' ? phase : undefined;
  }

  private getStatus(): RenderStatus {
    const phase = this.activePhase;
    if (!phase) return { isFinished: true };
    if (phase.name === 'primary') return phase.status;
    return { isFinished: false, activity: 'Smoothing', progress: phase.sampleIndex / phase.view.samples };
  }

  /** Starts a primary phase, unless `requestedView` gives the same image as the current view. */
  private applyRequestedView(): void {
    const { requestedView: view, phase } = this;
    if (!view || view === phase.view) return;
    const haveResultsChanged = this.iterationBuffer.setView(view);
    if (phase.view && !haveResultsChanged && isEqual(getColourSettings(phase.view), getColourSettings(view))) {
      phase.view = view;
      return;
    }
    this.framebuffer.resize(view.tile);
    this.phase = {
      name: 'primary',
      view,
      colouringLoad: this.colourStage.setView(view),
      changeTime: performance.now(),
      status: { isFinished: false },
      isFramebufferStale: true,
    };
  }

  /** Joins the running loop if there is one. Each batch awaits the GPU, so at most one delays a display frame. */
  private runBatchesWhile(shouldContinue: (phase: PrimaryPhase | SupersamplingPhase) => boolean): Promise<void> {
    const runLoop = async (): Promise<void> => {
      for (let phase = this.activePhase; phase && shouldContinue(phase); phase = this.activePhase) {
        await (phase.name === 'primary' ? this.runPrimaryBatch(phase) : this.runSupersamplingBatch(phase));
        this.applyRequestedView();
      }
      if (!this.activePhase) this.iterationBuffer.referenceCache.current?.requestSteps(0);
    };
    return (this.batchLoop ??= runLoop().finally(() => (this.batchLoop = undefined)));
  }

  private async runPrimaryBatch(phase: PrimaryPhase): Promise<void> {
    const { iterationBuffer, colourStage } = this;
    const pendingBatch: Promise<BatchResult | undefined> | BatchResult = iterationBuffer.isComplete
      ? { isFinished: true }
      : iterationBuffer.runBatch({
          mode: this.mode,
          getFinalPasses: () => (colourStage.isCompiled ? colourStage.getPrimaryPasses() : []),
          reportStatus: (status) => this.updatePrimaryPhase({ status }),
        });
    // The first batch waits for the driver to compile its kernel, and the colour passes are built meanwhile.
    const [batch] = await Promise.all([pendingBatch, colourStage.compile()]);
    if (!batch) return;
    const status = { isFinished: false, activity: batch.activity, progress: batch.progress };
    this.updatePrimaryPhase({ status, isFramebufferStale: true });
    if (batch.isFinished && phase.colouringLoad) await phase.colouringLoad;
    if (!batch.isFinished || phase !== this.phase) return;
    const needsColourPass = !batch.ranFinalPasses || phase.colouringLoad !== undefined;
    if (needsColourPass) this.host.gpuRenderer.compute(this.colourStage.getPrimaryPasses());
    this.advanceToSample(phase, 1, needsColourPass);
  }

  /** A change of colouring starts a new phase without aborting the running batch, which then reports to that phase. */
  private updatePrimaryPhase(update: Partial<PrimaryPhase>): void {
    if (this.phase.name === 'primary') Object.assign(this.phase, update);
  }

  private async runSupersamplingBatch(phase: SupersamplingPhase): Promise<void> {
    const { iterationBuffer } = this;
    const { passes } = this.colourStage;
    const { sampleIndex } = phase;
    const { tile } = phase.view;
    if (!phase.isSampleQueued) {
      iterationBuffer.beginSample(sampleIndex, [
        ...(sampleIndex === 1 ? [passes.markConverged.withDispatchSize(tile)] : []),
        passes.queueSample.withDispatchSize(tile),
      ]);
      phase.isSampleQueued = true;
    }
    const batch = await iterationBuffer.runBatch({ mode: this.mode, getFinalPasses: () => [], reportStatus() {} });
    if (!batch?.isFinished || phase !== this.phase) return;
    this.host.gpuRenderer.compute(passes.addSample.withDispatchSize(tile));
    this.advanceToSample(phase, sampleIndex + 1, true);
  }

  private advanceToSample(
    { view, changeTime }: PrimaryPhase | SupersamplingPhase,
    sampleIndex: number,
    hasPendingPasses: boolean,
  ): void {
    this.phase =
      sampleIndex < view.samples
        ? { name: 'supersampling', view, changeTime, sampleIndex, isSampleQueued: false }
        : { name: 'complete', view, hasPendingPasses };
  }
}
