import { z } from 'zod';
import { createZoomFromHome } from '../../animation/zoom-from-home.ts';
import { assertFrameSize, type AnimationJob } from '../../output/video/animation-job.ts';
import { InputError } from '../../parameters/input-error.ts';
import { OptionError, validateOptions } from '../../parameters/option-error.ts';
import { findFfmpeg, getVideoFormat, videoFormats } from '../../platform/node/ffmpeg.ts';
import { computeAnimationFingerprint } from '../../platform/node/fingerprint.ts';
import { getFrameRange } from '../../platform/node/frame-files.ts';
import { OutputLocks } from '../../platform/node/output-locks.ts';
import { animationSchema, durationSchema, getAnimation } from '../../presets/animation.ts';
import type { Preset } from '../../presets/preset.ts';
import { assertVideoPixelFormat, resolveImageFormat, type PixelFormatOptions } from './image-format.ts';
import type { OutputOptions, PreparedJob } from './run-job.ts';
import { resolveView, type ViewOptions } from './view.ts';

export interface TimingOptions {
  /** In place of the preset's keyframes, zooms from home to its view in this many seconds. */
  zoom?: number;
  /** The default is the preset's, or 30. */
  fps?: number;
  /** Renders each frame of a 2D zoom independently, which is slower. */
  frameByFrame?: boolean;
}

export interface AnimationOptions extends ViewOptions, TimingOptions, PixelFormatOptions, OutputOptions {
  /** The file type of the frames in a directory. The default is 'png'. */
  format?: 'png' | 'exr';
  /** Renders only one of `count` equal ranges of frames. `number` starts at 1. */
  shard?: { number: number; count: number };
}

const timingSchema = z.object({ zoom: durationSchema.optional(), fps: animationSchema.shape.fps });
const sequenceSchema = z.object({
  format: z.enum(['png', 'exr']).default('png'),
  shard: z
    .object({ number: z.int().positive(), count: z.int().positive() })
    .refine(({ number, count }) => number <= count, 'its number must be at most its count')
    .optional(),
});

export async function prepareAnimationJob(preset: Preset, options: AnimationOptions): Promise<PreparedJob> {
  const { output, inputPaths = [] } = options;
  const { shard, format } = validateOptions(sequenceSchema, options);
  const animationJob = { ...createAnimationJob(preset, options), ...resolveImageFormat(format, preset.scene, options) };
  const common = { scene: preset.scene, animationJob };
  const isVideo = getVideoFormat(output) !== undefined;
  assertFrameSize(animationJob.size, isVideo);
  await using locks = new OutputLocks(inputPaths);
  if (isVideo) {
    if (shard)
      throw new OptionError(
        'shard',
        'it writes frames: name a directory for them, and join them with ffmpeg afterwards',
      );
    assertVideoPixelFormat(options);
    findFfmpeg();
    await locks.lockFile(output);
    return { job: { ...common, kind: 'video', path: output }, locks: locks.move() };
  }
  if (/\.(avi|gif|png|bmp|exr|jpe?g|m4v|mpe?g)$/i.test(output)) {
    throw new InputError(
      `cannot write ${JSON.stringify(output)}: name a directory, or end in ${Object.keys(videoFormats).join(', ')}`,
    );
  }
  await locks.lockFrames(
    output,
    computeAnimationFingerprint(animationJob),
    getFrameRange(animationJob.preset.animation, shard),
  );
  return { job: { ...common, kind: 'frames', directory: output, shard }, locks: locks.move() };
}

export function createAnimationJob(source: Preset, options: ViewOptions & TimingOptions): AnimationJob {
  const { preset, size, samples } = resolveView(source, options);
  const stored = getAnimation(preset);
  const { zoom, fps } = validateOptions(timingSchema, { zoom: options.zoom, fps: options.fps ?? stored.fps });
  const keyframes = zoom === undefined ? stored.keyframes : createZoomFromHome(preset, zoom);
  if (keyframes.length === 0)
    throw new OptionError('zoom', 'this preset has no keyframes, so give the seconds of a zoom to its view');
  return {
    preset: { ...preset, animation: { ...stored, fps, keyframes, loop: zoom === undefined ? stored.loop : undefined } },
    size,
    samples,
    isFrameByFrame: options.frameByFrame,
  };
}
