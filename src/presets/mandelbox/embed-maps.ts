// Adds the images that a preset's formulas sample to the preset, so that it opens without them.
import { isEqual } from 'es-toolkit';
import { listMapNumbers } from '../../formulas/3d/maps/map-images.ts';
import type { MandelboxPreset } from '../preset.ts';
import { importMap } from './decode-map.ts';
import { removeUnusedMaps } from './maps.ts';

/** Resolves to the bytes of a PNG, JPEG or BMP file, or to undefined if there is no map of that number. */
export type MapReader = (mapNumber: number) => Promise<Uint8Array | undefined>;

/** A PNG of 12 × 12 random grey pixels, which the map filter turns into smooth hills. */
const NOISE_PNG_BASE64 =
  'iVBORw0KGgoAAAANSUhEUgAAAAwAAAAMBAAAAAC27u46AAAAX0lEQVR42gFUAKv/AKVNyhglMAC7HW0TLN4A1iN7LtkeAD9yH8sZcQAXRJTWSTwAnVw0YL4xACAeaf7aoADu6LmZf1wAfCmZ/a/lAJMlPNZUrwBN+tcUJ6AArrP+6SMvJVgiYXkEdHYAAAAASUVORK5CYII=';

/** The image of a newly selected formula whose map is not available. */
export const readNoiseMap: MapReader = async () => Uint8Array.fromBase64(NOISE_PNG_BASE64);

export const listMissingMaps = (preset: MandelboxPreset): number[] =>
  listMapNumbers(preset).filter((mapNumber) => !preset.maps?.[mapNumber]);

/** Adds each missing map that `readMap` has, and then removes the unused ones. Returns `preset` if it adds none. */
export async function embedMaps(preset: MandelboxPreset, readMap: MapReader): Promise<MandelboxPreset> {
  const maps = { ...preset.maps };
  for (const mapNumber of listMissingMaps(preset)) {
    const bytes = await readMap(mapNumber);
    if (bytes) maps[mapNumber] = importMap(mapNumber, bytes);
  }
  return isEqual(maps, preset.maps ?? {}) ? preset : removeUnusedMaps({ ...preset, maps });
}
