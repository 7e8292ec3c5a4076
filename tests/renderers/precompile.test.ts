import { expect, onTestFinished, test, vi } from 'vitest';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { createMandelboxPreset, loadMandelboxFixture, openMandelboxRenderer } from '../support/mandelbox-renderer.ts';

const harness = openMandelboxRenderer();
const viewport = createFullViewport({ width: 64, height: 36 });

test('precompile starts the compilation that renderFrame then uses, and ignores WGSL that is not allowed', async () => {
  const { renderer, host } = harness;
  const compile = vi.spyOn(host.gpuRenderer, 'compileComputeAsync').mockReturnValue(new Promise(() => {}));
  onTestFinished(() => compile.mockRestore());
  const listKernelNames = () => compile.mock.calls.map(([kernel]) => kernel.name);
  const menger = createMandelboxPreset({ formulas: [{ id: 'menger' }] });

  renderer.setPreset(createMandelboxPreset(), viewport);
  renderer.precompile(
    createMandelboxPreset({ distanceFunction: { code: 'fn estimate(p: vec3f) -> f32 { return p.x; }' } }),
  );
  renderer.precompile(menger);
  await expect.poll(listKernelNames).toContain('raymarch');
  renderer.setPreset(menger, viewport);
  expect(renderer.renderFrame().activity).toBe('Compiling the shader');
  await host.gpuRenderer.backend.device.queue.onSubmittedWorkDone();
  expect(listKernelNames()).toEqual([...new Set(listKernelNames())]);
});

test('the perturbation shader of a view near the surface compiles after the finished image', async () => {
  const { renderer, host } = harness;
  const preset = createMandelboxPreset({ ...loadMandelboxFixture('face.json').preset, shading: 'headlight' });
  renderer.setPreset(preset, viewport);
  await renderer.renderToCompletion();
  await expect.poll(() => renderer.display.isStatic).toBe(true);
  const compile = vi.spyOn(host.gpuRenderer, 'compileComputeAsync').mockReturnValue(new Promise(() => {}));
  onTestFinished(() => compile.mockRestore());
  const poll = vi.spyOn(renderer.tileRenderer.shaderCache, 'poll');
  const hasRequestedPerturbation = () => poll.mock.calls.some(([{ isDeep }]) => isDeep);

  await expect.poll(() => renderer.renderFrame().isFinished).toBe(true);
  expect(hasRequestedPerturbation()).toBe(false);
  await expect.poll(hasRequestedPerturbation).toBe(true);
});
