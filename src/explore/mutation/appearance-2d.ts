// Mutations of the palette and the colouring of a 2D view.
import { clamp } from 'es-toolkit';
import type { Random } from '../../math/random.ts';
import { roundSignificant } from '../../math/scalars.ts';
import { colouringParameter, type ColouringSettings } from '../../presets/mandelbrot/colouring.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import { mutateOffset, mutatePalette } from './palette.ts';
import type { MutationSettings } from './settings.ts';
import { mutateValue, perturbNumber } from './values.ts';

const { fields } = colouringParameter;

function mutateColouring(look: ColouringSettings, strength: number, random: Random): ColouringSettings {
  const density = clamp(look.density * Math.exp(random.nextGaussian(strength)), fields.density.min, fields.density.max);
  const mutateOpacity = (opacity: number): number =>
    random.nextBoolean(strength / 2) ? (opacity > 0 ? 0 : roundSignificant(random.nextFloat(0.3, 0.9), 2)) : opacity;
  return {
    ...look,
    // Without the fit, each transfer function needs a density of its own order of magnitude.
    transfer: look.fit
      ? (mutateValue(fields.transfer, look.transfer, strength, random) as typeof look.transfer)
      : look.transfer,
    density: roundSignificant(density, 3),
    offset: mutateOffset(look.offset, strength, random),
    distance: {
      ...look.distance,
      lines: mutateOpacity(look.distance.lines),
      shading: mutateOpacity(look.distance.shading),
    },
  };
}

function mutateRelief(relief: ColouringSettings['relief'], strength: number, random: Random): typeof relief {
  const perturb = (key: keyof typeof relief): number =>
    perturbNumber(fields.relief.fields[key], relief[key], Math.min(1, 2 * strength), random);
  return {
    ...relief,
    strength: perturb('strength'),
    gloss: perturb('gloss'),
    lightAngle: Math.round(perturb('lightAngle')),
  };
}

export function mutateAppearance2D(
  preset: MandelbrotPreset,
  { strength, targets }: MutationSettings,
  random: Random,
): MandelbrotPreset {
  const palette = targets.includes('palette') ? mutatePalette(preset.palette, strength, random) : preset.palette;
  const look = targets.includes('colouring') ? mutateColouring(preset.look, strength, random) : preset.look;
  const relief = targets.includes('lighting') ? mutateRelief(look.relief, strength, random) : look.relief;
  return { ...preset, palette, look: { ...look, relief } };
}
