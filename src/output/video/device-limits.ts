/** Requests the adapter's maximum buffer size, because a zoom's exponential maps occupy one buffer. */
export const getMaxBufferLimits = ({ limits }: GPUAdapter): GPUDeviceDescriptor => ({
  requiredLimits: {
    maxBufferSize: limits.maxBufferSize,
    maxStorageBufferBindingSize: limits.maxStorageBufferBindingSize,
  },
});
