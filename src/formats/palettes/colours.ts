import { formatHex } from 'culori';
import { modulo } from '../../math/scalars.ts';
import { InputError } from '../../parameters/input-error.ts';
import { MAX_PALETTE_STOPS, type Palette } from '../../presets/palette.ts';
import { createGradientSampler } from '../../presets/sample-palette.ts';

/** Samples `palette` at `positions` (period 1), as `#rrggbb`. */
export function sampleHexColours(palette: Palette, positions: number[]): string[] {
  const sampleGradient = createGradientSampler(palette);
  return positions.map((position) => formatHex(sampleGradient(modulo(position, 1))));
}

export const isChannel = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= 255;

export const rgbToHex = (channels: number[]): string => `#${Uint8Array.from(channels).toHex()}`;

export const hexToRgb = (hex: string): number[] => [...Uint8Array.fromHex(hex.slice(1))];

/** Other programs blend in sRGB. */
export function createPalette(name: string, stops: Palette['stops']): Palette {
  if (stops.length > MAX_PALETTE_STOPS)
    throw new InputError(`this palette has ${stops.length} colours; the maximum is ${MAX_PALETTE_STOPS}`);
  if (stops.length === 0) throw new InputError('this palette has no colours');
  return {
    name: name
      .replaceAll(/[\p{Cc}\s]+/gu, ' ')
      .trim()
      .slice(0, 200),
    blend: 'srgb',
    stops,
  };
}

export const createUniformPalette = (name: string, colours: string[]): Palette =>
  createPalette(
    name,
    colours.map((colour, index) => ({ position: index / colours.length, colour })),
  );
