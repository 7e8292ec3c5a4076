import { getAnimation, getDuration, type Animation, type Keyframe } from '../presets/animation.ts';
import type { Preset } from '../presets/preset.ts';
import { listLanes, removeKey, writeKey, type Key, type Lane } from './lanes.ts';
import { findOpenLanes } from './loop-seam.ts';
import { resolvePresetKeyframes } from './resolve-keyframes.ts';

/** Returns the animation of `preset`. If it is a loop, each lane ends at the period with the value that it has at 0. */
export function closeLoop(preset: Preset): Animation {
  const animation = getAnimation(preset);
  const period = getDuration(animation);
  if (!animation.loop || period === 0) return animation;
  const start = resolvePresetKeyframes(preset)[0]!.value;
  const lanes = listLanes(preset);
  const openLanes = findOpenLanes(lanes, start);

  function closeLane(keyframes: Keyframe[], lane: Lane): Keyframe[] {
    const { id, keys } = lane;
    const last: Key = keys.at(-1)!;
    if (last.time < period) return writeKey(keyframes, id, period, start);
    if (!openLanes.includes(lane)) return keyframes;
    // The last value is reached halfway through the last segment, which leaves the rest for the way back.
    const halfTime = ((keys.at(-2)?.time ?? 0) + period) / 2;
    return writeKey(writeKey(removeKey(keyframes, id, period), id, halfTime, last.preset), id, period, start);
  }

  return { ...animation, keyframes: lanes.reduce(closeLane, animation.keyframes) };
}

/** Returns the animation as a loop. If it does not end as it starts, a segment of the mean length is added for the way back. */
export function enableLoop(preset: Preset): Animation {
  const animation = getAnimation(preset);
  const { keyframes } = animation;
  const [duration, start] = [getDuration(animation), resolvePresetKeyframes(preset)[0]!.value];
  const isOpen = findOpenLanes(listLanes(preset), start).some(({ keys }) => keys.at(-1)!.time === duration);
  const period = Number((duration + Math.max(1, duration / Math.max(1, keyframes.length - 1))).toFixed(3));
  return { ...animation, loop: true, keyframes: isOpen ? [...keyframes, { time: period }] : keyframes };
}
