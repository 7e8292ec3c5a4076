import { isEqual } from 'es-toolkit';
import { screenUV, vec2, vec4 } from 'three/tsl';
import { NodeMaterial, QuadMesh, type RenderTarget } from 'three/webgpu';
import type { Size } from '../../math/geometry.ts';
import { OptionError } from '../../parameters/option-error.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import type { Host } from '../host.ts';
import { createMandelbrotRenderer } from '../mandelbrot/renderer.ts';
import { createFullViewport, MAX_TILE_PIXELS, type SceneRenderer } from '../scene-renderer.ts';

/** Renders a 2D preset progressively into a render target. */
export class TextureRenderer {
  private readonly renderer: SceneRenderer<MandelbrotPreset>;
  private readonly material = new NodeMaterial();
  private readonly quad = new QuadMesh(this.material);
  private request?: { preset: MandelbrotPreset; size: Size };
  private isFinished = false;
  private readonly host: Host;
  private readonly target: RenderTarget;

  constructor(host: Host, target: RenderTarget) {
    this.host = host;
    this.target = target;
    this.renderer = createMandelbrotRenderer(host);
    // A geometry's v coordinate is 0 at the bottom, so that is the texture's first row.
    this.material.fragmentNode = vec4(
      this.renderer.framebuffer.sampleColour(vec2(screenUV.x, screenUV.y.oneMinus())),
      1,
    );
  }

  /** Call once per frame. Returns whether the image is finished. */
  renderFrame(preset: MandelbrotPreset, size: Size): boolean {
    if (!isEqual(this.request, { preset, size })) this.setRequest(preset, size);
    if (this.isFinished) return true;
    const { gpuRenderer } = this.host;
    this.isFinished = this.renderer.renderFrame().isFinished;
    const previousTarget = gpuRenderer.getRenderTarget();
    gpuRenderer.setRenderTarget(this.target);
    this.quad.render(gpuRenderer);
    gpuRenderer.setRenderTarget(previousTarget);
    return this.isFinished;
  }

  dispose(): void {
    this.material.dispose();
    this.renderer.dispose();
  }

  private setRequest(preset: MandelbrotPreset, size: Size): void {
    if (size.width * size.height > MAX_TILE_PIXELS)
      throw new OptionError('size', `a texture has at most ${MAX_TILE_PIXELS} pixels`);
    this.request = { preset, size };
    this.isFinished = false;
    this.target.setSize(size.width, size.height);
    this.renderer.setPreset(preset, createFullViewport(size, preset.samples));
  }
}
