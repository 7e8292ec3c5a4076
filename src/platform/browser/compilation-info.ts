import { waitForQueue } from '../../materials/gpu/queue.ts';

/**
 * Makes `getCompilationInfo` settle on an idle `device`. Chromium sends that request to its GPU process only with later
 * commands. three awaits it after a pipeline is rejected, so an export, which then submits nothing, would never end.
 */
export function installCompilationInfoFlush(device: GPUDevice): void {
  const createShaderModule = device.createShaderModule.bind(device);
  device.createShaderModule = (descriptor) => {
    const module = createShaderModule(descriptor);
    const getCompilationInfo = module.getCompilationInfo.bind(module);
    module.getCompilationInfo = async () => {
      const info = getCompilationInfo();
      await waitForQueue(device.queue, info);
      return info;
    };
    return module;
  };
}
