import { If, uniform } from 'three/tsl';
import type { WebGPURenderer } from 'three/webgpu';
import { getSampleFraction, getSubFrameCount, type Exposure } from '../../animation/shutter.ts';
import { panTo } from '../../camera/navigation.ts';
import { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import { createPixelKernel } from '../../materials/gpu/kernel.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import { getSampleJitter } from '../../renderers/jitter.ts';
import type { ProgressCallback, SceneRenderer, Viewport } from '../../renderers/scene-renderer.ts';

/** Blurs a 2D tile: each sample is a view of its own, at its time and with its jitter. */
export class SubFrameAverager {
  private readonly resources = new ResourceStack();
  private readonly mean: Framebuffer;
  private readonly kernel: ReturnType<typeof createPixelKernel>;
  private readonly isFirst = uniform(0);
  private readonly isLast = uniform(0);
  private readonly gpuRenderer: WebGPURenderer;
  private readonly renderer: SceneRenderer;

  constructor(gpuRenderer: WebGPURenderer, renderer: SceneRenderer) {
    [this.gpuRenderer, this.renderer] = [gpuRenderer, renderer];
    this.mean = this.resources.add(new Framebuffer(gpuRenderer));
    this.kernel = this.resources.add(
      createPixelKernel('addSubFrame', (_, index) => {
        const pixel = renderer.framebuffer.pixels.node.element(index);
        this.mean.addSample(index, pixel.xyz, this.isFirst.equal(1));
        If(this.isLast.equal(1), () => void pixel.assign(this.mean.pixels.node.element(index)));
      }),
    );
  }

  /** Leaves the mean in the renderer's framebuffer, and the iteration results of the middle sub-frame in the renderer. */
  async render(
    exposure: Exposure,
    viewport: Viewport,
    signal: AbortSignal,
    onProgress: ProgressCallback,
  ): Promise<void> {
    const { renderer } = this;
    const count = getSubFrameCount(viewport.samples);
    const pixelSize = 2 / viewport.frame.height;
    this.mean.resize(viewport.tile);
    renderer.reset?.();
    for (let completed = 0; completed < count; completed++) {
      const sampleIndex = count - 1 - completed;
      const preset = exposure(getSampleFraction(sampleIndex, count)) as MandelbrotPreset;
      const [right, down] = getSampleJitter(sampleIndex);
      const view = panTo(preset.view, [right * pixelSize, -down * pixelSize]);
      renderer.setPreset({ ...preset, view }, { ...viewport, samples: Math.round(viewport.samples / count) });
      await renderer.renderToCompletion(signal, (progress) => onProgress((completed + progress) / count));
      this.isFirst.value = Number(completed === 0);
      this.isLast.value = Number(sampleIndex === 0);
      this.gpuRenderer.compute(this.kernel.withDispatchSize(viewport.tile));
    }
  }

  dispose(): void {
    this.resources.dispose();
  }
}
