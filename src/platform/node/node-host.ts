import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { WebGPURenderer } from 'three/webgpu';
import { create, globals } from 'webgpu';
import type { ExportHost } from '../../output/exporter.ts';
import { isSoftwareAdapter, requestGpuDevice } from '../../renderers/gpu-device.ts';
import type { WorkerHandle } from '../../renderers/host.ts';
import { resolveSibling } from './sibling-module.ts';

export interface NodeHost extends ExportHost {
  adapter: GPUAdapterInfo;
}

export interface NodeHostOptions {
  /** A substring of the adapter's name. */
  adapterName?: string;
  /** If omitted, the device has WebGPU's default limits. */
  getDeviceDescriptor?(adapter: GPUAdapter): GPUDeviceDescriptor;
}

/** Opens the GPU through Dawn. Resolves to undefined if there is no adapter. */
export async function openNodeHost({ adapterName, getDeviceDescriptor }: NodeHostOptions = {}): Promise<
  NodeHost | undefined
> {
  const dawn = create(adapterName ? [`adapter=${adapterName}`] : []);
  const opened = await requestGpuDevice(dawn, getDeviceDescriptor);
  if (!opened) return undefined;
  installBrowserGlobals(dawn);
  const { device, adapterInfo } = opened;
  if (isSoftwareAdapter(adapterInfo)) throttleDawnPolling();
  const canvas = { width: 1, height: 1, style: {} } as HTMLCanvasElement;
  const gpuRenderer = await new WebGPURenderer({ device, canvas }).init();
  return {
    gpuRenderer,
    adapter: adapterInfo,
    startWorker: () => startThread(resolveSibling('worker')),
    startEncoder: () => startThread(resolveSibling('encoder-worker')),
    cores: availableParallelism(),
    decodeImage: async (png) => (await import('../../formats/image/decode-png.ts')).decodePng(png),
  };
}

/** The globals that three expects. Dawn also needs its root object kept alive. */
function installBrowserGlobals(dawn: GPU): void {
  // Only the animation loop reads `requestAnimationFrame` from `self`. With a global one, `compileComputeAsync` would
  // wait 100 ms for a frame after each kernel.
  const self = {
    scheduler: { yield: () => setImmediate() },
    requestAnimationFrame: () => 0,
    cancelAnimationFrame() {},
  };
  Object.assign(globalThis, globals, { self });
  Object.defineProperty(globalThis, 'navigator', {
    value: { gpu: dawn, userAgent: '', hardwareConcurrency: availableParallelism() },
    configurable: true,
  });
}

/**
 * Dawn polls for completed work in a loop of the global `setImmediate`, which occupies a core. A software adapter needs
 * that core, so it is polled once per millisecond.
 */
function throttleDawnPolling(): void {
  Object.assign(globalThis, { setImmediate: (callback: () => void) => setTimeout(callback, 1) });
}

export function startThread(moduleUrl: URL): WorkerHandle {
  const worker = new Worker(moduleUrl);
  return {
    endpoint: nodeEndpoint(worker),
    onFailure(listener) {
      for (const event of ['error', 'messageerror']) worker.on(event, (error: Error) => listener(error.message));
      worker.on('exit', (status) => listener(`it exited with status ${status}`));
    },
    terminate: () => void worker.terminate(),
  };
}
