import { z } from 'zod';
import {
  createObjectSchema,
  defineBoolean,
  defineCustom,
  defineInteger,
  defineNumber,
  defineOptional,
} from '../parameters/declare.ts';
import type { FieldValues } from '../parameters/parameter.ts';
import { getSides, type Bounds } from './grid.ts';

export const MIN_RESOLUTION = 4;
/** Without a resolution, this one is lowered until the mesh has at most `DEFAULT_MAX_TRIANGLES`. */
export const DEFAULT_RESOLUTION = 256;
export const DEFAULT_MAX_TRIANGLES = 2_000_000;

const MAX_COORDINATE = 1e9;
const coordinateSchema = z.number().min(-MAX_COORDINATE).max(MAX_COORDINATE);
const cornerSchema = z.tuple([coordinateSchema, coordinateSchema, coordinateSchema]);

export const meshFields = {
  resolution: defineOptional(
    defineInteger({
      label: 'Resolution',
      help: 'The number of cells along the longest side of the bounds. The default is as many as a slicer can take, up to 256.',
      default: DEFAULT_RESOLUTION,
      min: MIN_RESOLUTION,
      max: 1024,
    }),
  ),
  bounds: defineOptional(
    defineCustom<Bounds>(
      { label: 'Bounds', help: 'The box that is meshed, in the preset’s units. The default fits the whole shape.' },
      z
        .strictObject({ min: cornerSchema, max: cornerSchema })
        .refine((bounds) => Math.min(...getSides(bounds)) > 0, 'they are empty: each maximum must exceed its minimum'),
    ),
  ),
  millimetres: defineOptional(
    defineNumber({
      label: 'Size in mm',
      help: 'The longest side of the mesh, in millimetres.',
      default: 100,
      min: 0.1,
      max: 1e6,
      step: 1,
    }),
  ),
  minThickness: defineNumber({
    label: 'Min thickness',
    help: 'Thickens the shape by this much, in millimetres if there is a size and otherwise in the preset’s units.',
    default: 0,
    min: 0,
    max: MAX_COORDINATE,
    step: 0.1,
  }),
  keepCavities: defineBoolean({
    label: 'Keep cavities',
    help: 'Keeps the surfaces of closed hollows.',
    default: false,
  }),
  largestPiece: defineBoolean({
    label: 'Largest piece only',
    help: 'Removes the pieces that are not attached.',
    default: false,
  }),
  maxTriangles: defineOptional(
    defineInteger({
      label: 'Max triangles',
      help: 'The most triangles that the mesh may have.',
      default: 1_000_000,
      min: 100,
      max: 1e9,
    }),
  ),
};

export type MeshOptions = FieldValues<typeof meshFields>;

export const meshOptionsSchema: z.ZodType<MeshOptions> = createObjectSchema(meshFields).refine(
  ({ millimetres = Infinity, minThickness }) => minThickness < millimetres,
  {
    path: ['minThickness'],
    message: 'it must be less than the size',
  },
);
