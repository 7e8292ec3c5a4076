import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { getDevice, GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { createPixelKernel } from '../../src/materials/gpu/kernel.ts';
import { openTestHost } from '../support/gpu.ts';

let gpuRenderer;
beforeAll(async () => ({ gpuRenderer } = await openTestHost()));

const readWords = async (buffer) => [...new Uint32Array(await buffer.read())];

test('a compiled kernel uses the current GpuBuffer after resize and swap', async () => {
  const [source, target] = [new GpuBuffer(gpuRenderer, 'uint', 2), new GpuBuffer(gpuRenderer, 'uint', 2)];
  const kernel = createPixelKernel('addOne', (_, index) => {
    target.node.element(index).assign(source.readOnly.element(index).add(1));
  });
  source.write(Uint32Array.of(5, 7));
  gpuRenderer.compute(kernel.withDispatchSize({ width: 2, height: 1 }));
  expect(await readWords(target)).toEqual([6, 8]);

  for (const buffer of [source, target]) buffer.resize(6);
  source.write(Uint32Array.of(1, 2, 3, 4, 5, 6));
  gpuRenderer.compute(kernel.withDispatchSize({ width: 3, height: 2 }));
  source.swap(target);
  gpuRenderer.compute(kernel.withDispatchSize({ width: 3, height: 2 }));
  expect(await readWords(target)).toEqual([3, 4, 5, 6, 7, 8]);
});

test('GpuBuffer allocates one element on the CPU, whatever its length', () => {
  const buffer = new GpuBuffer(gpuRenderer, 'vec4', 2 ** 16);
  expect([buffer.handle.size, buffer.node.value.array.byteLength]).toEqual([2 ** 20, 16]);
  buffer.dispose();
});

test('a read that completes after dispose destroys its staging buffer', async () => {
  const buffer = new GpuBuffer(gpuRenderer, 'uint');
  const createBuffer = vi.spyOn(getDevice(gpuRenderer), 'createBuffer');
  onTestFinished(() => createBuffer.mockRestore());
  const reading = buffer.read();
  const destroyStaging = vi.spyOn(createBuffer.mock.results[0].value, 'destroy');
  buffer.dispose();
  await reading;
  expect(destroyStaging).toHaveBeenCalledOnce();
});
