// Assigns jobs to child processes. Starting one and compiling its shaders takes far longer than a small job does.
import { addAbortListener } from 'node:events';
import { Semaphore } from 'es-toolkit';
import { GpuChild, type GpuChildOptions, type GpuJobResult } from './gpu-child.ts';
import type { GpuJob } from './gpu-job.ts';

interface GpuJobOptions extends GpuChildOptions {
  /** Called when the device was lost, before the job resumes in a new process. */
  onRestart?(): void;
}

/** A child takes about 500 MB, and more of them do not make one GPU faster. */
const MAX_JOBS_PER_ADAPTER = 4;
const IDLE_TIMEOUT_MILLISECONDS = 3000;

const semaphoresByAdapter = new Map<string | undefined, Semaphore>();
const idleChildren = new Map<GpuChild, { key: string; timer: NodeJS.Timeout }>();

/**
 * Runs `job` on a hardware adapter, or on SwiftShader if there is none, and retries once after a device loss. `job` is
 * a promise so that the caller can prepare it while the child process starts.
 */
export async function runGpuJob(job: Promise<GpuJob>, options: GpuJobOptions): Promise<GpuJobResult> {
  using _permit = await acquirePermit(job, options);
  const idleChild = idleChildren.size > 0 ? takeIdleChild(createChildKey(await job, options)) : undefined;
  let child = idleChild ?? new GpuChild(options.adapter);
  let result = await child.runJob(job, options);
  const softwareEnvironment =
    result.kind === 'noAdapter' ? (await import('./chromium.ts')).getSwiftShaderEnvironment() : undefined;
  if (result.kind === 'noAdapter' && softwareEnvironment) {
    const hardwareNames = result.names;
    child = new GpuChild(options.adapter, softwareEnvironment);
    result = await child.runJob(job, options);
    if (result.kind === 'noAdapter') result.names.unshift(...hardwareNames);
  }
  if (result.kind === 'failed' && result.isDeviceLost) {
    options.onRestart?.();
    child = new GpuChild(options.adapter, child.softwareEnvironment);
    result = await child.runJob(job, options);
  }
  if (child.isRunning) addIdleChild(child, createChildKey(await job, options));
  return result;
}

/** Waits until the adapter has fewer than `MAX_JOBS_PER_ADAPTER` jobs, and rejects if `job` or `signal` does. */
async function acquirePermit(job: Promise<GpuJob>, { adapter, signal }: GpuJobOptions): Promise<Disposable> {
  const semaphore = semaphoresByAdapter.getOrInsertComputed(adapter, () => new Semaphore(MAX_JOBS_PER_ADAPTER));
  const { promise: failure, reject } = Promise.withResolvers<never>();
  job.catch(reject);
  using _abortListener = signal && addAbortListener(signal, () => reject(signal.reason));
  const acquisition = semaphore.acquire();
  await Promise.race([acquisition, failure]).catch((error: unknown) => {
    void acquisition.then(() => semaphore.release());
    throw error;
  });
  return { [Symbol.dispose]: () => semaphore.release() };
}

/** What is fixed by a child's first job. */
const createChildKey = ({ kind }: GpuJob, { adapter, allowCode }: GpuJobOptions): string =>
  JSON.stringify([kind, adapter, allowCode]);

function addIdleChild(child: GpuChild, key: string): void {
  const timer = setTimeout(() => {
    idleChildren.delete(child);
    child.kill();
  }, IDLE_TIMEOUT_MILLISECONDS).unref();
  idleChildren.set(child, { key, timer });
}

function takeIdleChild(requiredKey: string): GpuChild | undefined {
  for (const [child, { key, timer }] of idleChildren) {
    if (key !== requiredKey || !child.isRunning || child.isOutdated) continue;
    clearTimeout(timer);
    idleChildren.delete(child);
    return child;
  }
  return undefined;
}
