import { OptionError } from '../../parameters/option-error.ts';
import type { Preset } from '../../presets/preset.ts';
import { createAnimationJob, type TimingOptions } from './animation.ts';
import type { JobOptions, PreparedJob } from './run-job.ts';
import { resolveView, type ViewOptions } from './view.ts';

export interface BenchmarkOptions extends Omit<ViewOptions, 'samples'>, TimingOptions, JobOptions {
  /** Times this change of a finished 2D frame, instead of a cold frame. */
  change?: 'look' | 'pan';
}

export interface BenchmarkResult {
  adapter: string;
  milliseconds: number;
  stages: Record<string, number>;
}

export async function prepareBenchmarkJob(
  preset: Preset,
  { change, ...options }: BenchmarkOptions,
): Promise<PreparedJob> {
  const { scene } = preset;
  if (change && scene !== 'mandelbrot') throw new OptionError('change', 'only a change of a 2D view can be timed');
  if (options.zoom === undefined) return { job: { kind: 'bench', scene, change, ...resolveView(preset, options) } };
  return { job: { kind: 'benchZoom', scene, zoomJob: createAnimationJob(preset, { ...options, samples: 1 }) } };
}
