import type { IterationSpec } from '../formulas/2d/iteration-spec.ts';

const MAX_KERNEL_COUNT = 8;

/** Keeps the WebAssembly kernels of the formulas that were compiled last. */
export class KernelCache<Kernel> {
  private readonly kernels = new Map<string, Kernel>();

  /** `variant` distinguishes the kernels of one formula. */
  getOrCompile({ steps }: IterationSpec, compile: () => Kernel, variant?: number): Kernel {
    const { kernels } = this;
    const key = JSON.stringify([steps.map(({ definition }) => definition), variant]);
    if (!kernels.has(key) && kernels.size === MAX_KERNEL_COUNT) kernels.delete(kernels.keys().next().value!);
    return kernels.getOrInsertComputed(key, compile);
  }
}
