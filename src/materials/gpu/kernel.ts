import { Fn, globalId, If, uniform } from 'three/tsl';
import { Vector2, type ComputeNode, type Node, type WebGPURenderer } from 'three/webgpu';
import type { Size } from '../../math/geometry.ts';

export interface PixelKernel {
  /** Sets the dispatch to cover `size` pixels, and returns the node to pass to `WebGPURenderer.compute`. */
  withDispatchSize(size: Size): ComputeNode;
  dispose(): void;
}

/** Creates a compute pass. The caller sets its `dispatchSize`, in workgroups, before each dispatch. */
export function createKernel(name: string, workgroupSize: number[], body: () => void): ComputeNode {
  const main = Fn(() => {
    body();
  });
  return main().computeKernel(workgroupSize).setName(name);
}

/**
 * Builds each of `kernels` in a task of its own, so that the driver compiles one while three builds the next. Given a
 * list, three would wait for a display frame between them.
 */
export async function compileKernels(gpuRenderer: WebGPURenderer, kernels: ComputeNode[]): Promise<void> {
  await Promise.all(
    kernels.map(async (kernel) => {
      await self.scheduler?.yield?.();
      await gpuRenderer.compileComputeAsync(kernel);
    }),
  );
}

/** Creates a pass with one thread per pixel. `index` is the pixel's row-major index from the top left. */
export function createPixelKernel(
  name: string,
  body: (pixel: Node<'uvec2'>, index: Node<'uint'>) => void,
  [groupWidth, groupHeight]: readonly [number, number] = [16, 8],
): PixelKernel {
  const bounds = uniform(new Vector2(), 'uvec2');
  const kernel = createKernel(name, [groupWidth, groupHeight], () => {
    If(globalId.x.lessThan(bounds.x).and(globalId.y.lessThan(bounds.y)), () => {
      body(globalId.xy, globalId.y.mul(bounds.x).add(globalId.x).toVar());
    });
  });
  return {
    withDispatchSize({ width, height }) {
      bounds.value.set(width, height);
      kernel.dispatchSize = [Math.ceil(width / groupWidth), Math.ceil(height / groupHeight), 1];
      return kernel;
    },
    dispose: () => kernel.dispose(),
  };
}
