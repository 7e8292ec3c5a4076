import { InputError } from '../parameters/input-error.ts';
import { ParameterError } from '../parameters/parameter-error.ts';
import type { Keyframe } from './animation.ts';

export type JsonObject = Record<string, unknown>;

/** The value of a preset, or of a part of one, at a keyframe. */
export interface ResolvedKeyframe<Value = unknown> {
  time: number;
  value: Value;
  /** The value as the keyframe specifies it, before merging. */
  explicitValue?: unknown;
}

export const isJsonObject = (value: unknown): value is JsonObject => typeof value === 'object' && value !== null;

/** Keys that apply to the whole animation. They are ignored in a keyframe, which may be a whole pasted preset. */
export const NON_ANIMATED_KEYS: readonly string[] = [
  '$schema',
  'version',
  'scene',
  'title',
  'image',
  'referenceSize',
  'beforeHybrid',
  'samples',
  'animation',
];

/**
 * The whole preset at time 0 and at each keyframe, sorted by time. Each keyframe is merged over the previous one.
 * `parse` validates a subset of the top-level parameters and fills in their defaults.
 */
export function resolveKeyframes(
  base: JsonObject,
  keyframes: Keyframe[],
  parse: (values: JsonObject) => JsonObject,
): ResolvedKeyframe<JsonObject>[] {
  const sorted = [...keyframes.entries()].toSorted(([, a], [, b]) => a.time - b.time);
  const resolved: ResolvedKeyframe<JsonObject>[] = [{ time: 0, value: base, explicitValue: {} }];
  for (const [index, { time, ...explicitValue }] of sorted) {
    const previous = resolved.at(-1)!.value;
    const names = Object.keys(explicitValue).filter((name) => name !== 'easing' && !NON_ANIMATED_KEYS.includes(name));
    try {
      if ((explicitValue.scene ?? base.scene) !== base.scene)
        throw new InputError('scene: all keyframes of an animation must have the same scene');
      const validated = parse(
        Object.fromEntries(names.map((name) => [name, deepMerge(previous[name], explicitValue[name])])),
      );
      resolved.push({
        time,
        explicitValue,
        value: { ...previous, ...Object.fromEntries(names.map((name) => [name, validated[name]])) },
      });
    } catch (error) {
      throw error instanceof InputError ? new ParameterError(['animation', 'keyframes', index], error) : error;
    }
  }
  return resolved[1]?.time === 0 ? resolved.slice(1) : resolved;
}

/** `null` disables an optional parameter, at any depth. An object with a different `id` or `code` inherits nothing. */
function deepMerge(base: unknown, override: unknown): unknown {
  if (!isJsonObject(override)) return override ?? undefined;
  if (!isJsonObject(base)) return deepMerge({}, override);
  if (Array.isArray(override)) return override.map((item, index) => deepMerge(base[index], item));
  const inherited = hasDifferentId(base, override) ? {} : base;
  return {
    ...inherited,
    ...Object.fromEntries(Object.entries(override).map(([key, item]) => [key, deepMerge(inherited[key], item)])),
  };
}

/** Whether a value can move from `from` to `to`, rather than jump. */
export function canInterpolate(from: unknown, to: unknown): boolean {
  if (typeof from !== typeof to) return false;
  if (!isJsonObject(from) || !isJsonObject(to)) return true;
  return from.length === to.length && !hasDifferentId(from, to);
}

export const hasDifferentId = (a: JsonObject, b: JsonObject): boolean =>
  ['id', 'code'].some((key) => key in b && a[key] !== b[key]);
