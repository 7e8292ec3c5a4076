import { concatenateStrips, type BitDepth, type Pixels } from '../formats/image/pixels.ts';
import { getDevice } from '../materials/gpu/buffer.ts';
import { waitForQueue } from '../materials/gpu/queue.ts';
import { watchForShaderErrors } from '../materials/gpu/shader-errors.ts';
import { ResourceStack } from '../materials/gpu/resource-stack.ts';
import type { Preset, Scene } from '../presets/preset.ts';
import { createRenderer } from '../renderers/create-renderer.ts';
import type { Host } from '../renderers/host.ts';
import type { ProgressCallback, SceneRenderer, Viewport } from '../renderers/scene-renderer.ts';
import { StripEncoder, type EncoderHost } from './encoders/strip-encoder.ts';
import { GpuCommandError, watchForGpuFailure } from './gpu-failure.ts';
import { createPixelReader, type PixelReader } from './pixel-reader.ts';
import { splitIntoStrips } from './strips.ts';
import { SubFrameAverager } from './video/sub-frame-averager.ts';

export type ExportHost = Host & EncoderHost;

/** The resources of one export: a scene renderer, a pixel reader and encoder threads. */
export class Exporter {
  readonly renderer: SceneRenderer;
  readonly reader: PixelReader;
  readonly encoders: StripEncoder;
  /** Aborts when the export is cancelled or the GPU fails. */
  readonly signal: AbortSignal;
  private readonly resources = new ResourceStack();
  private readonly shaderFailure: AbortSignal;
  private averager?: SubFrameAverager;
  private readonly disposeController = new AbortController();
  readonly host: ExportHost;
  /** Each tile is rendered in this many subtiles. Values above 1 reduce GPU memory use. */
  private readonly subtileCount: number;

  constructor(
    host: ExportHost,
    scene: Scene,
    cancelSignal: AbortSignal = new AbortController().signal,
    subtileCount = 1,
  ) {
    this.host = host;
    this.subtileCount = subtileCount;
    this.shaderFailure = watchForShaderErrors(host.gpuRenderer, this.disposeController.signal);
    const gpuFailure = watchForGpuFailure(host.gpuRenderer, this.disposeController.signal);
    this.signal = AbortSignal.any([cancelSignal, this.disposeController.signal, gpuFailure, this.shaderFailure]);
    this.renderer = this.resources.add(createRenderer(scene, host));
    this.reader = this.resources.add(createPixelReader(host.gpuRenderer, this.renderer.framebuffer));
    this.encoders = this.resources.add(new StripEncoder(host));
    this.signal.addEventListener('abort', () => this.encoders.dispose(this.signal.reason));
  }

  /** Runs `task`. After a cancellation or GPU failure, rejects with that root cause instead of a secondary error. */
  async run<Result>(task: (exporter: Exporter) => Promise<Result>): Promise<Result> {
    try {
      const result = await task(this);
      this.signal.throwIfAborted();
      return result;
    } catch (error) {
      if (this.signal.aborted && !(this.signal.reason instanceof GpuCommandError)) throw this.signal.reason;
      // A lost device or a rejected pipeline can be reported after the read-back or command that failed because of it.
      await waitForQueue(getDevice(this.host.gpuRenderer).queue).catch(() => {});
      throw this.shaderFailure.reason ?? this.signal.reason ?? error;
    }
  }

  async renderTile(
    preset: Preset,
    viewport: Viewport,
    depth: BitDepth = 8,
    onProgress?: ProgressCallback,
  ): Promise<Pixels> {
    return concatenateStrips(await this.renderSubtiles(preset, viewport, () => this.reader.read(depth), onProgress));
  }

  /** Renders a tile in full-width subtiles, and returns what `read` takes from the renderer after each. */
  async renderSubtiles<Result>(
    preset: Preset,
    viewport: Viewport,
    read: () => Promise<Result>,
    onProgress?: ProgressCallback,
  ): Promise<Result[]> {
    const { x, y, width, height } = viewport.tile;
    const subtiles = [];
    for (const subtile of splitIntoStrips({ width, height }, 0, width * Math.ceil(height / this.subtileCount))) {
      if (this.subtileCount > 1) this.renderer.reset?.();
      await this.render(preset, { ...viewport, tile: { ...subtile, x, y: y + subtile.y } }, (progress) =>
        onProgress?.((subtile.y + progress * subtile.height) / height),
      );
      subtiles.push(await read());
      this.signal.throwIfAborted();
    }
    return subtiles;
  }

  /** Aborts `signal` with `reason`, which stops rendering and encoding. */
  abort(reason: unknown): void {
    this.disposeController.abort(reason);
  }

  dispose(): void {
    this.disposeController.abort();
    this.resources.dispose();
  }

  private render(preset: Preset, viewport: Viewport, onProgress: ProgressCallback): Promise<void> {
    // The 3D renderer spreads its own samples over an exposure.
    if (viewport.exposure && preset.scene === 'mandelbrot') {
      this.averager ??= this.resources.add(new SubFrameAverager(this.host.gpuRenderer, this.renderer));
      return this.averager.render(viewport.exposure, viewport, this.signal, onProgress);
    }
    this.renderer.setPreset(preset, viewport);
    return this.renderer.renderToCompletion(this.signal, onProgress);
  }
}
