import { setImmediate } from 'node:timers/promises';
import type { Progress } from '../../output/progress.ts';
import { InputError } from '../../parameters/input-error.ts';
import { runGpuJob } from '../../platform/node/gpu-client.ts';
import type { GpuJob } from '../../platform/node/gpu-job.ts';
import { deserialiseError } from '../../platform/node/serialised-error.ts';
import type { PresetInput } from '../../camera/load-preset.ts';
import type { Preset } from '../../presets/preset.ts';
import type { ViewOptions } from './view.ts';

/** With a promise, the GPU starts while the preset is being read. */
export type PresetSource = PresetInput | Promise<PresetInput>;

export interface JobProgress extends Progress {
  isSoftwareAdapter: boolean;
}

export interface JobOptions {
  /** Selects the first GPU whose name contains this. */
  adapter?: string;
  /** Runs the shader code in the preset. Without it, a preset that has some is rejected. */
  allowCode?: boolean;
  /** Stops the job, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(progress: JobProgress): void;
  /** Called if the GPU was reset, before the job continues on a new device. */
  onRestart?(): void;
}

export interface OutputOptions extends JobOptions {
  /** The path to write. */
  output: string;
  /** Files that the output must not replace. */
  inputPaths?: string[];
}

export interface PreparedJob {
  job: GpuJob;
  /** The job's output locks. This process holds them until the child process has finished. */
  locks?: AsyncDisposable;
}

/** Does all the validation that needs no GPU. */
type PrepareJob<Options> = (preset: Preset, options: Options) => Promise<PreparedJob>;

/** Runs a job in a child process, so that the caller's globals and event loop are not involved. */
export async function runJob<Options extends JobOptions, Result>(
  source: PresetSource,
  options: Options,
  loadPreparer: () => Promise<PrepareJob<Options>>,
): Promise<Result> {
  // `import()` compiles its modules before it returns, so it waits until the child process has been started.
  const modules = setImmediate().then(() => Promise.all([loadPreparer(), import('../../camera/load-preset.ts')]));
  const prepared = Promise.all([modules, source]).then(async ([[prepareJob, { loadPreset }], value]) => {
    const preset = await loadPreset(value);
    const { environment, inputPaths = [] } = options as ViewOptions & Partial<OutputOptions>;
    if (environment === undefined) return prepareJob(preset, options);
    const { applyEnvironment } = await import('./environment.ts');
    return prepareJob(await applyEnvironment(preset, environment), {
      ...options,
      inputPaths: [...inputPaths, environment],
    });
  });
  await using resources = new AsyncDisposableStack();
  resources.defer(async () => (await prepared.catch(() => undefined))?.locks?.[Symbol.asyncDispose]());
  const result = await runGpuJob(
    prepared.then(({ job }) => job),
    options,
  );
  if (result.kind === 'noAdapter') throw createNoAdapterError(options.adapter, result.names);
  if (result.kind === 'failed') throw deserialiseError(result.error);
  return result.output as Result;
}

function createNoAdapterError(requestedName: string | undefined, availableNames: string[]): Error {
  if (requestedName && availableNames.length > 0) {
    const nameList = [...new Set(availableNames)].join(', ');
    return new InputError(`no adapter's name contains "${requestedName}"; available adapters: ${nameList}`);
  }
  return new Error('no GPU was found: install its Vulkan driver, or Chromium for a software one');
}
