import { bool, vec2 } from 'three/tsl';
import type { WebGPURenderer } from 'three/webgpu';
import { createPixelKernel, type PixelKernel } from '../../materials/gpu/kernel.ts';
import { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import type { Size } from '../../math/geometry.ts';

/** Resamples the framebuffer to another size, so that the preview is a placeholder for pixels not yet rendered. */
export class Upscaler {
  private readonly preview: Framebuffer;
  private readonly kernel: PixelKernel;
  private readonly gpuRenderer: WebGPURenderer;
  private readonly framebuffer: Framebuffer;

  constructor(gpuRenderer: WebGPURenderer, framebuffer: Framebuffer) {
    this.gpuRenderer = gpuRenderer;
    this.framebuffer = framebuffer;
    this.preview = new Framebuffer(gpuRenderer);
    this.kernel = createPixelKernel('upscale', (pixel, index) => {
      framebuffer.addSample(
        index,
        this.preview.sampleColour(vec2(pixel).add(0.5).div(framebuffer.sizeNode)),
        bool(true),
      );
    });
  }

  upscaleTo(size: Size): void {
    const { preview, framebuffer } = this;
    if (size.width === framebuffer.size.width && size.height === framebuffer.size.height) return;
    preview.swap(framebuffer);
    framebuffer.resize(size);
    this.gpuRenderer.compute(this.kernel.withDispatchSize(size));
    preview.resize({ width: 1, height: 1 });
  }

  dispose(): void {
    this.kernel.dispose();
    this.preview.dispose();
  }
}
