import { expect, onTestFinished, test } from 'vitest';
import { PixelStatus } from '../../src/materials/mandelbrot/result.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { verifyImage } from '../../src/renderers/mandelbrot/exact/verify-image.ts';
import { createExactEngine } from '../../src/renderers/mandelbrot/exact/engine.ts';
import { createMandelbrotRenderer } from '../../src/renderers/mandelbrot/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from '../support/gpu.ts';

test('verifyImage matches every stable pixel of a correct image, and counts corrupted pixels', async () => {
  const host = await openTestHost();
  const [renderer, engine] = [createMandelbrotRenderer(host), createExactEngine(host)];
  onTestFinished(() => [renderer, engine].forEach((resource) => resource.dispose()));
  const job = { preset: createPreset('mandelbrot', { maxIterations: 100 }), frame: { width: 48, height: 27 } };
  renderer.setPreset(job.preset, createFullViewport(job.frame));
  await renderer.renderToCompletion();
  const verifyWith = (transformResult) =>
    verifyImage(engine, {
      ...job,
      maxIterations: renderer.limit,
      readPixelResults: async (pixels) => (await renderer.readPixelResults(pixels)).map(transformResult),
    });

  const { sampled, stable, agreeing } = await verifyWith((result) => result);
  expect([sampled, agreeing]).toEqual([192, stable]);
  expect(stable).toBeGreaterThan(185);

  // The top row of the sample lies well outside the set.
  const corruptions = [{ count: 77 }, { status: PixelStatus.interior }, { status: PixelStatus.pending }];
  expect((await verifyWith((result, index) => ({ ...result, ...corruptions[index] }))).agreeing).toBe(stable - 3);
});
