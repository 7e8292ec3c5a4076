// `fractal-studio/node`. Each function loads its own code while the GPU process starts.
import type { MeshSummary } from '../../output/mesh/write-mesh.ts';
import type { AnimationOptions } from './animation.ts';
import type { BenchmarkOptions, BenchmarkResult } from './benchmark.ts';
import type { ImageFileOptions, ImageOptions, RenderedImage } from './image.ts';
import type { MeshFileOptions } from './mesh.ts';
import type { MutationOptions } from './mutation.ts';
import { runJob, type PresetSource } from './run-job.ts';

export type { JobOptions, JobProgress, PresetSource } from './run-job.ts';
export type {
  AnimationOptions,
  BenchmarkOptions,
  BenchmarkResult,
  ImageFileOptions,
  ImageOptions,
  MeshFileOptions,
  MeshSummary,
  MutationOptions,
  RenderedImage,
};

/** Renders a preset to pixels in memory. */
export function renderImage(preset: PresetSource, options: ImageOptions = {}): Promise<RenderedImage> {
  return runJob(preset, options, async () => (await import('./image.ts')).preparePixelJob);
}

/** Renders a preset to an image file of any size. An interrupted call resumes. */
export function exportImage(preset: PresetSource, options: ImageFileOptions): Promise<void> {
  return runJob(preset, options, async () => (await import('./image.ts')).prepareImageJob);
}

/** Renders a preset's animation to numbered images or to a video. An interrupted call resumes. */
export function renderAnimation(preset: PresetSource, options: AnimationOptions): Promise<void> {
  return runJob(preset, options, async () => (await import('./animation.ts')).prepareAnimationJob);
}

/** Writes a 3D preset's shape as a closed mesh. */
export function exportMesh(preset: PresetSource, options: MeshFileOptions): Promise<MeshSummary> {
  return runJob(preset, options, async () => (await import('./mesh.ts')).prepareMeshJob);
}

/** Writes variations of a preset to the directory `options.output`, and returns their paths. */
export function exportMutations(preset: PresetSource, options: MutationOptions): Promise<string[]> {
  return runJob(preset, options, async () => (await import('./mutation.ts')).prepareMutationJob);
}

/** Times one frame of a preset. */
export function measureFrame(preset: PresetSource, options: BenchmarkOptions = {}): Promise<BenchmarkResult> {
  return runJob(preset, options, async () => (await import('./benchmark.ts')).prepareBenchmarkJob);
}
