import { lerp } from '../math/scalars.ts';
import { getAnimation, getDuration, type Animation } from '../presets/animation.ts';
import { applyPaletteCycling } from '../presets/mandelbrot/colouring.ts';
import type { MandelbrotPreset, Preset } from '../presets/preset.ts';
import type { JsonObject } from '../presets/keyframes.ts';
import { addOscillators } from './oscillators.ts';
import { createPresetTrack } from './preset-track.ts';
import { findIntervalIndex } from './easing.ts';
import type { Track } from './track.ts';

const INTEGRATION_STEP_COUNT = 32;

/** Returns a pure function from a time in seconds to the preset of that frame. */
export function createAnimationSampler<P extends Preset>(preset: P): Track<P> {
  const presetTrack = addOscillators(createPresetTrack<Preset>(preset), getAnimation(preset));
  if (preset.scene !== 'mandelbrot') return presetTrack as Track<P>;
  const cyclingTrack = closeCycling(createCyclingTrack(preset), getAnimation(preset));
  return (time) => {
    const frame = presetTrack(time) as MandelbrotPreset;
    return {
      ...frame,
      look: { ...applyPaletteCycling({ ...frame.look, cycling: cyclingTrack(time) }, 1), cycling: 0 },
    } as P;
  };
}

/** In a loop, scales the cycling to the nearest whole number of turns, other than 0. */
function closeCycling(track: Track<number>, animation: Animation): Track<number> {
  const turns = animation.loop ? Math.abs(track(getDuration(animation))) : 0;
  return turns === 0 ? track : (time) => (track(time) * Math.max(1, Math.round(turns))) / turns;
}

/** The palette offset in turns: the integral of `look.cycling`, which may itself be animated, by the midpoint rule. */
function createCyclingTrack(preset: MandelbrotPreset): Track<number> {
  const animation = getAnimation(preset);
  const keyframes = animation.keyframes.flatMap(({ time, easing, look }) => {
    const cycling = (look as JsonObject | undefined)?.cycling;
    return cycling === undefined ? [] : [{ time, easing, look: { cycling } }];
  });
  // A loop's period is the time of the last keyframe.
  if (animation.loop) keyframes.push({ time: getDuration(animation) } as never);
  const presetTrack = createPresetTrack({ ...preset, animation: { ...animation, keyframes } });
  const times = [0, ...keyframes.map(({ time }) => time).toSorted((a, b) => a - b)];

  function integrateCycling(start: number, end: number): number {
    let sum = 0;
    for (let step = 0.5; step < INTEGRATION_STEP_COUNT; step++)
      sum += presetTrack(lerp(start, end, step / INTEGRATION_STEP_COUNT)).look.cycling;
    return (sum * (end - start)) / INTEGRATION_STEP_COUNT;
  }

  const cumulativeTurns = [0];
  return (time) => {
    const segmentIndex = findIntervalIndex(times, time);
    for (let next = cumulativeTurns.length; next <= segmentIndex; next++)
      cumulativeTurns.push(cumulativeTurns[next - 1]! + integrateCycling(times[next - 1]!, times[next]!));
    return cumulativeTurns[segmentIndex]! + integrateCycling(times[segmentIndex]!, time);
  };
}
