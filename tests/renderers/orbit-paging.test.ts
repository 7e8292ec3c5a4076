import { beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { createPreset } from '../../src/presets/preset.ts';
import { PageCache } from '../../src/renderers/mandelbrot/page-cache.ts';
import { computePageLayout } from '../../src/renderers/mandelbrot/page-layout.ts';
import { ReferenceOrbit } from '../../src/renderers/mandelbrot/reference-orbit.ts';
import { createReferenceRequest } from '../../src/renderers/mandelbrot/reference-reuse.ts';
import { createMandelbrotRenderer } from '../../src/renderers/mandelbrot/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from '../support/gpu.ts';
import { computeMatchRatios, loadFixture } from '../support/mandelbrot-oracle.ts';

vi.mock('../../src/renderers/mandelbrot/page-layout.ts', { spy: true });
vi.mock('../../src/renderers/mandelbrot/reference-reuse.ts', { spy: true });
const upload = vi.spyOn(PageCache.prototype, 'upload');
const rebuildChunk = vi.spyOn(ReferenceOrbit.prototype, 'rebuildChunk');

let renderer;
beforeAll(async () => {
  renderer = createMandelbrotRenderer(await openTestHost());
  return () => renderer.dispose();
});

beforeEach(() => {
  renderer.reset();
  for (const spy of [computePageLayout, createReferenceRequest, rebuildChunk]) spy.mockReset();
});

/** Makes short orbits page, with chunks of `chunkSteps` and the given changes to the layout. */
async function shrinkPages(chunkSteps, layoutChanges) {
  const layouts = await vi.importActual('../../src/renderers/mandelbrot/page-layout.ts');
  const requests = await vi.importActual('../../src/renderers/mandelbrot/reference-reuse.ts');
  createReferenceRequest.mockImplementation((view) => ({ ...requests.createReferenceRequest(view), chunkSteps }));
  computePageLayout.mockImplementation((request) => ({ ...layouts.computePageLayout(request), ...layoutChanges }));
}

async function renderRaw(preset, frame, ...options) {
  renderer.setPreset(preset, createFullViewport(frame));
  await renderer.renderToCompletion(...options);
  return renderer.readRaw();
}

test.each([
  ['11-star-2e-1000.json', 300],
  ['15-ship-1e-50.json', 50],
  ['19-julia-1e-56.json', 50],
  ['hybrid-tricorn-1e-100.json', 50],
])('%s agrees with GMP when only three of its pages fit', async (file, chunkSteps) => {
  await shrinkPages(chunkSteps, { slotCount: 3, residentSteps: 3 * chunkSteps });
  const { preset, frame, samples } = loadFixture(file);
  const { counts, distances } = computeMatchRatios(await renderRaw(preset, frame), frame.width, samples);
  expect(counts).toBeGreaterThanOrEqual(0.98);
  expect(distances).toBeGreaterThanOrEqual(0.95);
  expect(upload.mock.contexts.at(-1).isPaged).toBe(true);
});

// Just beyond the cusp, at c = 1/4 + ε, an orbit takes π/√ε iterations and a few more to escape.
const createCuspPreset = (re, maxIterations) =>
  createPreset('mandelbrot', { view: { re, im: '0', radius: '3e-22' }, maxIterations });

test('an orbit that is longer than the GPU buffer has the right counts, and reports its progress', async () => {
  const progressValues = [];
  const onProgress = (progress) => progressValues.push(progress);
  const { iterations } = await renderRaw(
    createCuspPreset('0.2500000000001', 12e6),
    { width: 4, height: 2 },
    undefined,
    onProgress,
  );
  for (const count of iterations) expect(Math.abs(count - Math.PI / Math.sqrt(1e-13))).toBeLessThan(10);
  expect(progressValues.some((progress) => progress > 0.3 && progress < 0.7)).toBe(true);
});

test('a render that is aborted while a page is rebuilt rejects', async () => {
  await shrinkPages(1024, { slotCount: 3, residentSteps: 3 * 1024 });
  const controller = new AbortController();
  rebuildChunk.mockImplementationOnce(function (page) {
    const load = this.rebuildChunk(page);
    controller.abort();
    return load;
  });
  const { preset, frame } = loadFixture('08-rings-1e-100.json');
  await expect(renderRaw(preset, frame, controller.signal)).rejects.toMatchObject({ name: 'AbortError' });
});

test('an orbit that outgrows the page table is refused', async () => {
  await shrinkPages(1024, { slotCount: 3, maxSteps: 8 * 1024 });
  await expect(renderRaw(createCuspPreset('0.25', 1e6), { width: 4, height: 2 })).rejects.toThrow(
    'maxIterations: this view needs a reference orbit longer than the limit of 8192 steps',
  );
});
