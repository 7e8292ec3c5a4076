// The timeline's edits. A `laneId` of `undefined` stands for whole keyframes.
import { roundToMilliseconds, shiftToTimeZero } from '../../../animation/editing.ts';
import {
  isWithinLane,
  listChangedPaths,
  listLanes,
  removeKey,
  toLaneId,
  writeKey,
  type Key,
  type Lane,
} from '../../../animation/lanes.ts';
import { createPresetTrack } from '../../../animation/preset-track.ts';
import { resolvePresetKeyframes } from '../../../animation/resolve-keyframes.ts';
import { getAnimation, type Animation, type Easing, type Keyframe } from '../../../presets/animation.ts';
import { fillSliderDefaults } from '../../../presets/mandelbox/distance-function.ts';
import type { Preset } from '../../../presets/preset.ts';
import { getAnimatedPreset } from '../../../state/exported-preset.ts';
import { showError } from '../../../state/notifications.ts';
import { endUndoGroup, getCurrentPreset, usePresetStore } from '../../../state/store.ts';
import { seekTo, setKeyframes, usePlayhead } from './playhead.ts';

const lanesByAnimation = new WeakMap<Animation, Lane[]>();
const NO_LANES: Lane[] = [];

/** The lanes change only with the animation, so navigation does not list them again. */
export const getLanes = (preset: Preset = getCurrentPreset()): Lane[] =>
  preset.animation ? lanesByAnimation.getOrInsertComputed(preset.animation, () => listLanes(preset)) : NO_LANES;

export const useLanes = (): Lane[] => usePresetStore(({ preset }) => getLanes(preset));

export const findKey = (lanes: Lane[], laneId: string | undefined, time: number): Key | undefined =>
  lanes.find(({ id }) => id === laneId)?.keys.find((key) => key.time === time);

const getKeyframes = (): Keyframe[] => getAnimation(getCurrentPreset()).keyframes;

/** Returns `laneId`, or the group around it if the animation at `time` has another formula there or has it off. */
function widenLaneId(laneId: string, source: Preset, time: number): string {
  const changedPaths = listChangedPaths(createPresetTrack(source)(time), source, laneId.split('.', 1));
  return changedPaths.map(toLaneId).find((changedId) => isWithinLane(laneId, changedId)) ?? laneId;
}

/** Keys the parameter's present value at the playhead. */
export function setKey(parameterLaneId: string): void {
  const { time } = usePlayhead.getState();
  const source = fillSliderDefaults(getCurrentPreset());
  const laneId = widenLaneId(parameterLaneId, source, time);
  const getEasing = (keyTime: number): Easing => findKey(getLanes(), laneId, keyTime)?.easing ?? 'smooth';
  // Without a key at 0, the lane would start from the panel's value, which changes with every edit. Its easing keeps
  // the lane listed once the other keys are deleted.
  const keyframes = writeKey(getKeyframes(), laneId, 0, resolvePresetKeyframes(source)[0]!.value, getEasing(0));
  if (setKeyframes(writeKey(keyframes, laneId, time, source, getEasing(time)))) usePlayhead.setState({ laneId, time });
}

/** A lane that has lost its key at 0 gets one with the value of its first key. */
function setKeyframesFromZero(keyframes: Keyframe[], undoGroup?: string): void {
  const preset = getCurrentPreset();
  const restoreFirstKey = (result: Keyframe[], { id, keys: [first] }: Lane): Keyframe[] =>
    first!.time > 0 && findKey(getLanes(), id, 0) ? writeKey(result, id, 0, first!.preset, 'smooth') : result;
  try {
    const lanes = listLanes({ ...preset, animation: { ...getAnimation(preset), keyframes } });
    setKeyframes(lanes.reduce(restoreFirstKey, keyframes), undoGroup);
  } catch (error) {
    showError(error);
  }
}

export function setEasing(laneId: string, time: number, easing: Easing): void {
  setKeyframes(writeKey(getKeyframes(), laneId, time, findKey(getLanes(), laneId, time)!.preset, easing));
}

export function deleteKey(laneId: string | undefined, time: number): void {
  const { keyframes } = getAnimation(getAnimatedPreset());
  const undoGroup = 'deleteKey';
  setKeyframesFromZero(
    laneId
      ? removeKey(keyframes, laneId, time)
      : shiftToTimeZero(keyframes.filter((keyframe) => keyframe.time !== time)),
    undoGroup,
  );
  const playheadTime = usePlayhead.getState().time;
  // The playhead at 0 now marks another keyframe, and a value left by a deleted lane must not count as an edit.
  const isViewStale = (time === 0 && playheadTime === 0) || getAnimatedPreset() !== getCurrentPreset();
  if (isViewStale) seekTo(playheadTime, undoGroup, getCurrentPreset());
  endUndoGroup();
}

/** Replaces any key of the lane at `to`. Returns the key's new time: whole keyframes always start at 0. */
export function moveKey(laneId: string | undefined, from: number, to: number, keepsOriginal: boolean): number {
  const keyframes = getKeyframes();
  if (laneId) {
    const { preset, easing } = findKey(getLanes(), laneId, from)!;
    setKeyframesFromZero(
      writeKey(keepsOriginal ? keyframes : removeKey(keyframes, laneId, from), laneId, to, preset, easing),
    );
    return to;
  }
  const moved = keyframes.filter(({ time }) => time === from).map((keyframe) => ({ ...keyframe, time: to }));
  const all = [...keyframes.filter(({ time }) => keepsOriginal || time !== from), ...moved];
  setKeyframesFromZero(shiftToTimeZero(all));
  return roundToMilliseconds(to - Math.min(...all.map(({ time }) => time)));
}
