import type { WebGPURenderer } from 'three/webgpu';
import { GpuBuffer } from '../../materials/gpu/buffer.ts';
import type { PixelKernel } from '../../materials/gpu/kernel.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import type { IterateBindings } from '../../materials/mandelbrot/iterate/iterate-pass.ts';
import { createPageFaultPass } from '../../materials/mandelbrot/iterate/paging.ts';

/** Finds the pages of the reference orbit that active pixels are waiting for. */
export class PageFaultReader {
  private readonly resources = new ResourceStack();
  private readonly flags: GpuBuffer<'uint'>;
  private readonly pass: PixelKernel;
  private readonly gpuRenderer: WebGPURenderer;

  constructor(gpuRenderer: WebGPURenderer, { reference, workQueue }: IterateBindings) {
    this.gpuRenderer = gpuRenderer;
    this.flags = this.resources.add(new GpuBuffer(gpuRenderer, 'uint'));
    this.pass = this.resources.add(createPageFaultPass(reference, workQueue, this.flags));
  }

  /** Returns them in ascending order. No pixel may be beyond the first `pageCount` pages. */
  async readWaitedPages(activeCount: number, pageCount: number): Promise<number[]> {
    this.flags.extend(new Uint32Array(pageCount), 0);
    this.gpuRenderer.compute(this.pass.withDispatchSize({ width: activeCount, height: 1 }));
    return [...new Uint32Array(await this.flags.read(pageCount))].flatMap((flag, page) => (flag ? [page] : []));
  }

  dispose(): void {
    this.resources.dispose();
  }
}
