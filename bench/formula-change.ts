import type { RenderStatus } from '../src/renderers/scene-renderer.ts';
import type { PresetInput } from './fixtures.ts';
import { openPage } from './open-page.ts';
import { printTable } from './table.ts';

const CAMERA = { position: [0, 0, 3], quaternion: [0, 0, 0, 1] };

/** The formula IDs of each preset's slots. No two are equal, so each preset compiles its shaders. */
const SLOT_LISTS = [
  ['menger'],
  ['mandelbulb'],
  ['quaternion'],
  ['amazing-surf'],
  ['mandelbox'],
  ['amazing-box', 'rotate-point', 'menger', 'mandelbulb', 'sierpinski', 'amazing-surf'],
];

/** Runs in the page. Returns the milliseconds from opening `preset` to its preview, and to its finished image, on the GPU. */
async function measureOpening(preset: PresetInput): Promise<number[]> {
  const startTime = performance.now();
  async function measureUntil(isReached: (status: RenderStatus) => boolean): Promise<number> {
    while (!isReached(studio.getCanvasState().status)) await new Promise(requestAnimationFrame);
    const { device } = studio.getCanvasState().host!.gpuRenderer.backend as unknown as { device: GPUDevice };
    await device.queue.onSubmittedWorkDone();
    return performance.now() - startTime;
  }
  await studio.open(preset);
  const previewTime = await measureUntil(({ isFinished, activity }) => isFinished || activity === 'Refining');
  return [previewTime, await measureUntil(({ isFinished }) => isFinished)];
}

function createPreset(formulaIds: string[]): PresetInput {
  return { version: 1, scene: 'mandelbox', samples: 1, camera: CAMERA, formulas: formulaIds.map((id) => ({ id })) };
}

/** The time that a 1280 × 720 viewport takes to show another 3D formula, lit, at one sample per pixel. */
export async function benchFormulaChange(): Promise<void> {
  await using session = await openPage();
  await session.openPreset(createPreset(['octahedron']));
  const rows = [];
  for (const formulaIds of SLOT_LISTS) {
    const times = await session.page.evaluate(measureOpening, createPreset(formulaIds));
    rows.push([formulaIds.join(', '), ...times.map((time) => `${time.toFixed(0)} ms`)]);
  }
  console.log(`A change of 3D formula, on ${session.adapterName}:\n`);
  printTable(['slots', 'to the preview', 'to the finished image'], rows);
}
