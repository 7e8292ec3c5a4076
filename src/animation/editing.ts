// The timeline's edits of a preset's keyframes.
import { isEqual, pickBy, without } from 'es-toolkit';
import { InputError } from '../parameters/input-error.ts';
import type { Fields } from '../parameters/parameter.ts';
import { getAtPath, type Path } from '../parameters/paths.ts';
import { getAnimation, type Keyframe } from '../presets/animation.ts';
import { fillSliderDefaults } from '../presets/mandelbox/distance-function.ts';
import { sceneFields, type Preset } from '../presets/preset.ts';
import {
  getViewLaneId,
  isWithinLane,
  listChangedPaths,
  listLanes,
  omitValue,
  toLaneId,
  writeKey,
  type Lane,
} from './lanes.ts';
import { createPresetTrack } from './preset-track.ts';
import { resolvePresetKeyframes } from './resolve-keyframes.ts';
import { NON_ANIMATED_KEYS, isJsonObject, type JsonObject } from '../presets/keyframes.ts';

/** Settings of computation and export. The base preset's values apply to every frame. */
const UNCAPTURED_KEYS = [...NON_ANIMATED_KEYS, 'engine', 'mandelbulb3d'];

const getCapturedKeys = ({ scene }: Preset): string[] =>
  Object.keys(sceneFields[scene]).filter((name) => !UNCAPTURED_KEYS.includes(name));

/** Writes a disabled optional parameter as `null`, because a keyframe inherits omitted keys from the previous one. */
function replaceUndefinedWithNull(
  object: JsonObject,
  fields: Fields,
  names: string[] = Object.keys(fields),
): JsonObject {
  const entries = names.map((name) => {
    const [value, field] = [object[name], fields[name]];
    const parameter = field?.kind === 'optional' && value !== undefined ? field.inner : field;
    return [
      name,
      parameter?.kind === 'group' ? replaceUndefinedWithNull(value as JsonObject, parameter.fields) : (value ?? null),
    ];
  });
  return Object.fromEntries(entries);
}

const pickValues = (preset: Preset, names: string[]): JsonObject =>
  replaceUndefinedWithNull(fillSliderDefaults(preset), sceneFields[preset.scene] as Fields, names);

/** These can be megabytes long, so the base preset's apply to every frame. */
const IMAGE_PATHS = ['look.picture.source', 'orbitStatistic.source', 'pathTracing.environment.image'];

const captureValues = (preset: Preset, names: string[]): JsonObject =>
  IMAGE_PATHS.reduce<unknown>(
    (values, path) => omitValue(values, path.split('.')),
    pickValues(preset, names),
  ) as JsonObject;

/** Interpolating one of these changes the rest of its lane too: a long pan zooms out, and a cross-fade sets `blend`. */
const COUPLED_PATHS = [['view', 're'], ['view', 'im'], ['palette']];

const sortByTime = (keyframes: Keyframe[]): Keyframe[] => keyframes.toSorted((a, b) => a.time - b.time);

/**
 * Returns equivalent keyframes with one at time 0 that holds the initial value of each animated parameter. Without it
 * the initial values come from the base preset, so editing the view would change the animation.
 */
export function ensureInitialKeyframe(preset: Preset): Keyframe[] {
  const keyframes = sortByTime(getAnimation(preset).keyframes);
  if (keyframes.length === 0) return [];
  const later = keyframes[0]!.time === 0 ? keyframes.slice(1) : keyframes;
  const start = resolvePresetKeyframes(preset)[0]!.value;
  const first = later === keyframes ? {} : keyframes[0];
  const animatedKeys = Object.keys(sceneFields[preset.scene]).filter(
    (name) => !NON_ANIMATED_KEYS.includes(name) && later.some((keyframe) => name in keyframe),
  );
  const values = pickByPatterns(pickValues(start, animatedKeys), [first, ...later]) as JsonObject;
  return COUPLED_PATHS.filter((path) => getAtPath(values, path) !== undefined).reduce<Keyframe[]>(
    (result, path) => writeKey(result, toLaneId(path), 0, start),
    [{ ...first, ...values, time: 0 }, ...later],
  );
}

/** Recursively keeps the keys of `value` that occur in any of `patterns`. */
function pickByPatterns(value: unknown, patterns: unknown[]): unknown {
  if (!isJsonObject(value) || Array.isArray(value) || !patterns.every(isJsonObject)) return value;
  const entries = Object.entries(value).flatMap(([name, child]) => {
    const childPatterns = patterns.filter((pattern) => name in pattern).map((pattern) => pattern[name]);
    return childPatterns.length > 0 ? [[name, pickByPatterns(child, childPatterns)]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * Returns the keyframes with one at `time` that shows the preset. The first holds every parameter, so that later ones
 * can tell what has changed. They hold only that, the view, and the parameters that are animated already.
 */
export function insertKeyframe(preset: Preset, time: number): Keyframe[] {
  const animation = getAnimation(preset);
  const capturedKeys = getCapturedKeys(preset);
  if (animation.keyframes.length === 0) {
    const keyframes = [{ time, ...captureValues(preset, capturedKeys) }];
    return ensureInitialKeyframe({ ...preset, animation: { ...animation, keyframes } });
  }
  const [current, animated] = [fillSliderDefaults(preset), createPresetTrack(preset)(time)];
  const laneIds = new Set([getViewLaneId(preset), ...listLanes(preset).map(({ id }) => id)]);
  const changedIds = capturedKeys.flatMap((name) => listChangedPaths(animated, current, [name]).map(toLaneId));
  let keyframes = ensureInitialKeyframe(preset);
  const neighbours = [keyframes.findLast((other) => other.time < time), keyframes.find((other) => other.time > time)];
  // A parameter that was constant changes only between the neighbouring keyframes.
  for (const id of changedIds.filter((changedId) => !laneIds.has(changedId))) {
    for (const neighbour of neighbours) if (neighbour) keyframes = writeKey(keyframes, id, neighbour.time, animated);
  }
  for (const id of [...laneIds, ...changedIds]) keyframes = writeKey(keyframes, id, time, current);
  return ensureInitialKeyframe({ ...preset, animation: { ...animation, keyframes } });
}

const overlapsLane = (path: Path, lanes: Lane[]): boolean =>
  lanes.some(({ id }) => isWithinLane(path.join('.'), id) || isWithinLane(id, path.join('.')));

/**
 * Copies the preset's value of each parameter without a lane to the first keyframe, if that is the one from
 * `insertKeyframe` that holds every parameter. It would otherwise revert the edit in every frame. The view is excluded.
 */
export function applyUnkeyedEdits(preset: Preset): Preset {
  const animation = getAnimation(preset);
  const [first, ...later] = sortByTime(animation.keyframes);
  const capturedKeys = getCapturedKeys(preset);
  if (first?.time !== 0 || !capturedKeys.every((name) => name in first)) return preset;
  const [start, current] = [resolvePresetKeyframes(preset)[0]!.value, fillSliderDefaults(preset)];
  const lanes = listLanes(preset);
  const isKeyed = (path: Path): boolean =>
    overlapsLane(path, lanes) ||
    later.some((keyframe) => ![undefined, {}].some((empty) => isEqual(getAtPath(keyframe, path), empty)));
  const editedPaths = without(capturedKeys, 'view', 'camera')
    .flatMap((name) => listChangedPaths(start, current, [name]))
    .filter((path) => !isKeyed(path));
  if (editedPaths.length === 0) return preset;
  const values = captureValues(preset, capturedKeys) as Preset;
  const keyframes = editedPaths.reduce(
    (result, path) => writeKey(result, path.join('.'), 0, values),
    [first, ...later],
  );
  return { ...preset, animation: { ...animation, keyframes } };
}

/**
 * Returns `frame` with an animation that plays as that of `preset` does. A value that differs in `frame` through an
 * oscillator or palette cycling gets a key at time 0, because `frame` would otherwise supply it. Outside a lane, the key
 * has an easing, which keeps `applyUnkeyedEdits` from replacing it.
 */
export function attachAnimation(frame: Preset, preset: Preset): Preset {
  const { animation } = preset;
  if (!animation?.keyframes.length) return { ...frame, animation };
  const [start, lanes] = [resolvePresetKeyframes(preset)[0]!.value, listLanes(preset)];

  function addInitialKey(result: Keyframe[], path: Path): Keyframe[] {
    if (!overlapsLane(path, lanes)) return writeKey(result, toLaneId(path), 0, start, 'smooth');
    // A lane of several parameters may have keys for only some of them.
    return getAtPath(result[0], path) === undefined ? writeKey(result, toLaneId(path), 0, start) : result;
  }

  const keyframes = getCapturedKeys(preset)
    .flatMap((name) => listChangedPaths(start, fillSliderDefaults(frame), [name]))
    .reduce(addInitialKey, ensureInitialKeyframe(preset));
  return { ...frame, animation: { ...animation, keyframes } };
}

/** Scales the keyframes' times so that the last is `duration`. */
export function scaleKeyframes(keyframes: Keyframe[], duration: number): Keyframe[] {
  const factor = duration / Math.max(...keyframes.map(({ time }) => time));
  const scaled = keyframes.map((keyframe) => ({ ...keyframe, time: roundToMilliseconds(keyframe.time * factor) }));
  const countTimes = (list: Keyframe[]): number => new Set([0, ...list.map(({ time }) => time)]).size;
  if (countTimes(scaled) === countTimes(keyframes)) return scaled;
  throw new InputError(`A length of ${duration} s would put two keyframes within a millisecond.`);
}

/** Sorts `keyframes` by time and shifts them so that the first is at time 0. */
export function shiftToTimeZero(keyframes: Keyframe[]): Keyframe[] {
  const sorted = sortByTime(keyframes);
  return sorted.map((keyframe) => ({ ...keyframe, time: roundToMilliseconds(keyframe.time - sorted[0]!.time) }));
}

export const roundToMilliseconds = (seconds: number): number => Number(seconds.toFixed(3));

/** Keeps only `view` and `camera`, so that all other parameters come from the base preset. */
export const keepCameraTracks = (keyframes: Keyframe[]): Keyframe[] =>
  keyframes.map(({ time, view, camera, easing }) => {
    const cameraEasing = easing && pickBy(easing, (_, id) => /^(view|camera)\./.test(id));
    return pickBy({ time, view, camera, easing: cameraEasing }, (value) => value !== undefined) as Keyframe;
  });

export interface RecordedSample {
  time: number;
  preset: Preset;
}

/** Converts the parameters that changed in `samples` to keyframes, trimming the idle time at both ends. */
export function recordingToKeyframes(samples: RecordedSample[]): Keyframe[] {
  const start = samples[0]!.preset;
  const names = getCapturedKeys(start).filter((name) =>
    samples.some(({ preset }) => !isEqual((preset as JsonObject)[name], (start as JsonObject)[name])),
  );
  if (names.length === 0) return [];
  const isUnchanged = ({ preset }: RecordedSample, other?: RecordedSample): boolean =>
    !other || other.preset === preset;
  const changedSamples = samples.filter(
    (sample, index) => !isUnchanged(sample, samples[index - 1]) || !isUnchanged(sample, samples[index + 1]),
  );
  return shiftToTimeZero(changedSamples.map(({ time, preset }) => ({ time, ...captureValues(preset, names) })));
}
