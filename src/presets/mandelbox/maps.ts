import { pick } from 'es-toolkit';
import { z } from 'zod';
import { listMapNumbers } from '../../formulas/3d/maps/map-images.ts';
import type { Shape } from '../../formulas/3d/shape.ts';
import { defineCustom, defineOptional } from '../../parameters/declare.ts';

export const MAX_MAP_SIZE = 2048;
export const MAX_MAP_CHARACTERS = 6_000_000;
const MAX_MAP_COUNT = 16;

/** By the index of the light in an imported file. */
export const LIGHT_MAP_KEYS = ['lightMap1', 'lightMap2', 'lightMap3', 'lightMap4', 'lightMap5', 'lightMap6'];
/** The maps that the shading of an imported file samples. */
const SHADING_MAP_KEYS = ['colour', 'background', ...LIGHT_MAP_KEYS];

const mapSourceSchema = z
  .string()
  .max(MAX_MAP_CHARACTERS)
  .regex(/^data:image\/(?:png|jpeg);base64,/, 'expected "data:image/png;base64,…" or "data:image/jpeg;base64,…"');

export const mapsParameter = defineOptional(
  defineCustom(
    {
      label: 'Image maps',
      help: 'By map number: the PNG or JPEG images that formulas sample, as data URLs. `colour`, `background` and `lightMap1` to `lightMap6` are the images of an imported Mandelbulb3D file’s shading.',
    },
    z
      .record(
        z.string().regex(new RegExp(`^(?:\\d+|${SHADING_MAP_KEYS.join('|')})$`)),
        mapSourceSchema,
        'expected an object whose keys are map numbers, "colour", "background" or "lightMap1" to "lightMap6"',
      )
      .refine((maps) => Object.keys(maps).length <= MAX_MAP_COUNT, `a preset holds at most ${MAX_MAP_COUNT} maps`),
  ),
);

export const listShadingMapKeys = ({ maps }: Pick<Shape, 'maps'>): string[] =>
  SHADING_MAP_KEYS.filter((key) => maps?.[key]);

export function removeUnusedMaps<S extends Shape>({ maps = {}, ...shape }: S): S {
  const usedMaps = pick(maps, [...SHADING_MAP_KEYS, ...listMapNumbers(shape).map(String)]);
  return (Object.keys(usedMaps).length > 0 ? { ...shape, maps: usedMaps } : shape) as S;
}
