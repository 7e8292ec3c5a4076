// Keys in a keyframe that apply to the whole animation. `parsePreset` ignores them, so that every stored preset opens.
import { isEqual, pick } from 'es-toolkit';
import { InputError } from '../parameters/input-error.ts';
import { ParameterError } from '../parameters/parameter-error.ts';
import { NON_ANIMATED_KEYS, type JsonObject } from '../presets/keyframes.ts';
import { createPreset, type Preset } from '../presets/preset.ts';

/** A whole preset pasted as a keyframe has these, and they do not affect any frame. */
const METADATA_KEYS = ['$schema', 'version', 'scene', 'title'];
const IGNORED_KEYS = NON_ANIMATED_KEYS.filter((key) => !METADATA_KEYS.includes(key));

/** Throws an `InputError` for the first keyframe in which an ignored key has an invalid value. */
export function validateIgnoredKeys({ scene, animation }: Preset): void {
  for (const [index, keyframe] of animation?.keyframes.entries() ?? []) {
    const entries = Object.entries(pick(keyframe, [...IGNORED_KEYS, 'title'])).filter(([, value]) => value !== null);
    try {
      if (entries.length > 0) createPreset(scene, Object.fromEntries(entries));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new ParameterError(['animation', 'keyframes', index], error);
    }
  }
}

/** Names the ignored keys to which some keyframe gives another value than the preset's. */
export function describeIgnoredKeys(preset: Preset): string[] {
  const keys = IGNORED_KEYS.filter((key) =>
    preset.animation?.keyframes.some(
      (keyframe) => key in keyframe && !isEqual(keyframe[key] ?? undefined, (preset as JsonObject)[key]),
    ),
  );
  return keys.length > 0
    ? [`These keys apply to the whole animation, and are ignored in keyframes: ${keys.join(', ')}.`]
    : [];
}
