import { z } from 'zod';
import type { Size } from '../math/geometry.ts';
import { defineCustom, defineGroup, defineInteger, defineOptional } from '../parameters/declare.ts';
import { OptionError } from '../parameters/option-error.ts';
import type { NumberParameter } from '../parameters/parameter.ts';

export const MAX_IMAGE_SIZE = 65_535;
export const DEFAULT_IMAGE: Size = { width: 1920, height: 1080 };

const defineDimension = (label: string, pixels: number): NumberParameter =>
  defineInteger({ label, help: 'In pixels.', default: pixels, min: 1, max: MAX_IMAGE_SIZE });

const sizeParameter = defineGroup(
  { label: 'Frame', help: 'The default size of every export.', advanced: true },
  { width: defineDimension('Width', DEFAULT_IMAGE.width), height: defineDimension('Height', DEFAULT_IMAGE.height) },
);

export const imageParameter = defineOptional(sizeParameter);

export const referenceSize = defineOptional(
  defineCustom<Size | 'auto'>(
    {
      label: 'Reference size',
      help: 'The `width` and `height` whose pixels `marching.hitEpsilon` counts, in place of `image`; `"auto"` is the size being rendered. An exported PNG sets it to keep its surface.',
    },
    z.union([z.literal('auto'), sizeParameter.schema], 'expected "auto", or a width and a height in pixels'),
  ),
);

/** The sample count at which depth of field is smooth. */
export const DEPTH_OF_FIELD_SAMPLES = 32;

export const samplesParameter = defineInteger({
  label: 'Samples',
  help: 'Samples per pixel, averaged in linear light. More give smoother edges and take longer.',
  default: 8,
  min: 1,
  max: 65_536,
  slider: [1, 64],
});

/** Validates the `width` and `height` options. Returns `undefined` if both are omitted. */
export function resolveImageSize({ width, height }: Partial<Size> = {}): Size | undefined {
  if (width === undefined && height === undefined) return undefined;
  if (width && height && imageParameter.schema.safeParse({ width, height }).success) return { width, height };
  throw new OptionError('size', `each side must be from 1 to ${MAX_IMAGE_SIZE} pixels`);
}
