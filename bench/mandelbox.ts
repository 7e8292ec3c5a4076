import { getCudaBaseline } from './cuda-baseline.ts';
import { readMandelboxPreset } from './fixtures.ts';
import { benchPreset, type BenchResult } from './measure-command.ts';
import { printTable } from './table.ts';

/** Milliseconds per frame of a simple CUDA ray marcher on an H200: one thread per pixel, a six-tap normal, a headlight. */
const CUDA_BASELINES: Record<string, number> = { outside: 1.21, face: 2.12, negative: 0.79 };
const DEEP_VIEWS = ['deep-1e-9', 'deep-1e-16', 'deep-1e-26'];

interface ViewResult extends BenchResult {
  iterations: number;
  millisecondsPerIteration: number;
}

async function measureView(name: string, shading: string, size: string): Promise<ViewResult> {
  const preset = readMandelboxPreset(name);
  const result = await benchPreset({ ...preset, shading }, { size });
  return {
    ...result,
    iterations: preset.iterations,
    millisecondsPerIteration: result.milliseconds / preset.iterations,
  };
}

const formatTime = (milliseconds?: number): string =>
  milliseconds === undefined ? 'too slow' : `${milliseconds.toFixed(3)} ms`;

/** The Mandelbox's frame times against a CUDA baseline, and the cost of an iteration under perturbation. */
export async function benchMandelbox(baselineProgram?: string, size = '1920x1080'): Promise<void> {
  const { heading, times: baselines } = getCudaBaseline(CUDA_BASELINES, baselineProgram);
  const views = [];
  for (const name of Object.keys(CUDA_BASELINES)) {
    views.push({ name, ...(await measureView(name, 'headlight', size)), lit: await measureView(name, 'lit', size) });
  }
  console.log(`The Mandelbox at ${size} on ${views[0]!.adapter}:\n`);
  printTable(
    ['view', heading, 'headlight', 'speed-up', 'default lighting', 'material'],
    views.map(({ name, milliseconds, lit, stages }) => [
      name,
      formatTime(baselines[name]),
      formatTime(milliseconds),
      `${(baselines[name]! / milliseconds).toFixed(2)}×`,
      formatTime(lit.milliseconds),
      formatTime(stages.material),
    ]),
  );

  // As in the deep views, nearly every ray of this view hits the surface.
  const face = views.find(({ name }) => name === 'face')!;
  const rows = [];
  for (const name of DEEP_VIEWS) {
    const { iterations, milliseconds, millisecondsPerIteration } = await measureView(name, 'headlight', size);
    const ratio = millisecondsPerIteration / face.millisecondsPerIteration;
    rows.push([name, iterations, formatTime(milliseconds), `${ratio.toFixed(2)}×`]);
  }
  printTable(['view', 'iterations', 'headlight', 'time per iteration, relative to face'], rows);
}
