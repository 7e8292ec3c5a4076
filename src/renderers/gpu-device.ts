export interface OpenedDevice {
  device: GPUDevice;
  adapterInfo: GPUAdapterInfo;
}

/**
 * Requests a device from the fastest adapter of `webGpu`, with WebGPU's default limits unless `createDescriptor` raises
 * them. Resolves to `undefined` where there is no WebGPU or no adapter. The build also inlines its source in
 * `index.html`, so it must use nothing outside itself.
 */
export async function requestGpuDevice(
  webGpu: GPU | undefined,
  createDescriptor?: (adapter: GPUAdapter) => GPUDeviceDescriptor,
): Promise<OpenedDevice | undefined> {
  const adapter = await webGpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return undefined;
  return { device: await adapter.requestDevice(createDescriptor?.(adapter)), adapterInfo: adapter.info };
}

export const isSoftwareAdapterName = (name: string): boolean => /swiftshader|llvmpipe|basic render/i.test(name);

export const isSoftwareAdapter = ({ isFallbackAdapter, architecture, device, description }: GPUAdapterInfo): boolean =>
  isFallbackAdapter || [architecture, device, description].some(isSoftwareAdapterName);
