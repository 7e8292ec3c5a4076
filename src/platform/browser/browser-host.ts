import { WebGPURenderer } from 'three/webgpu';
import type { Host, WorkerHandle } from '../../renderers/host.ts';
import { installCompilationInfoFlush } from './compilation-info.ts';
import { decodeImage } from './decode-image.ts';
import { installSchedulerYield } from './scheduler-yield.ts';
import { createWorkerHandle } from './worker-handle.ts';

/** Chromium can deadlock the page when it garbage-collects a device that has rendered, so none becomes unreachable. */
const retainedDevices = new Set<GPUDevice>();

/** The host can be used once `gpuRenderer.init()` has resolved. */
export function createBrowserHost(device: GPUDevice | 'webgl', canvas: HTMLCanvasElement): Host {
  installSchedulerYield();
  if (device !== 'webgl') {
    retainedDevices.add(device);
    installCompilationInfoFlush(device);
  }
  const backend = device === 'webgl' ? { forceWebGL: true } : { device };
  // A full-screen quad needs neither multisampling nor a depth buffer, which would take about 460 MB at 4K.
  const gpuRenderer = new WebGPURenderer({ ...backend, canvas, antialias: false, depth: false, alpha: false });
  return { gpuRenderer, startWorker, decodeImage };
}

export const startWorker = (): WorkerHandle =>
  createWorkerHandle(new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));
