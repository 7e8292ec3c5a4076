import { isEqual } from 'es-toolkit';
import { getAnimation } from '../presets/animation.ts';
import { CODE_KIND_NAMES, getShaderCode } from '../presets/mandelbox/shader-code.ts';
import type { Preset } from '../presets/preset.ts';
import { dismissEditNotifications, showUndoNotification } from './notifications.ts';
import { setPreset, getScenePreset } from './store.ts';

const findShaderCode = (preset: Preset): ReturnType<typeof getShaderCode> =>
  preset.scene === 'mandelbox' ? getShaderCode(preset) : undefined;

/** Names the keyframes and the WGSL code of `previous` that `next` does not keep. */
function listDiscardedParts(previous: Preset, next: Preset): string[] {
  const { keyframes } = getAnimation(previous);
  const source = findShaderCode(previous);
  const parts = [];
  if (keyframes.length > 0 && !isEqual(keyframes, getAnimation(next).keyframes)) {
    parts.push(keyframes.length === 1 ? '1 keyframe' : `${keyframes.length} keyframes`);
  }
  if (source && !isEqual(source, findShaderCode(next))) parts.push(`a ${CODE_KIND_NAMES[source.kind]}`);
  return parts;
}

/**
 * Opens a preset from the gallery, the library, a file or a link, as one undo step, and reports the work that it
 * discards. It replaces the preset of its own scene, whether or not that scene is displayed.
 */
export function replacePreset(next: Preset): void {
  const discardedParts = listDiscardedParts(getScenePreset(next.scene) as Preset, next);
  dismissEditNotifications();
  setPreset(next);
  if (discardedParts.length === 0) return;
  showUndoNotification(`This view replaced one with ${discardedParts.join(' and ')}.`);
}
