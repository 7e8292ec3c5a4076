import { sum } from 'es-toolkit';
import type { Page } from 'playwright-core';

type GpuResource = GPUBuffer | GPUTexture;

declare const liveResources: Set<GpuResource>;

/** Runs in the page, or in Node with a host open. Keeps the GPU buffers and textures that are not yet destroyed in `liveResources`. */
export function trackGpuResources(): void {
  Object.assign(globalThis, { liveResources: new Set() });
  for (const [method, { prototype }] of [
    ['createBuffer', GPUBuffer],
    ['createTexture', GPUTexture],
  ] as const) {
    const [create, { destroy }] = [GPUDevice.prototype[method], prototype];
    GPUDevice.prototype[method] = function (this: GPUDevice, descriptor: unknown) {
      const resource: GpuResource = Reflect.apply(create, this, [descriptor]);
      liveResources.add(resource);
      return resource as never;
    };
    prototype.destroy = function (this: GpuResource) {
      liveResources.delete(this);
      return destroy.call(this);
    };
  }
}

/** Runs where `trackGpuResources` did. */
export const listResourceBytes = (): number[] =>
  [...liveResources].map((resource) =>
    'size' in resource ? resource.size : resource.width * resource.height * (resource.format.includes('16') ? 8 : 4),
  );

/** Totals the resources that `trackGpuResources` holds. */
export async function measureGpuMemory(page: Page): Promise<{ resourceCount: number; megabytes: number }> {
  const byteCounts = await page.evaluate(listResourceBytes);
  return { resourceCount: byteCounts.length, megabytes: sum(byteCounts) / 1e6 };
}
