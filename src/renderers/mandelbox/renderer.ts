import { attempt, throttle } from 'es-toolkit';
import type { NodeMaterial } from 'three/webgpu';
import type { Size } from '../../math/geometry.ts';
import type { Vector2 } from '../../math/matrix2.ts';
import type { Raymarcher } from '../../materials/mandelbox/raymarcher.ts';
import type { PickResult } from '../../materials/mandelbox/marching/depth-probe.ts';
import type { GpuBuffer } from '../../materials/gpu/buffer.ts';
import type { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import { InputError } from '../../parameters/input-error.ts';
import { shaderAllowlist } from '../../presets/mandelbox/shader-allowlist.ts';
import { resolveView3D, type ResolvedView3D } from '../../camera/resolved-view.ts';
import { getPrecisionWarning } from '../../camera/zoom-limit.ts';
import type { MandelboxPreset, Preset } from '../../presets/preset.ts';
import type { Host } from '../host.ts';
import {
  createFullViewport,
  type ProgressCallback,
  type SceneRenderer,
  type RenderStatus,
  type Timing,
  type Viewport,
} from '../scene-renderer.ts';
import type { PassReader, SurfaceTexels } from './pass-reader.ts';
import { ProgressiveDisplay } from './progressive-display.ts';
import type { ScheduledViewport } from './sample-schedule.ts';
import { getProgramKey } from './shader-cache.ts';
import { extractDepths } from './texels.ts';
import { TileRenderer } from './tile-renderer.ts';
import { measureFrame } from './timing.ts';
import { findVisibilityError, type RayResult } from './visibility.ts';

/** three's build of a shader blocks the main thread, so it must follow the frame that shows the finished image. */
const PRECOMPILE_DELAY_MILLISECONDS = 100;

interface RenderRequest {
  view: ResolvedView3D;
  viewport: ScheduledViewport;
}

/** The search for a reason why the viewport shows nothing. It starts once the view is static, or its image complete. */
interface VisibilityCheck {
  abortController: AbortController;
  status: RenderStatus;
  error?: unknown;
}

export class MandelboxRenderer implements SceneRenderer<MandelboxPreset> {
  readonly needsPassToChange = true;
  private readonly tileRenderer: TileRenderer;
  private readonly display: ProgressiveDisplay;
  private request?: RenderRequest;
  private visibilityCheck?: VisibilityCheck;
  private passReader?: PassReader;
  /** Avoids a stall at the perturbation threshold, which is at a distance below 1. `renderFrame` reports any error. */
  private readonly precompileOtherPrecision = throttle(
    (view: ResolvedView3D) => void attempt(() => this.tileRenderer.shaderCache.poll({ ...view, isDeep: !view.isDeep })),
    PRECOMPILE_DELAY_MILLISECONDS,
    { edges: ['trailing'] },
  );

  constructor({ gpuRenderer }: Host) {
    this.tileRenderer = new TileRenderer(gpuRenderer);
    this.display = new ProgressiveDisplay(this.tileRenderer);
  }

  get material(): NodeMaterial {
    return this.display.material;
  }

  get framebuffer(): Framebuffer {
    return this.tileRenderer.framebuffer;
  }

  get displayedPreset(): MandelboxPreset | undefined {
    return this.request?.view.preset;
  }

  setPreset(preset: MandelboxPreset, viewport: Viewport): void {
    this.cancelVisibilityCheck();
    this.display.handleRequest();
    this.request = { view: resolveView3D(preset, viewport.frame), viewport };
  }

  precompile(preset: MandelboxPreset): void {
    const view = this.request?.view;
    if (!view) return;
    attempt(() => {
      if (getProgramKey({ ...view, preset }) === getProgramKey(view)) return;
      this.precompileOtherPrecision.cancel();
      this.tileRenderer.shaderCache.poll(resolveView3D(preset, view.frame));
    });
  }

  renderFrame(): RenderStatus {
    const { view, viewport } = this.request!;
    const { shaderCache } = this.tileRenderer;
    if (!shaderAllowlist.isAllowed(view.preset)) return { isFinished: true, notice: 'The WGSL code has not been run.' };
    const raymarcher = shaderCache.poll(view);
    if (!raymarcher) return { isFinished: false, activity: 'Compiling the shader' };
    const imageStatus = this.display.renderFrame(raymarcher, view, viewport);
    const checkStatus = imageStatus.isFinished || this.display.isStatic ? this.pollVisibilityCheck(view) : imageStatus;
    const status = imageStatus.isFinished ? checkStatus : imageStatus;
    const isNearThreshold = view.deep && view.surfaceDistance! < 1;
    if (isNearThreshold && (status.isFinished || !this.display.isStatic)) this.precompileOtherPrecision(view);
    return { ...status, notice: getPrecisionWarning(view) ?? status.notice };
  }

  async renderToCompletion(signal?: AbortSignal, onProgress?: ProgressCallback): Promise<void> {
    const { tileRenderer } = this;
    await this.scheduleExposure();
    const { view, viewport } = await this.prepareRequest();
    if (view.preset.shading === 'path-traced') {
      const pathRenderer = await tileRenderer.startPathTracing(view, viewport);
      return tileRenderer.batchRunner.runSchedule(
        pathRenderer,
        (maxWork) => pathRenderer.submitBatch(maxWork),
        signal,
        onProgress,
      );
    }
    this.framebuffer.resize(viewport.tile);
    await tileRenderer.runSchedule(tileRenderer.createSchedule(viewport), signal, onProgress);
  }

  async readRaw(): Promise<Record<string, Float64Array>> {
    const { view, viewport } = this.request!;
    const depth = extractDepths(await this.tileRenderer.renderDepthTexels(view, viewport), 0, view.unit);
    if (view.preset.shading !== 'path-traced') return { depth };
    return { depth, radiance: new Float64Array(await this.tileRenderer.pathRenderer!.readRadiance('samples')) };
  }

  /** Reads the completed tile's RGB texels. For path tracing, they precede bloom, exposure and the tone curve. */
  readLinearColour(): Promise<Float32Array> {
    const isPathTraced = this.request!.view.preset.shading === 'path-traced';
    return isPathTraced ? this.tileRenderer.pathRenderer!.readRadianceTexels('denoiser') : this.framebuffer.read();
  }

  /** Reads the alpha, depth, normal and albedo of the completed tile. */
  async readSurface(signal?: AbortSignal): Promise<SurfaceTexels> {
    const { view, viewport } = this.request!;
    return (await this.loadPassReader()).readSurface(view, viewport, signal);
  }

  /** Resolves to a buffer with the completed tile's alpha in each w. */
  async renderAlpha(signal?: AbortSignal): Promise<GpuBuffer<'vec4'>> {
    const { view, viewport } = this.request!;
    return (await (await this.loadPassReader()).renderSurface(view, viewport, signal)).albedoAndAlpha;
  }

  /** Returns why nothing of `preset` can be seen in `frame`, if that is so. */
  findVisibilityError(preset: MandelboxPreset, frame: Size, signal?: AbortSignal): Promise<string | undefined> {
    return findVisibilityError(preset, frame, async (probe, size) => {
      signal?.throwIfAborted();
      const texels = await this.tileRenderer.renderDepthTexels(
        resolveView3D(probe, size),
        createFullViewport(size),
        signal,
      );
      return Array.from({ length: texels.length / 4 }, (_, index): RayResult => {
        if (texels[4 * index + 2]) return 'invalid';
        if (texels[4 * index + 1]) return 'blocked';
        return texels[4 * index]! < 0 ? 'miss' : 'hit';
      });
    });
  }

  /**
   * Picks the surface at `screenPosition`, in frame heights from the centre, and measures the camera's distance
   * estimate.
   */
  async pickSurface(screenPosition: Vector2): Promise<PickResult & { preset: MandelboxPreset }> {
    const { view, raymarcher } = await this.prepareRequest();
    raymarcher.depthProbe.pickPosition.value.fromArray(screenPosition);
    this.tileRenderer.gpuRenderer.compute(raymarcher.depthProbe.pass);
    return { ...(await raymarcher.depthProbe.read(view.unit)), preset: view.preset };
  }

  async measureFrame(preset: MandelboxPreset, frame: Size): Promise<Timing> {
    if (preset.shading !== 'path-traced') return measureFrame(this.tileRenderer, preset, frame);
    const { measurePathSample } = await import('./path-tracing/timing.ts');
    return measurePathSample(this.tileRenderer, resolveView3D(preset, frame));
  }

  dispose(): void {
    this.precompileOtherPrecision.cancel();
    this.cancelVisibilityCheck();
    this.passReader?.dispose();
    this.display.dispose();
    this.tileRenderer.dispose();
  }

  private async loadPassReader(): Promise<PassReader> {
    const { PassReader } = await import('./pass-reader.ts');
    return (this.passReader ??= new PassReader(this.tileRenderer));
  }

  private pollVisibilityCheck(view: ResolvedView3D): RenderStatus {
    this.visibilityCheck ??= this.startVisibilityCheck(view);
    if (this.visibilityCheck.error) throw this.visibilityCheck.error;
    return this.visibilityCheck.status;
  }

  private startVisibilityCheck({ preset, frame }: ResolvedView3D): VisibilityCheck {
    const check: VisibilityCheck = { abortController: new AbortController(), status: { isFinished: false } };
    this.findVisibilityError(preset, frame, check.abortController.signal).then(
      (reason) => (check.status = { isFinished: true, notice: reason && `Nothing is visible: ${reason}.` }),
      (error: unknown) => (check.error = error),
    );
    return check;
  }

  private cancelVisibilityCheck(): void {
    this.visibilityCheck?.abortController.abort();
    this.visibilityCheck = undefined;
  }

  /** Makes each sample of the request use the view at its time. */
  private async scheduleExposure(): Promise<void> {
    const { view, viewport } = this.request!;
    if (!viewport.exposure) return;
    const getView = (await import('./sample-views.ts')).createSampleViews(view, viewport.exposure, viewport.samples);
    const prepareSample = (sampleIndex: number): void => this.tileRenderer.setSampleView(getView(sampleIndex));
    this.request = { view, viewport: { ...viewport, prepareSample } };
  }

  private async prepareRequest(): Promise<RenderRequest & { raymarcher: Raymarcher }> {
    const request = this.request!;
    const raymarcher = await this.tileRenderer.shaderCache.compile(request.view);
    this.tileRenderer.setView(raymarcher, request.view);
    return { ...request, raymarcher };
  }
}

/** For a still image: throws an `InputError` with the reason if `preset` is a 3D view in which nothing can be seen. */
export async function assertViewVisible(
  renderer: SceneRenderer,
  preset: Preset,
  frame: Size,
  signal?: AbortSignal,
): Promise<void> {
  if (preset.scene !== 'mandelbox' || !(renderer instanceof MandelboxRenderer)) return;
  const reason = await renderer.findVisibilityError(preset, frame, signal);
  if (reason) throw new InputError(`nothing is visible: ${reason}`);
}

export const createMandelboxRenderer = (host: Host): MandelboxRenderer => new MandelboxRenderer(host);
