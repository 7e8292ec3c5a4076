import { clamp, isEqual, memoize } from 'es-toolkit';
import { getDuration, getFrameCount, getFrameTime, type Animation } from '../presets/animation.ts';
import type { Preset } from '../presets/preset.ts';
import type { Track } from './track.ts';

/** Further samples share these times, which bounds the work of setting a view. */
const MAX_SUB_FRAMES = 64;

/** Returns the preset at a fraction of the time that the shutter is open, in [0, 1]. */
export type Exposure = (fraction: number) => Preset;

/**
 * Returns the exposure of frame `index`, centred on its time. It wraps around the ends of a loop, and stops at those of
 * any other animation. Undefined if the shutter is closed, or nothing changes while it is open.
 */
export function createExposure(
  sampleAnimation: Track<Preset>,
  animation: Animation,
  index: number,
): Exposure | undefined {
  const { shutter, loop, fps } = animation;
  const duration = getDuration(animation);
  if (!shutter || duration === 0) return undefined;
  const openSeconds = (shutter / 360) * (loop ? duration / getFrameCount(animation) : 1 / fps);
  const exposure = memoize((fraction: number) => {
    const time = getFrameTime(animation, index) + (fraction - 0.5) * openSeconds;
    return sampleAnimation(loop ? (time + duration) % duration : clamp(time, 0, duration));
  });
  return [0, 1].every((end) => isEqual(exposure(end), exposure(0.5))) ? undefined : exposure;
}

export const getSubFrameCount = (sampleCount: number): number => Math.min(sampleCount, MAX_SUB_FRAMES);

/** Spreads `sampleCount` samples evenly over an exposure. Sample 0 is at its middle, or just after it. */
export function getSampleFraction(sampleIndex: number, sampleCount: number): number {
  const count = getSubFrameCount(sampleCount);
  const subFrame = Math.floor((sampleIndex * count) / sampleCount);
  return (((subFrame + Math.floor(count / 2)) % count) + 0.5) / count;
}
