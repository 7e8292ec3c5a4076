import type { Size } from '../../../math/geometry.ts';
import { createPixelReader, type PixelReader } from '../../../output/pixel-reader.ts';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import { createRenderer } from '../../../renderers/create-renderer.ts';
import type { Host } from '../../../renderers/host.ts';
import { createFullViewport, type SceneRenderer } from '../../../renderers/scene-renderer.ts';
import { runAndReportErrors } from '../../../state/notifications.ts';
import { ResourceStack } from '../../../materials/gpu/resource-stack.ts';

/** A superseded render is aborted only after this delay, so the inset still updates while the cursor keeps moving. */
const STALE_RENDER_TIMEOUT_MILLISECONDS = 300;

/** Renders the most recently set preset into a 2D canvas, with a `SceneRenderer` that it owns. */
export class InsetRenderer {
  private readonly resources = new ResourceStack();
  private readonly renderer: SceneRenderer;
  private readonly reader: PixelReader;
  private pendingRequest?: { preset: MandelbrotPreset; size: Size };
  private abortController = new AbortController();
  private renderQueue: Promise<void> = Promise.resolve();
  private readonly canvas: HTMLCanvasElement;

  constructor(host: Host, canvas: HTMLCanvasElement) {
    this.canvas = canvas;
    this.renderer = this.resources.add(createRenderer('mandelbrot', host));
    this.reader = this.resources.add(createPixelReader(host.gpuRenderer, this.renderer.framebuffer));
  }

  setPreset(preset: MandelbrotPreset, size: Size): void {
    const isQueued = this.pendingRequest !== undefined;
    this.pendingRequest = { preset, size };
    this.canvas.ariaBusy = 'true';
    if (isQueued) return;
    const staleController = this.abortController;
    setTimeout(() => staleController.abort(), STALE_RENDER_TIMEOUT_MILLISECONDS);
    this.renderQueue = this.renderQueue.then(() => runAndReportErrors(() => this.renderPendingRequest()));
  }

  dispose(): void {
    this.pendingRequest = undefined;
    this.abortController.abort();
    void this.renderQueue.then(() => this.resources.dispose());
  }

  private async renderPendingRequest(): Promise<void> {
    if (!this.pendingRequest) return;
    const { preset, size } = this.pendingRequest;
    this.pendingRequest = undefined;
    this.abortController = new AbortController();
    this.renderer.setPreset(preset, createFullViewport(size));
    await this.renderer.renderToCompletion(this.abortController.signal);
    const { rgba } = await this.reader.read(8);
    const context = Object.assign(this.canvas, size, {
      ariaBusy: String(this.pendingRequest !== undefined),
    }).getContext('2d')!;
    context.putImageData(new ImageData(new Uint8ClampedArray(rgba.buffer), size.width), 0, 0);
  }
}
