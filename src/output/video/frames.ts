import type { Pixels } from '../../formats/image/pixels.ts';
import { createAnimationSampler } from '../../animation/sampler.ts';
import { createExposure } from '../../animation/shutter.ts';
import { resolvePresetKeyframes } from '../../animation/resolve-keyframes.ts';
import { getFrameTime } from '../../presets/animation.ts';
import { assertShaderAllowed } from '../../presets/mandelbox/shader-allowlist.ts';
import type { Preset } from '../../presets/preset.ts';
import type { Exporter } from '../exporter.ts';
import type { AnimationJob } from './animation-job.ts';
import { openFrameSource, type FrameSource } from './frame-source.ts';

export interface RenderedFrame {
  index: number;
  preset: Preset;
  pixels: Pixels;
}

type FrameEncoder = (frame: RenderedFrame) => Promise<void>;

/** Bounds the memory of frames that are queued for encoding. */
const MAX_BACKLOG_PIXELS = 2 ** 24;
const MAX_BACKLOG_FRAMES = 16;

/** Yields the indices in [start, end) lazily: an animation can have 86 million frames. */
export function* iterateFrameIndices(start: number, end: number): Generator<number> {
  for (let index = start; index < end; index++) yield index;
}

/** Rejects a disallowed shader in any keyframe, before the first frame is rendered. */
export function assertShadersAllowed(job: AnimationJob): void {
  for (const { value } of resolvePresetKeyframes<Preset>(job.preset))
    if (value.scene === 'mandelbox') assertShaderAllowed(value);
}

/** Renders the frames at `indices` in order. `encode` runs concurrently with the rendering of later frames. */
export async function renderFrames(
  exporter: Exporter,
  job: AnimationJob,
  indices: Iterable<number> | AsyncIterable<number>,
  encode: FrameEncoder,
): Promise<void> {
  assertShadersAllowed(job);
  const sampleAnimation = createAnimationSampler<Preset>(job.preset);
  let source: FrameSource | undefined;
  const backlogCapacity = Math.min(
    MAX_BACKLOG_FRAMES,
    Math.ceil(MAX_BACKLOG_PIXELS / job.size.width / job.size.height),
  );
  const backlog: Promise<void>[] = [];
  try {
    for await (const index of indices) {
      source ??= await openFrameSource(exporter, job);
      const preset = sampleAnimation(getFrameTime(job.preset.animation, index));
      const pixels = await source.renderFrame(preset, createExposure(sampleAnimation, job.preset.animation, index));
      if (backlog.length === backlogCapacity) await backlog.shift();
      const encoded = encode({ index, preset, pixels });
      encoded.catch((error: unknown) => exporter.abort(error));
      backlog.push(encoded);
    }
    await Promise.all(backlog);
  } finally {
    await Promise.allSettled(backlog);
    source?.dispose?.();
  }
}

/** Wraps `encode` so that each call starts after the previous one has finished. */
export function serialiseCalls(encode: FrameEncoder): FrameEncoder {
  let previousCall = Promise.resolve();
  return (frame) => (previousCall = previousCall.then(() => encode(frame)));
}
