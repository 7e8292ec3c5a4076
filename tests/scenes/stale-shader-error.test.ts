import { expect, test } from 'vitest';
import { watchForShaderErrors } from '../../src/materials/gpu/shader-errors.ts';

test('watchForShaderErrors ignores a pipeline that was requested before the scene remounted its renderer', async () => {
  const { promise, reject } = Promise.withResolvers();
  const device = {
    createComputePipeline() {},
    createComputePipelineAsync: () => promise,
    createRenderPipeline() {},
    createRenderPipelineAsync() {},
  };
  const gpuRenderer = { backend: { isWebGPUBackend: true, device } };
  const startWatch = () => watchForShaderErrors(gpuRenderer, new AbortController().signal);
  const earlierWatch = startWatch();
  const pipeline = device.createComputePipelineAsync({});
  const laterWatch = startWatch();
  reject(new Error('out of registers'));
  await expect(pipeline).rejects.toThrow('out of registers');
  expect([earlierWatch.aborted, laterWatch.aborted]).toEqual([true, false]);
});
