import { z } from 'zod';
import { colourSchema, defineCustom } from '../parameters/declare.ts';
import type { CustomParameter } from '../parameters/parameter.ts';

export const MAX_PALETTE_STOPS = 1024;

/** A cyclic gradient: position 1 equals position 0. */
export const paletteSchema = z.strictObject({
  name: z.string().max(200).default(''),
  blend: z.enum(['srgb', 'oklab', 'lab', 'lch']).default('oklab'),
  stops: z
    .array(z.strictObject({ position: z.number().min(0).max(1), colour: colourSchema }))
    .min(1)
    .max(MAX_PALETTE_STOPS),
});

export type Palette = z.output<typeof paletteSchema>;

export function definePalette(defaultValue: Palette): CustomParameter<Palette> {
  return defineCustom(
    { label: 'Palette', help: 'The gradient that colours the fractal.' },
    paletteSchema.default(defaultValue),
  );
}
