// A keyframe is merged over the base preset, so an edit of the base preset can invalidate it.
import { InputError } from '../parameters/input-error.ts';
import type { Fields } from '../parameters/parameter.ts';
import { validate } from '../parameters/validate.ts';
import { sceneFields, type Preset } from './preset.ts';
import { NON_ANIMATED_KEYS, hasDifferentId, isJsonObject, resolveKeyframes, type JsonObject } from './keyframes.ts';

/**
 * The top-level keys whose keyframes may be valid over `previous` and invalid over `next`. A schema constrains each
 * leaf independently, so only a change of structure (keys, array lengths, a formula `id`) can invalidate a keyframe.
 */
export const getRestructuredKeys = (previous: JsonObject, next: JsonObject): string[] =>
  Object.keys({ ...previous, ...next }).filter(
    (key) => !NON_ANIMATED_KEYS.includes(key) && !hasSameStructure(previous[key], next[key]),
  );

function hasSameStructure(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isJsonObject(a) || !isJsonObject(b)) return typeof a === typeof b;
  return !hasDifferentId(a, b) && Object.keys({ ...a, ...b }).every((key) => hasSameStructure(a[key], b[key]));
}

export interface PruneResult {
  preset: Preset;
  /** The label of each parameter that was removed from at least one keyframe. */
  prunedLabels: string[];
}

/** Removes each of the top-level `keys` from the keyframes in which its merged value is invalid. */
export function pruneKeyframes(preset: Preset, keys: string[]): PruneResult {
  const { animation } = preset;
  if (!animation || keys.length === 0) return { preset, prunedLabels: [] };
  const fields: Fields = sceneFields[preset.scene];
  const keyframes = animation.keyframes.map((keyframe) => ({ ...keyframe }));
  const keyframesByTime = keyframes.toSorted((a, b) => a.time - b.time);
  const prunedLabels = new Set<string>();
  for (const key of keys) {
    const { schema, label } = fields[key]!;
    const parse = (values: JsonObject): JsonObject => ({ [key]: validate<unknown>(schema, values[key]) });
    let resolved: JsonObject = preset;
    for (const keyframe of keyframesByTime.filter((candidate) => key in candidate)) {
      try {
        resolved = resolveKeyframes(resolved, [{ time: keyframe.time, [key]: keyframe[key] }], parse).at(-1)!.value;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        delete keyframe[key];
        prunedLabels.add(label);
      }
    }
  }
  if (prunedLabels.size === 0) return { preset, prunedLabels: [] };
  return { preset: { ...preset, animation: { ...animation, keyframes } }, prunedLabels: [...prunedLabels] };
}
