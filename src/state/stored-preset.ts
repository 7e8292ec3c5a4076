import { validate } from '../parameters/validate.ts';
import { animationSchema } from '../presets/animation.ts';
import { NON_ANIMATED_KEYS, type JsonObject } from '../presets/keyframes.ts';
import { pruneKeyframes, type PruneResult } from '../presets/prune-keyframes.ts';
import { parsePreset, sceneFields, type Preset } from '../presets/preset.ts';
import { showNotification } from './notifications.ts';

/**
 * Parses a preset that the page itself stored or put in a link. Version 0.2.0 could store keyframes that depend on a
 * removed distance function or palette stop: those values are pruned, with a message.
 */
export function parseStoredPreset(value: unknown): { preset: Preset; isRepaired: boolean } {
  try {
    return { preset: parsePreset(value), isRepaired: false };
  } catch (error) {
    const repaired = repairKeyframes(value);
    if (!repaired) throw error;
    showNotification('This view’s keyframes were repaired.', {
      details: [`Removed where it no longer applies: ${repaired.prunedLabels.join(', ')}.`],
    });
    return { preset: repaired.preset, isRepaired: true };
  }
}

/** Returns `undefined` if pruning the keyframes does not make `value` a valid preset. */
function repairKeyframes(value: unknown): PruneResult | undefined {
  try {
    const { animation, ...parameters } = value as JsonObject;
    const base = { ...parsePreset(parameters), animation: validate(animationSchema, animation) };
    const keys = Object.keys(sceneFields[base.scene]).filter((key) => !NON_ANIMATED_KEYS.includes(key));
    const { preset, prunedLabels } = pruneKeyframes(base, keys);
    return { preset: parsePreset(preset), prunedLabels };
  } catch {
    return undefined;
  }
}
