import type { Size } from '../../math/geometry.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import type { WorkerHandle } from '../../renderers/host.ts';
import { WorkerPool } from '../../renderers/worker-pool.ts';
import { createWorkerHandle } from '../../platform/browser/worker-handle.ts';
import type { IterationLimitTasks } from './iteration-limit-worker.ts';

const startWorker = (): WorkerHandle =>
  createWorkerHandle(new Worker(new URL('./iteration-limit-worker.ts', import.meta.url), { type: 'module' }));

/** Computes the iteration limit for a location file off the main thread, since the CPU probe can take seconds. */
export async function computeIterationLimit(
  preset: MandelbrotPreset,
  size: Size,
): Promise<{ iterations: number; warnings: string[] }> {
  using pool = new WorkerPool<IterationLimitTasks>(startWorker, 1);
  return await pool.run((tasks) => tasks.getExportIterations(preset, size));
}
