// SwiftShader has no shader cache, and compiling is most of a page's cost. A device does reuse a pipeline that is still
// referenced, so a blank page owns the devices and their pipelines, and lends them to the pages that it opens.

/** Runs in the blank page. Defines `acquireDevice(page, descriptor)`, where `page` is the borrower's `window`. */
export function installDevicePool() {
  const PIPELINE_METHODS = ['Compute', 'Render'].flatMap((kind) => [
    `create${kind}Pipeline`,
    `create${kind}PipelineAsync`,
  ]);
  const entries = new Set();

  async function createEntry(descriptor) {
    const adapter = await navigator.gpu.requestAdapter();
    const device = await adapter.requestDevice(descriptor);
    const entry = { device, key: JSON.stringify(descriptor), pipelines: [] };
    entries.add(entry);
    void device.lost.then((info) => {
      entries.delete(entry);
      entry.lease?.resolveLost(info);
    });
    return entry;
  }

  /** Removes whatever the borrower attached to the device, which would keep its whole page in memory. */
  function releaseDevice(entry) {
    entry.lease.controller.abort();
    entry.lease = undefined;
    entry.device.onuncapturederror = null;
    for (const name of Object.keys(entry.device)) delete entry.device[name];
    Object.setPrototypeOf(entry.device, GPUDevice.prototype);
  }

  globalThis.acquireDevice = async (page, descriptor) => {
    const key = JSON.stringify(descriptor);
    const entry =
      entries.values().find((other) => other.key === key && !other.lease) ?? (await createEntry(descriptor));
    const { device, pipelines } = entry;
    const { prototype } = page.GPUDevice;
    const { promise: lost, resolve: resolveLost } = Promise.withResolvers();
    const controller = new AbortController();
    const { signal } = controller;
    entry.lease = { controller, resolveLost };
    page.addEventListener('pagehide', () => releaseDevice(entry), { signal });

    // The page's own prototype makes a test's patches of `GPUDevice` apply.
    Object.setPrototypeOf(device, prototype);
    Object.defineProperty(device, 'lost', { value: lost, enumerable: true, configurable: true });
    device.addEventListener = (type, listener) => prototype.addEventListener.call(device, type, listener, { signal });
    for (const method of PIPELINE_METHODS) {
      device[method] = (pipelineDescriptor) => {
        const result = prototype[method].call(device, pipelineDescriptor);
        void Promise.allSettled([result]).then(([{ value }]) => pipelines.push(value));
        return result;
      };
    }
    // Only an export passes a descriptor, and it destroys its device when it ends.
    if (descriptor) device.destroy = () => releaseDevice(entry);
    return device;
  };
}

/** Runs in a page that the blank page has opened. */
export function borrowDevices() {
  if (!globalThis.GPUAdapter) return;
  GPUAdapter.prototype.requestDevice = (descriptor) => opener.acquireDevice(window, descriptor);
}
