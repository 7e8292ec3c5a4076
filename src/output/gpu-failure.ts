import type { WebGPURenderer } from 'three/webgpu';
import { getDevice } from '../materials/gpu/buffer.ts';

export class GpuMemoryError extends Error {}

/** The device rejected a command, often as a consequence of another failure. */
export class GpuCommandError extends Error {}

/** The driver was reset, or the device destroyed. A new device can do the same work. */
export class DeviceLostError extends Error {}

/** Calls `listener` with each error that `device` reports, and with its loss, until `signal` aborts. */
export function onDeviceFailure(device: GPUDevice, listener: (error: Error) => void, signal?: AbortSignal): void {
  const onError = ({ error }: GPUUncapturedErrorEvent): void =>
    listener(
      error instanceof GPUOutOfMemoryError
        ? new GpuMemoryError('the GPU ran out of memory')
        : new GpuCommandError(`the GPU reported an error: ${error.message}`),
    );
  device.addEventListener('uncapturederror', onError);
  signal?.addEventListener('abort', () => device.removeEventListener('uncapturederror', onError));
  void device.lost.then(({ message }) => {
    if (!signal?.aborted) listener(new DeviceLostError(`the GPU was lost: ${message}`));
  });
}

/** Aborts when the GPU reports an error or is lost. WebGPU carries on after either, with a wrong image. */
export function watchForGpuFailure(gpuRenderer: WebGPURenderer, signal: AbortSignal): AbortSignal {
  const failureController = new AbortController();
  onDeviceFailure(getDevice(gpuRenderer), (error) => failureController.abort(error), signal);
  return failureController.signal;
}
