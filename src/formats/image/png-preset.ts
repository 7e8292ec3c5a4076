import { getDefaultSize, isPanorama } from '../../presets/panorama.ts';
import type { Preset } from '../../presets/preset.ts';
import { MAX_FILE_BYTES, type ImportedView } from '../format.ts';
import { readJsonPreset } from '../json.ts';
import { collectWarnings } from '../warnings.ts';
import { createPanoramaXmp, XMP_KEYWORD } from './panorama-xmp.ts';

export const PRESET_KEYWORD = 'Fractal Studio preset';
/** Its presence marks a preset that was stored without its animation. */
const OMITTED_KEYWORD = 'Fractal Studio omitted';

/** Only the first `MAX_FILE_BYTES` of a PNG are read, and its other leading chunks need some of those. */
const MAX_PRESET_BYTES = MAX_FILE_BYTES - 2048;

/** Returns the texts in which an image stores `preset`, by keyword. Omits an animation that exceeds `MAX_PRESET_BYTES`. */
export function createPresetMetadata(preset: Preset): Record<string, string> {
  const panoramaTexts = isPanorama(preset) && { [XMP_KEYWORD]: createPanoramaXmp(getDefaultSize(preset)) };
  const json = JSON.stringify(preset);
  if (new TextEncoder().encode(json).length <= MAX_PRESET_BYTES) return { ...panoramaTexts, [PRESET_KEYWORD]: json };
  return {
    ...panoramaTexts,
    [PRESET_KEYWORD]: JSON.stringify({ ...preset, animation: undefined }),
    [OMITTED_KEYWORD]: 'animation',
  };
}

/** Reads the texts of `createPresetMetadata`. Undefined if the image has none. */
export async function readPresetMetadata(
  getText: (keyword: string) => Uint8Array | undefined,
): Promise<ImportedView | undefined> {
  const json = getText(PRESET_KEYWORD);
  if (!json) return undefined;
  const { preset } = await readJsonPreset(new TextDecoder().decode(json));
  const warnings = collectWarnings({
    'The animation was too large to store in this image.': getText(OMITTED_KEYWORD) !== undefined,
  });
  return { preset, warnings };
}
