// The four gradients that Mandelbulb3D colours a surface with.
import { isEqual } from 'es-toolkit';
import type { Palette } from '../../presets/palette.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { rgbToHex } from '../palettes/colours.ts';
import { createPalette, readPalette, writePalette } from './colours.ts';
import { colourStruct } from './layout.ts';
import { readMetal } from './specular.ts';

export type SurfacePalettes = Record<'diffuse' | 'specular' | 'cutDiffuse' | 'cutSpecular', Palette>;

/** Holds each stop's colour until the next stop. */
function removeBlending(palette: Palette): Palette {
  const stops = palette.stops.toSorted((a, b) => a.position - b.position);
  const getEnd = (index: number): number => Math.max(stops[index]!.position, (stops[index + 1]?.position ?? 1) - 1e-6);
  return { ...palette, stops: stops.flatMap((stop, index) => [stop, { ...stop, position: getEnd(index) }]) };
}

/** The specular stops are the file's, or those that an export writes once the palette or `metal` has been edited. */
export function getSurfacePalettes(file: Uint8Array, { palette, lighting }: MandelboxPreset): SurfacePalettes {
  const edited = file.slice();
  if (!isEqual(palette.stops, readPalette(file).stops) || lighting.surface.metal !== readMetal(file)) {
    writePalette(edited, palette, lighting.surface);
  }
  const { stops, cutStops, cutSpecularLevels, hasHardStops } = colourStruct.get(edited);
  const applyBlending = (gradient: Palette): Palette => (hasHardStops ? removeBlending(gradient) : gradient);
  const getCutSpecular = (index: number): string => rgbToHex([0, 0, 0].fill(cutSpecularLevels[index]!));
  return {
    diffuse: applyBlending(palette),
    specular: applyBlending(createPalette(stops.map(({ position, specular }) => ({ position, colour: specular })))),
    cutDiffuse: applyBlending(createPalette(cutStops)),
    cutSpecular: applyBlending(
      createPalette(cutStops.map(({ position }, index) => ({ position, colour: getCutSpecular(index) }))),
    ),
  };
}
