import { InputError } from '../../parameters/input-error.ts';
import { LIGHT_MAP_KEYS } from '../../presets/mandelbox/maps.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { ImportOptions } from '../format.ts';
import { readColourMapNumber } from './colour-map.ts';
import { backgroundStruct, lightMapsStruct, lightsStruct } from './layout.ts';

interface MapUsage {
  /** In the preset's `maps`. */
  key: string;
  /** A map number or a file name. 0 or empty if the file has no such map. */
  source: number | string;
  /** What is drawn without the image. */
  fallback: string;
}

function listMapUsages(file: Uint8Array): MapUsage[] {
  const lightMaps = LIGHT_MAP_KEYS.map((key, index) => {
    const { isOff, isMap } = lightsStruct[index]!.get(file);
    const source = isMap && !isOff ? lightMapsStruct[index]!.get(file).mapNumber : 0;
    return { key, source, fallback: 'A light map is omitted' };
  });
  return [
    { key: 'colour', source: readColourMapNumber(file), fallback: 'The palette is drawn in place of the colour map' },
    {
      key: 'background',
      source: backgroundStruct.get(file).fileName,
      fallback: 'The sky’s gradient is drawn in place of the background image',
    },
    ...lightMaps,
  ].filter(({ source }) => source);
}

/**
 * Adds the colour map, the background image and the light maps of `file`. Mandelbulb3D renders without an image that is
 * unavailable, so that is a warning.
 */
export async function addShadingMaps(
  preset: MandelboxPreset,
  file: Uint8Array,
  { directory }: ImportOptions,
): Promise<{ preset: MandelboxPreset; warnings: string[] }> {
  const warnings = new Set<string>();
  let result = preset;
  for (const { key, source, fallback } of listMapUsages(file)) {
    try {
      const bytes = await directory?.readMap(source);
      if (!bytes) throw new InputError(`it needs the image ${source} from M3Maps`);
      const { importMap } = await import('../../presets/mandelbox/decode-map.ts');
      result = { ...result, maps: { ...result.maps, [key]: importMap(source, bytes) } };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.add(`${fallback}: ${error.message}.`);
    }
  }
  return { preset: result, warnings: [...warnings] };
}
