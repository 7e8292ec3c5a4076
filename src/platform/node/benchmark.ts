import { getDevice } from '../../materials/gpu/buffer.ts';
import type { Size } from '../../math/geometry.ts';
import type { Exporter } from '../../output/exporter.ts';
import type { AnimationJob } from '../../output/video/animation-job.ts';
import { ExponentialMapRenderer } from '../../output/video/zoom-renderer.ts';
import { InputError } from '../../parameters/input-error.ts';
import { getFrameCount, getFrameTime } from '../../presets/animation.ts';
import { createAnimationSampler } from '../../animation/sampler.ts';
import type { MandelbrotPreset, Preset } from '../../presets/preset.ts';
import { createFullViewport, type Timing } from '../../renderers/scene-renderer.ts';
import { benchChanges, type BenchChange } from './benchmark-changes.ts';

export interface BenchJob {
  preset: Preset;
  size: Size;
  change?: BenchChange;
}

const MIN_RUNS = 3;
const MAX_RUNS = 31;
const BUDGET_MILLISECONDS = 500;
const COLD_FRAME_COUNT = 120;

/** Returns the median run, after a warm-up run that compiles shaders and starts workers. */
export async function runBenchmark(exporter: Exporter, job: BenchJob): Promise<Timing> {
  const { renderer, signal } = exporter;
  const { preset, size, change } = job;
  await renderer.measureFrame(preset, size);
  const runs: Timing[] = [];
  const deadline = performance.now() + BUDGET_MILLISECONDS;
  // An odd count, so that the median is one run and its stages belong to it.
  while (runs.length < MIN_RUNS || runs.length % 2 === 0 || (runs.length < MAX_RUNS && performance.now() < deadline)) {
    runs.push(await (change ? measureChange(exporter, job, change) : renderer.measureFrame(preset, size)));
    signal.throwIfAborted();
  }
  return roundTiming(runs.toSorted((a, b) => a.milliseconds - b.milliseconds)[runs.length >> 1]!);
}

/** Measures from a converged frame until the changed frame is complete on the GPU. */
async function measureChange(
  { renderer, host }: Exporter,
  { preset, size }: BenchJob,
  change: BenchChange,
): Promise<Timing> {
  renderer.setPreset(preset, createFullViewport(size));
  await renderer.renderToCompletion();
  await getDevice(host.gpuRenderer).queue.onSubmittedWorkDone();
  const startTime = performance.now();
  renderer.setPreset(benchChanges[change](preset as MandelbrotPreset, size), createFullViewport(size));
  await renderer.renderToCompletion();
  await getDevice(host.gpuRenderer).queue.onSubmittedWorkDone();
  return { milliseconds: performance.now() - startTime, stages: {} };
}

/** Returns a 2D zoom's mean time per frame, excluding read-back, and the mean of evenly spaced cold frames. */
export async function runZoomBenchmark(exporter: Exporter, job: AnimationJob): Promise<Timing> {
  const sampleAnimation = createAnimationSampler(job.preset as MandelbrotPreset);
  const frameCount = getFrameCount(job.preset.animation);
  const getFramePreset = (index: number): MandelbrotPreset =>
    sampleAnimation(getFrameTime(job.preset.animation, index));

  async function measureFrames(count: number): Promise<number> {
    const startTime = performance.now();
    const zoomRenderer = await ExponentialMapRenderer.open(exporter, job);
    if (!zoomRenderer)
      throw new InputError('--zoom: this animation is rendered frame by frame, so every frame is a cold frame');
    for (let index = 0; index < count; index++) await zoomRenderer.renderFrame(getFramePreset(index));
    await getDevice(exporter.host.gpuRenderer).queue.onSubmittedWorkDone();
    zoomRenderer.dispose();
    return (performance.now() - startTime) / count;
  }

  await measureFrames(1);
  const milliseconds = await measureFrames(frameCount);
  await exporter.renderer.measureFrame(getFramePreset(0), job.size);
  let coldFrame = 0;
  for (let sample = 0.5; sample < COLD_FRAME_COUNT; sample++) {
    const timing = await exporter.renderer.measureFrame(
      getFramePreset(Math.floor((frameCount * sample) / COLD_FRAME_COUNT)),
      job.size,
    );
    coldFrame += timing.milliseconds / COLD_FRAME_COUNT;
  }
  exporter.signal.throwIfAborted();
  return roundTiming({ milliseconds, stages: { coldFrame } });
}

function roundTiming({ milliseconds, stages }: Timing): Timing {
  const entries = Object.entries(stages).map(([stage, time]) => [stage, Number(time.toFixed(3))]);
  return { milliseconds: Number(milliseconds.toFixed(3)), stages: Object.fromEntries(entries) };
}
