import { applyUnkeyedEdits, attachAnimation } from '../animation/editing.ts';
import type { Preset } from '../presets/preset.ts';
import { useCanvasStore } from './canvas.ts';
import { getCurrentPreset } from './store.ts';

/** The preset whose animation is played. */
export const getAnimatedPreset = (): Preset => applyUnkeyedEdits(getCurrentPreset());

/**
 * The preset to write to a file, a link or the library: it shows `frame`, and animates as the page does. The default
 * `frame` is the preview during playback, and otherwise the current preset.
 */
export function getExportedPreset(frame: Preset = useCanvasStore.getState().preview ?? getCurrentPreset()): Preset {
  const current = getCurrentPreset();
  if (frame === current) return getAnimatedPreset();
  return current.animation ? attachAnimation(frame, getAnimatedPreset()) : frame;
}
