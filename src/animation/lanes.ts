// A lane is the keys of one parameter. Its id is the parameter's dotted path, and its keys are stored in the keyframes.
import { isEqual, isPlainObject, omit, union } from 'es-toolkit';
import { getAtPath, type Path } from '../parameters/paths.ts';
import { getAnimation, type Easing, type Keyframe } from '../presets/animation.ts';
import {
  canInterpolate,
  isJsonObject,
  NON_ANIMATED_KEYS,
  type JsonObject,
  type ResolvedKeyframe,
} from '../presets/keyframes.ts';
import type { Preset } from '../presets/preset.ts';
import { resolvePresetKeyframes } from './resolve-keyframes.ts';

export interface Key {
  time: number;
  easing: Easing;
  /** The whole preset at `time`. */
  preset: Preset;
}

export interface Lane {
  id: string;
  keys: Key[];
}

/** The lanes that move several parameters together, and their paths. */
const JOINT_LANES = new Map([
  ['view.radius', ['view.radius', 'view.re', 'view.im']],
  ['camera.position', ['camera.position', 'camera.quaternion']],
]);

const getDottedPaths = (id: string): string[] => JOINT_LANES.get(id) ?? [id];

export const getViewLaneId = ({ scene }: Preset): string =>
  scene === 'mandelbrot' ? 'view.radius' : 'camera.position';

export const getLanePaths = (id: string): string[][] => getDottedPaths(id).map((path) => path.split('.'));

export const isWithinLane = (dottedPath: string, id: string): boolean =>
  getDottedPaths(id).some((path) => `${dottedPath}.`.startsWith(`${path}.`));

export const toLaneId = (path: Path): string =>
  JOINT_LANES.keys().find((id) => isWithinLane(path.join('.'), id)) ?? path.join('.');

export const findEasing = (easings: Keyframe['easing'] = {}, dottedPath: string): Easing =>
  Object.entries(easings).find(([id]) => isWithinLane(dottedPath, id))?.[1] ?? 'smooth';

/** Whether each property of the `values` at `path` is a lane of its own. A vector or a palette is one lane. */
const isDivisible = (values: unknown[], path: Path): boolean =>
  path.at(-1) !== 'palette' &&
  values.every((value) => isPlainObject(Array.isArray(value) ? value[0] : value) && canInterpolate(values[0], value));

export function listChangedPaths(before: object, after: object, path: Path): Path[] {
  const values = [before, after].map((preset) => getAtPath(preset, path));
  if (isEqual(values[0], values[1])) return [];
  if (!isDivisible(values, path)) return [path];
  const names = union(...(values.map((value) => Object.keys(value as object)) as [string[], string[]]));
  return names.flatMap((name) => listChangedPaths(before, after, [...path, name]));
}

export const hasSameValues = (id: string, a: Preset, b: Preset): boolean =>
  getLanePaths(id).every((path) => isEqual(getAtPath(a, path), getAtPath(b, path)));

/** Returns the lanes whose value changes, or that have a key with an easing of its own. */
export function listLanes(preset: Preset): Lane[] {
  const resolved = resolvePresetKeyframes(preset);
  const easedIds = new Set(getAnimation(preset).keyframes.flatMap(({ easing = {} }) => Object.keys(easing)));
  const keyframesById = new Map<string, Set<ResolvedKeyframe<Preset>>>();

  function collectKeys(keyframes: ResolvedKeyframe<Preset>[], path: Path): void {
    const values = [resolved[0]!, ...keyframes].map(({ value }) => getAtPath(value, path));
    // A slot or an optional group that was keyed as a whole is one lane, even while its `id` or presence is constant.
    if (easedIds.has(path.join('.')) || !isDivisible(values, path)) {
      const laneKeyframes = keyframesById.getOrInsert(toLaneId(path), new Set());
      for (const keyframe of keyframes) laneKeyframes.add(keyframe);
      return;
    }
    const listNames = ({ explicitValue }: ResolvedKeyframe): string[] =>
      Object.keys(getAtPath(explicitValue, path) ?? {});
    for (const name of new Set(keyframes.flatMap(listNames))) {
      if (path.length === 0 && (name === 'easing' || NON_ANIMATED_KEYS.includes(name))) continue;
      const childPath = [...path, name];
      collectKeys(
        keyframes.filter(({ explicitValue }) => getAtPath(explicitValue, childPath) !== undefined),
        childPath,
      );
    }
  }

  collectKeys(resolved, []);
  const lanes = Array.from(keyframesById, ([id, keyframes]) => ({
    id,
    keys: [...keyframes]
      .map(({ time, value, explicitValue }) => ({
        time,
        preset: value,
        easing: findEasing((explicitValue as Keyframe).easing, id),
      }))
      .toSorted((a, b) => a.time - b.time),
  }));
  return lanes.filter(
    ({ id, keys }) =>
      easedIds.values().some((easedId) => isWithinLane(easedId, id)) ||
      keys.some((key) => !hasSameValues(id, key.preset, resolved[0]!.value)),
  );
}

const listEasedIds = ({ easing = {} }: Keyframe, id: string): string[] =>
  Object.keys(easing).filter((easedId) => isWithinLane(easedId, id));

/** Returns `keyframes` with a key of lane `id` at `time`, whose value is that of `source`. */
export function writeKey(keyframes: Keyframe[], id: string, time: number, source: Preset, easing?: Easing): Keyframe[] {
  const index = keyframes.findLastIndex((keyframe) => keyframe.time === time);
  const withValues = getLanePaths(id).reduce<unknown>(
    (target, path) => copyValue(target, source, path),
    keyframes[index] ?? { time },
  ) as Keyframe;
  const keyframe = easing
    ? { ...withValues, easing: { ...omit(withValues.easing ?? {}, listEasedIds(withValues, id)), [id]: easing } }
    : withValues;
  return (index < 0 ? [...keyframes, keyframe] : keyframes.with(index, keyframe)).toSorted((a, b) => a.time - b.time);
}

/** A keyframe's list has an entry for each item, and `null` stands for a parameter that is off. */
function copyValue(target: unknown, source: unknown, [name, ...rest]: string[]): unknown {
  if (name === undefined || !isJsonObject(source)) return source ?? null;
  const child = copyValue(getAtPath(target, [name]), source[name], rest);
  if (!Array.isArray(source)) return { ...(target as JsonObject), [name]: child };
  return source.map((_, index) => (String(index) === name ? child : (getAtPath(target, [index]) ?? {})));
}

/** Removes a keyframe too if the key was all that it held. */
export function removeKey(keyframes: Keyframe[], id: string, time: number): Keyframe[] {
  return keyframes.flatMap((keyframe) => {
    if (keyframe.time !== time) return keyframe;
    const remainder = [
      ...getLanePaths(id),
      ...listEasedIds(keyframe, id).map((easedId) => ['easing', easedId]),
    ].reduce<unknown>(omitValue, keyframe) as Keyframe;
    return Object.keys(remainder).length > 1 ? remainder : [];
  });
}

/** Returns `undefined` if nothing remains. */
export function omitValue(target: unknown, [name, ...rest]: string[]): unknown {
  if (name === undefined) return undefined;
  if (!isJsonObject(target) || !(name in target)) return target;
  const child = omitValue(target[name], rest);
  if (Array.isArray(target)) {
    const items = target.with(Number(name), child ?? {});
    return items.every((item) => isEqual(item, {})) ? undefined : items;
  }
  const remainder = child === undefined ? omit(target, [name]) : { ...target, [name]: child };
  return Object.keys(remainder).length > 0 ? remainder : undefined;
}
