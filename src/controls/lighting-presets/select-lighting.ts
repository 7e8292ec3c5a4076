import { applyLightingPreset } from '../../presets/mandelbox/lighting-presets.ts';
import type { Palette } from '../../presets/palette.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { showUndoNotification } from '../../state/notifications.ts';
import { editPreset, getScenePreset } from '../../state/store.ts';

/** The preset with the user's own colours, keyed by the identity of the palette that a lighting preset put over them. */
const colourSources = new WeakMap<Palette, MandelboxPreset>();

/** Applies the `parameters` of a lighting preset. One without a palette gets the colours from before any with one. */
export function selectLighting(parameters: object): void {
  const preset = getScenePreset('mandelbox');
  const colourSource = colourSources.get(preset.palette) ?? preset;
  const { palette, lighting } = colourSource;
  const original = { ...preset, palette, lighting: { ...preset.lighting, surface: lighting.surface } };
  if (!editPreset('mandelbox', () => applyLightingPreset(original, parameters))) return;
  if ('palette' in parameters) colourSources.set(getScenePreset('mandelbox').palette, colourSource);
  if (preset.pathTracing.environment.image) showUndoNotification('This lighting replaced your environment image.');
}
