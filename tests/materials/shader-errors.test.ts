import { wgslFn } from 'three/tsl';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openNodeHost } from '../../src/platform/node/node-host.ts';
import { GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { createPixelKernel } from '../../src/materials/gpu/kernel.ts';
import { openExporter } from '../support/exporter.ts';

const INVALID_SHADERS = [
  ['an invalid module', 'return undeclared_name;', /undeclared_name/],
  ['a valid module', 'var table: array<vec4f, 60000>; table[index].x = 1; return table[index / 2].x;', /exceed/],
];

test.for(
  INVALID_SHADERS.flatMap((invalidShader) =>
    ['compute', 'compileComputeAsync'].map((method) => [method, ...invalidShader]),
  ),
)('Exporter.run rejects with the cause when %s builds no pipeline from %s', async ([method, , body, cause]) => {
  const log = vi.spyOn(console, 'error').mockReturnValue();
  onTestFinished(() => log.mockRestore());
  const host = await openNodeHost();
  const results = new GpuBuffer(host.gpuRenderer, 'float');
  const kernel = createPixelKernel('faulty', (_, index) => {
    results.node.element(index).assign(wgslFn(`fn faulty(index: u32) -> f32 { ${body} }`)(index));
  });
  const running = openExporter(host, 'mandelbrot').run(async () => {
    await host.gpuRenderer[method](kernel.withDispatchSize({ width: 1, height: 1 }));
    await results.read();
  });
  await expect(running).rejects.toThrow(cause);
});
