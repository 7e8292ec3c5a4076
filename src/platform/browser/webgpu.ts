import { DeviceLostError, GpuMemoryError, onDeviceFailure } from '../../output/gpu-failure.ts';
import { createRenderer } from '../../renderers/create-renderer.ts';
import { isSoftwareAdapter, requestGpuDevice, type OpenedDevice } from '../../renderers/gpu-device.ts';
import type { GraphicsBackend, DeviceLossReason } from './backend.ts';
import { createBrowserHost } from './browser-host.ts';

declare global {
  /** The first device, which a script that `vite.config.ts` adds to the page requests before the modules load. */
  var prefetchedDevice: Promise<OpenedDevice | undefined> | undefined;
}

/** Resolves to `undefined` if the browser has no WebGPU adapter. */
export async function openWebGpu(): Promise<GraphicsBackend | undefined> {
  // The prefetch can find no adapter while the browser's GPU process is starting.
  const result = (await globalThis.prefetchedDevice) ?? (await requestGpuDevice(navigator.gpu));
  globalThis.prefetchedDevice = undefined;
  if (!result) return undefined;
  const { device, adapterInfo } = result;
  const { vendor, architecture, description } = adapterInfo;
  const name = description || `${vendor} ${architecture}`.trim() || 'Unnamed GPU';
  return {
    adapter: { name, isSoftware: isSoftwareAdapter(adapterInfo), hasWebGpu: true },
    lost: waitForDeviceLoss(device),
    createHost: (canvas) => createBrowserHost(device, canvas),
    createRenderer,
  };
}

/**
 * An out-of-memory error counts as a loss, because the device would continue with invalid buffers. Unmounting the scene
 * frees its buffers. `device.destroy()` is not called, since it can hang Chromium's page during rendering.
 */
function waitForDeviceLoss(device: GPUDevice): Promise<DeviceLossReason> {
  return new Promise((resolve) => {
    onDeviceFailure(device, (error) => {
      if (error instanceof GpuMemoryError) resolve('out-of-memory');
      if (error instanceof DeviceLostError) resolve('reset');
    });
  });
}
