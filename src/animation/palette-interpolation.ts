import { formatHex } from 'culori';
import { lerp } from '../math/scalars.ts';
import type { Palette } from '../presets/palette.ts';
import { samplePalette } from '../presets/sample-palette.ts';
import { interpolateColour, type Interpolator } from './track.ts';

const CROSSFADE_STOP_COUNT = 256;

/** Interpolates corresponding stops. Palettes that differ in `blend` or in stop count are resampled and cross-faded. */
export function interpolatePalette(from: Palette, to: Palette): Interpolator<Palette> {
  const isCompatible = from.blend === to.blend && from.stops.length === to.stops.length;
  const [start, end] = isCompatible ? [from, to] : [resamplePalette(from), resamplePalette(to)];
  const colours = start.stops.map(({ colour }, index) => interpolateColour(colour, end.stops[index]!.colour));
  const direction = start.stops.flatMap(({ position }, index) => [
    end.stops[index]!.position - position,
    ...colours[index]!.direction,
  ]);
  return {
    length: Math.hypot(...direction),
    direction,
    evaluate: (t) => ({
      ...start,
      stops: start.stops.map(({ position }, index) => ({
        position: lerp(position, end.stops[index]!.position, t),
        colour: colours[index]!.evaluate(t),
      })),
    }),
  };
}

function resamplePalette(palette: Palette): Palette {
  const samples = samplePalette(palette, CROSSFADE_STOP_COUNT);
  const stops = Array.from({ length: CROSSFADE_STOP_COUNT }, (_, index) => {
    const [r = 0, g = 0, b = 0] = samples.subarray(4 * index);
    return { position: index / CROSSFADE_STOP_COUNT, colour: formatHex({ mode: 'lrgb', r, g, b }) };
  });
  return { name: palette.name, blend: 'srgb', stops };
}
