// The commands that use the GPU. Each passes its flags to a function of `fractal-studio/node`.
import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { exportImage, exportMesh, exportMutations, measureFrame, renderAnimation } from '../library/node/index.ts';
import type { AnimationOptions, BenchmarkOptions, ImageFileOptions, MeshFileOptions } from '../library/node/index.ts';
import type { JobOptions, MutationOptions } from '../library/node/index.ts';
import type { Size } from '../math/geometry.ts';
import type { Preset } from '../presets/preset.ts';
import { printWarnings } from './errors.ts';
import type { Input, InputFlags } from './input.ts';
import { clearProgress, showProgress } from './progress-bar.ts';

interface CommonFlags extends InputFlags {
  size?: Size;
}

type CommonOptions = JobOptions & Partial<Size> & { inputPaths: string[] };

export function runRender(input: string, flags: CommonFlags & ImageFileOptions): Promise<void> {
  return runCommand(
    input,
    flags,
    (preset, options) => exportImage(preset, { ...flags, ...options }),
    async ({ preset, isPaletteOnly }) => {
      if (!isPaletteOnly) return;
      const [{ tryReadPreset }, { assertNoViewLost }] = await Promise.all([
        import('./input.ts'),
        import('./palette.ts'),
      ]);
      const existing = await tryReadPreset(flags.output);
      if (existing) assertNoViewLost(preset, existing, { command: 'render', input, output: flags.output });
    },
  );
}

export function runAnimate(input: string, flags: CommonFlags & AnimationOptions): Promise<void> {
  return runCommand(input, flags, (preset, options) => renderAnimation(preset, { ...flags, ...options }));
}

export async function runBench(input: string, flags: CommonFlags & BenchmarkOptions): Promise<void> {
  const result = await runCommand(input, flags, (preset, options) => measureFrame(preset, { ...flags, ...options }));
  console.log(JSON.stringify(result));
}

export async function runMesh(input: string, flags: CommonFlags & MeshFileOptions): Promise<void> {
  // Cancelling, unlike exiting, removes the partial file.
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const)
    process.once(name, () => controller.abort(constants.signals[name]));
  try {
    const { resolution } = await runCommand(input, flags, (preset, options) =>
      exportMesh(preset, { ...flags, ...options, signal: controller.signal }),
    );
    if (flags.resolution && resolution < flags.resolution)
      printWarnings([`The resolution was lowered to ${resolution}, to meet --max-triangles.`]);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
    process.exitCode = 128 + Number(controller.signal.reason);
  }
}

export async function runMutate(input: string, flags: CommonFlags & MutationOptions): Promise<void> {
  await runCommand(input, flags, (preset, options) => exportMutations(preset, { ...flags, ...options }));
}

/** Reads `path` while `startJob` starts the GPU, and prints the job's progress and the input's warnings. */
async function runCommand<Result>(
  path: string,
  { size, palette, entry, mb3dDirectory }: CommonFlags,
  startJob: (preset: Promise<Preset>, options: CommonOptions) => Promise<Result>,
  checkInput?: (input: Input) => Promise<void>,
): Promise<Result> {
  // `import()` compiles its modules before it returns, which would delay `startJob`.
  const pendingInput = setImmediate().then(async () =>
    (await import('./input.ts')).readInput(path, { palette, entry, mb3dDirectory }),
  );
  const preset = pendingInput.then(async (input) => {
    await checkInput?.(input);
    return input.preset;
  });
  const inputPaths = [path, palette].filter((inputPath) => inputPath !== undefined);
  const result = await startJob(preset, {
    ...size,
    inputPaths,
    onProgress: showProgress,
    onRestart: reportRestart,
  }).finally(clearProgress);
  printWarnings((await pendingInput).warnings);
  return result;
}

function reportRestart(): void {
  clearProgress();
  printWarnings(['The GPU was reset, and the render continues on a new device.']);
}
