import { Exporter } from '../../output/exporter.ts';
import { getMaxBufferLimits } from '../../output/video/device-limits.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { Scene } from '../../presets/preset.ts';
import { requestGpuDevice } from '../../renderers/gpu-device.ts';
import type { WorkerHandle } from '../../renderers/host.ts';
import { createBrowserHost } from './browser-host.ts';
import { retryDeviceRequest } from './device-retry.ts';
import { createWorkerHandle } from './worker-handle.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';

/** Runs `task` on a dedicated GPU device, so that an error or a loss in the export or the viewport does not affect the other. */
export async function withExporter(
  scene: Scene,
  signal: AbortSignal,
  task: (exporter: Exporter) => Promise<void>,
  subtileCount?: number,
): Promise<void> {
  const { device } =
    (await retryDeviceRequest(() => requestGpuDevice(navigator.gpu, getMaxBufferLimits), signal)) ?? {};
  if (!device)
    throw new InputError('The browser offers no WebGPU device for the export. Reload the page, and try again.');
  using resources = new ResourceStack();
  resources.defer(() => device.destroy());
  const host = createBrowserHost(device, document.createElement('canvas'));
  resources.add(await host.gpuRenderer.init());
  const exporter = resources.add(
    new Exporter({ ...host, startEncoder, cores: navigator.hardwareConcurrency }, scene, signal, subtileCount),
  );
  await exporter.run(task);
}

const startEncoder = (): WorkerHandle =>
  createWorkerHandle(new Worker(new URL('./encoder-worker.ts', import.meta.url), { type: 'module' }));
