// The lighting of the file that an imported preset carries.
import { isUndefined, omitBy } from 'es-toolkit';
import { memoizeLast } from '../../parameters/memoize.ts';
import { hasIncompleteLights, type Light, type Lighting } from '../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { extractParameters } from './binary.ts';
import { markReadOnly } from './binary-struct.ts';
import { migrateLighting } from './lighting-migration.ts';
import { readLights } from './lights.ts';
import { decodeBytes } from './text.ts';

/** Decodes a preset's `mandelbulb3d` key, with the lighting block migrated. The result is shared: do not modify it. */
export const decodeImportedFile = memoizeLast((digits) =>
  markReadOnly(migrateLighting(extractParameters(decodeBytes(digits)))),
);

/**
 * Adds to an import by version 0.1 what that version left out: the lights after the first two, the positions of point
 * lights, and which lights cast shadows. The user's edits stay, and a point light that was re-aimed stays directional.
 */
export function completeImportedLights(preset: MandelboxPreset): MandelboxPreset {
  if (!hasIncompleteLights(preset)) return preset;
  const { lighting } = preset;
  const imported = readLights(decodeImportedFile(preset.mandelbulb3d!));
  const completeLight = (light: Light, original: Light): Light => {
    const isReaimed = (['azimuth', 'elevation', 'followsCamera'] as const).some((key) => light[key] !== original[key]);
    const point = light.point ?? (isReaimed ? undefined : original.point);
    return { ...light, castsShadows: original.castsShadows, ...(point && { point }) };
  };
  const sun = completeLight(lighting.sun, imported.sun);
  const fill = completeLight(lighting.fill, imported.fill);
  return { ...preset, lighting: { ...imported, ...omitBy(lighting, isUndefined), sun, fill } as Lighting };
}
