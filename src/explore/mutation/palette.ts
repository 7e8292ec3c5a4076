import { formatHex, oklch, clampChroma } from 'culori';
import type { Random } from '../../math/random.ts';
import { modulo, roundSignificant } from '../../math/scalars.ts';
import type { Palette } from '../../presets/palette.ts';
import { builtInPalettes } from '../../presets/palettes.ts';

/** The standard deviation of a hue rotation at strength 1, in degrees. */
const HUE_DEVIATION = 120;
/** At strength 1 and above this fraction of it, the palette is always replaced. */
const REPLACEMENT_STRENGTH = 0.7;

/** Keeps the lightness, and reduces the chroma only as far as sRGB requires. */
export function rotateHue(colour: string, degrees: number): string {
  const source = oklch(colour)!;
  return formatHex(clampChroma({ ...source, h: (source.h ?? 0) + degrees }, 'oklch'));
}

export const pickHueRotation = (strength: number, random: Random): number =>
  random.nextGaussian(strength * HUE_DEVIATION);

/** Replaces `palette` with a built-in one, or rotates its hues. */
export function mutatePalette(palette: Palette, strength: number, random: Random): Palette {
  if (random.nextBoolean(strength / REPLACEMENT_STRENGTH))
    return random.pickElement(Object.values(builtInPalettes).filter(({ name }) => name !== palette.name));
  const degrees = pickHueRotation(strength, random);
  return {
    ...palette,
    name: '',
    stops: palette.stops.map(({ position, colour }) => ({ position, colour: rotateHue(colour, degrees) })),
  };
}

/** Shifts a palette's offset, in cycles. */
export const mutateOffset = (offset: number, strength: number, random: Random): number =>
  roundSignificant(modulo(offset + random.nextGaussian(strength / 2), 1), 3);
