import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import { getDevice } from '../../../materials/gpu/buffer.ts';
import { waitForQueue } from '../../../materials/gpu/queue.ts';
import { createFullViewport, type Timing } from '../../scene-renderer.ts';
import type { TileRenderer } from '../tile-renderer.ts';

const MAX_SAMPLES = 20;
const RUN_MILLISECONDS = 100;

/** Returns the mean time of one sample per pixel, without the denoiser and the bloom. */
export async function measurePathSample(tileRenderer: TileRenderer, requested: ResolvedView3D): Promise<Timing> {
  const { preset, frame } = requested;
  const view = {
    ...requested,
    preset: { ...preset, pathTracing: { ...preset.pathTracing, denoise: false, bloom: 0 } },
  };
  const { budget } = tileRenderer.batchRunner;
  // This measures the throughput for this view.
  const trial = await tileRenderer.startPathTracing(view, createFullViewport(frame));
  await tileRenderer.batchRunner.runSchedule(trial, (maxWork) => trial.submitBatch(maxWork));
  const sampleCount = Math.min(MAX_SAMPLES, Math.ceil((budget.rate * RUN_MILLISECONDS) / trial.workPerSample));
  const pathRenderer = await tileRenderer.startPathTracing(view, createFullViewport(frame, 1 + sampleCount));
  const startTime = performance.now();
  while (pathRenderer.progress < 1) pathRenderer.submitBatch(budget.getWork(RUN_MILLISECONDS));
  await waitForQueue(getDevice(tileRenderer.gpuRenderer).queue);
  return { milliseconds: (performance.now() - startTime) / sampleCount, stages: {} };
}
