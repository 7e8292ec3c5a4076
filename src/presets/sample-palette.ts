import { converter, interpolate, type Color } from 'culori';
import { clamp } from 'es-toolkit';
import type { Palette } from './palette.ts';

const toLinear = converter('lrgb');

/** Returns a function from a position in [0, 1] to the palette's colour. */
export function createGradientSampler({ stops, blend }: Palette): (position: number) => Color {
  const sorted = stops.toSorted((a, b) => a.position - b.position);
  const start = sorted[0]!;
  const cyclicStops = [...sorted, { ...start, position: start.position + 1 }];
  const sampleColour = interpolate(
    cyclicStops.map(({ colour, position }): [string, number] => [colour, position - start.position]),
    blend === 'srgb' ? 'rgb' : blend,
  );
  return (position) => sampleColour((position - start.position + 1) % 1);
}

/** The gradient at `count` evenly spaced positions from 0, as linear-light RGBA. */
export function samplePalette(palette: Palette, count: number): Float32Array {
  const sampleColour = createGradientSampler(palette);
  const samples = new Float32Array(4 * count);
  for (let index = 0; index < count; index++) {
    const { r, g, b } = toLinear(sampleColour(index / count));
    samples.set(
      [r, g, b, 1].map((channel) => clamp(channel, 0, 1)),
      4 * index,
    );
  }
  return samples;
}
