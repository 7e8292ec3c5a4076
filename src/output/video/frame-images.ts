import { range } from 'es-toolkit';
import { createAnimationSampler } from '../../animation/sampler.ts';
import { createExposure } from '../../animation/shutter.ts';
import { createPresetMetadata } from '../../formats/image/png-preset.ts';
import { getDefault } from '../../parameters/declare.ts';
import { getFrameCount, getFrameTime } from '../../presets/animation.ts';
import type { Preset } from '../../presets/preset.ts';
import { createRenderPreset } from '../../presets/render-preset.ts';
import type { DepthRange, ImageJob, ImageOutput } from '../encoders/image-encoder.ts';
import { dpiParameter } from '../encoders/image-formats.ts';
import { writePng } from '../encoders/png-encoder.ts';
import type { Exporter } from '../exporter.ts';
import { writeImage } from '../image-writer.ts';
import { findDepthRange } from '../passes/depth-map.ts';
import type { AnimationJob } from './animation-job.ts';
import { assertShadersAllowed, renderFrames } from './frames.ts';

/** Creates the file of frame `index` with what `write` writes. Calls may overlap. */
export type FrameSaver = (index: number, write: (output: ImageOutput) => Promise<void>) => Promise<void>;

/** The number of evenly spaced frames from which the depth range is found. */
const DEPTH_PROBE_COUNT = 24;

/** Renders the frames at `indices` as image files, with `texts` before each frame's own metadata. */
export async function writeFrameImages(
  exporter: Exporter,
  job: AnimationJob,
  indices: Iterable<number> | AsyncIterable<number>,
  saveFrame: FrameSaver,
  texts: Record<string, string> = {},
): Promise<void> {
  const { size, samples, format = 'png', isTransparent } = job;
  const createImageJob = (preset: Preset): ImageJob => ({
    preset,
    size,
    samples,
    format,
    isTransparent,
    dpi: getDefault(dpiParameter),
    texts: { ...texts, ...createPresetMetadata(createRenderPreset(preset, size, samples)) },
  });
  if (format === 'png' && !isTransparent) {
    return renderFrames(exporter, job, indices, ({ index, preset, pixels }) =>
      saveFrame(index, (output) => writePng(exporter, createImageJob(preset), pixels, output)),
    );
  }

  assertShadersAllowed(job);
  const sampleAnimation = createAnimationSampler<Preset>(job.preset);
  const getFramePreset = (index: number): Preset => sampleAnimation(getFrameTime(job.preset.animation, index));
  // One range for the whole animation, whichever frames this run writes, so that a depth keeps its value.
  const lastIndex = getFrameCount(job.preset.animation) - 1;
  const probeIndices = new Set(
    range(DEPTH_PROBE_COUNT).map((probe) => Math.round((probe * lastIndex) / (DEPTH_PROBE_COUNT - 1))),
  );
  let depthRange: DepthRange | undefined;
  for await (const index of indices) {
    if (format === 'depth') depthRange ??= await findDepthRange(exporter, [...probeIndices].map(getFramePreset), size);
    exporter.renderer.reset?.();
    const exposure = createExposure(sampleAnimation, job.preset.animation, index);
    await saveFrame(index, (output) =>
      writeImage(exporter, { ...createImageJob(getFramePreset(index)), depthRange, exposure }, output),
    );
  }
}
