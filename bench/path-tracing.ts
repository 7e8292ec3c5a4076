import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { range } from 'es-toolkit';
import type { Rect, Size } from '../src/math/geometry.ts';
import { Exporter } from '../src/output/exporter.ts';
import { runBenchmark } from '../src/platform/node/benchmark.ts';
import { openNodeHost } from '../src/platform/node/node-host.ts';
import { loadPreset } from '../src/camera/load-preset.ts';
import type { MandelboxPreset } from '../src/presets/preset.ts';
import { getSampleJitter } from '../src/renderers/jitter.ts';
import { createFullViewport } from '../src/renderers/scene-renderer.ts';
import { getCudaBaseline } from './cuda-baseline.ts';
import { readJson, readMandelboxPreset, type PresetInput } from './fixtures.ts';
import { measureGpuMemory, trackGpuResources } from './gpu-memory.ts';
import { isCanvasFinished, openPage } from './open-page.ts';
import { printTable } from './table.ts';

/** Milliseconds per sample of a simple CUDA path tracer on an H200: one thread per pixel, and the lighting below. */
const CUDA_BASELINES = { outside: 4.89, face: 18.9, negative: 5.82 };
const BASELINE_LIGHTING = {
  shading: 'path-traced',
  palette: { stops: [{ position: 0, colour: '#e8d0b0' }] },
  lighting: {
    sun: { colour: '#ffffff', intensity: 2 },
    fill: { enabled: false },
    sky: { zenith: '#ffffff', horizon: '#ffffff', ground: '#ffffff', intensity: 1 },
    surface: { orbitTrap: false, gloss: 0 },
    shadows: { softness: 0 },
    fog: { enabled: false },
  },
};
const GALLERY_DIRECTORY = new URL('../public/gallery/', import.meta.url);
const TILE_SIDE = 32;

const createFrame = (height: string): Size => ({
  width: Math.round((Number(height) * 16) / 9),
  height: Number(height),
});

const loadView = async (input: PresetInput): Promise<MandelboxPreset> => (await loadPreset(input)) as MandelboxPreset;

/** The 3D views with these `names`, or all of them. */
function readGalleryViews(names: string[]): [name: string, input: PresetInput][] {
  const files = readdirSync(GALLERY_DIRECTORY).filter((file) => file.endsWith('.json'));
  const views = files.map((file): [string, PresetInput] => [
    basename(file, '.json'),
    readJson(new URL(file, GALLERY_DIRECTORY)),
  ]);
  return views.filter(([name, { scene }]) => scene === 'mandelbox' && (names.length === 0 || names.includes(name)));
}

async function openExporter(): Promise<Exporter & Disposable> {
  const exporter = new Exporter((await openNodeHost())!, 'mandelbox');
  return Object.assign(exporter, { [Symbol.dispose]: () => exporter.dispose() });
}

/** The time of one sample per pixel: of the baseline's views, and of the gallery's with their lighting. */
export async function benchPathTracing(baselineProgram?: string, height = '1080', ...names: string[]): Promise<void> {
  const { heading, times: baselines } = getCudaBaseline(CUDA_BASELINES, baselineProgram, ['path-traced']);
  using exporter = await openExporter();
  const measureView = async (input: PresetInput): Promise<number> =>
    (await runBenchmark(exporter, { preset: await loadView(input), size: createFrame(height) })).milliseconds;
  const rows = [];
  for (const name of Object.keys(CUDA_BASELINES)) {
    const baseline = baselines[name]!;
    const milliseconds = await measureView({ ...readMandelboxPreset(name), ...BASELINE_LIGHTING });
    rows.push([name, milliseconds.toFixed(2), baseline.toFixed(2), `${(baseline / milliseconds).toFixed(1)}×`]);
  }
  for (const [name, input] of readGalleryViews(names))
    rows.push([name, (await measureView({ ...input, shading: 'path-traced' })).toFixed(2), '', '']);
  printTable(['view', 'milliseconds', heading, 'speed-up'], rows);
}

/** Prints the RMS error of `tiles` of the gallery's path-traced views against a converged image, in 8-bit levels. */
async function printDenoiserErrors(
  frame: Size,
  tiles: Rect[],
  referenceSamples: number,
  names: string[],
): Promise<void> {
  using exporter = await openExporter();
  const rows = [];
  for (const [name, input] of readGalleryViews(names)) {
    if (input.shading !== 'path-traced') continue;
    const preset = await loadView(input);
    async function renderLevels(samples: number, denoise: boolean, renderedTiles = tiles): Promise<Uint8Array> {
      const pathTracing = { ...preset.pathTracing, denoise };
      const parts = [];
      for (const tile of renderedTiles)
        parts.push((await exporter.renderTile({ ...preset, pathTracing }, { frame, tile, samples })).rgba);
      return Buffer.concat(parts);
    }
    const reference = await renderLevels(referenceSamples, false);
    async function measureImage(samples: number, denoise: boolean): Promise<string> {
      // A first render compiles the shaders. Its count is higher, so the timed one cannot continue it.
      await renderLevels(samples + 1, denoise, tiles.slice(0, 1));
      const startTime = performance.now();
      const image = await renderLevels(samples, denoise);
      const milliseconds = performance.now() - startTime;
      const squareSum = image.reduce((sum, level, index) => sum + (level - reference[index]!) ** 2, 0);
      // Alpha has no error.
      return `${Math.sqrt(squareSum / (0.75 * image.length)).toFixed(2)} in ${milliseconds.toFixed(0)} ms`;
    }
    const row = [name];
    for (const samples of [16, 128]) row.push(await measureImage(samples, false), await measureImage(samples, true));
    rows.push(row);
  }
  printTable(['view', '16 raw', '16 denoised', '128 raw', '128 denoised'], rows);
}

export function benchDenoiser(height = '1080', referenceSamples = '4096', ...names: string[]): Promise<void> {
  const frame = createFrame(height);
  return printDenoiserErrors(frame, [createFullViewport(frame).tile], Number(referenceSamples), names);
}

/** Estimates `benchDenoiser`'s errors from evenly spread tiles, which a software adapter can render in minutes. */
export function benchDenoiserTiles(tileCount = '48', ...names: string[]): Promise<void> {
  const frame = createFrame('1080');
  const tiles = range(Number(tileCount)).map((index) => {
    const [x, y] = getSampleJitter(index);
    const getCorner = (offset: number, length: number): number => Math.round((offset + 0.5) * (length - TILE_SIDE));
    return { x: getCorner(x, frame.width), y: getCorner(y, frame.height), width: TILE_SIDE, height: TILE_SIDE };
  });
  return printDenoiserErrors(frame, tiles, 4096, names);
}

/** The peak of the page's GPU memory, with the denoiser and bloom, at rest and in flight. */
export async function benchPathTracingMemory(height = '2160'): Promise<void> {
  await using session = await openPage(trackGpuResources);
  const { page } = session;
  const frame = createFrame(height);
  await page.setViewportSize(frame);
  async function flyBetweenImages(): Promise<void> {
    const preset = { ...readMandelboxPreset('face'), shading: 'path-traced', samples: 16, pathTracing: { bloom: 0.1 } };
    await session.openPreset(preset);
    await page.keyboard.press('KeyS', { delay: 1000 });
    await page.waitForFunction(isCanvasFinished);
  }
  const completion = flyBetweenImages().then(() => true);
  let peakMegabytes = 0;
  while (!(await Promise.race([completion, setTimeout(10, false)])))
    peakMegabytes = Math.max(peakMegabytes, (await measureGpuMemory(page)).megabytes);
  const { width, height: canvasHeight } = await page.evaluate(() => studio.getCanvasState().frame);
  const canvasMegabytes = (4 * width * canvasHeight) / 1e6;
  console.log(
    `A canvas of ${width} × ${canvasHeight}: ${peakMegabytes.toFixed(0)} MB of buffers and textures at the peak,`,
  );
  console.log(`and ${canvasMegabytes.toFixed(0)} MB for each image of its swap chain.`);
}
