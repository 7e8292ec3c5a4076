import { z } from 'zod';
import { MANDELBOX_VIEW } from '../../formulas/3d/catalogue/boxes/mandelbox.ts';
import { defineDecimal } from '../../parameters/decimal.ts';
import {
  defineAutoNumber,
  defineEnum,
  defineCustom,
  defineGroup,
  defineNumber,
  defineVector,
} from '../../parameters/declare.ts';
import type { ParameterValue } from '../../parameters/parameter.ts';
import { createLookAt } from '../../math/orientation.ts';

const MAX_COORDINATE = 1e9;

const createCoordinateSchema = (): z.ZodType<string> =>
  defineDecimal({
    label: 'Position',
    help: 'A coordinate.',
    default: '0',
    getError: (value) => (Math.abs(Number(value)) > MAX_COORDINATE ? `lies beyond ±${MAX_COORDINATE}` : undefined),
  }).schema;

/** x, y and z as arbitrary-precision decimals. */
export const positionSchema = z
  .tuple([createCoordinateSchema(), createCoordinateSchema(), createCoordinateSchema()])
  .meta({ minItems: 3, maxItems: 3 });

const quaternion = defineVector({
  label: 'Orientation',
  help: 'A quaternion: x, y, z, w.',
  default: createLookAt(MANDELBOX_VIEW.eye, MANDELBOX_VIEW.target),
  min: -1e6,
  max: 1e6,
  step: 0.001,
  advanced: true,
});

export const cameraParameter = defineGroup(
  { label: 'Camera', help: 'Right-handed, Y up; the camera looks down its −Z.' },
  {
    position: defineCustom(
      { label: 'Position', help: 'x, y and z: three decimals.' },
      positionSchema.prefault([...MANDELBOX_VIEW.eye]),
    ),
    quaternion: {
      ...quaternion,
      schema: quaternion.schema.refine((components) => Math.hypot(...components) > 1e-9, 'a quaternion cannot be zero'),
    },
    fov: defineNumber({
      label: 'Field of view',
      help: 'Vertical, in degrees. A pinhole covers 1.15° to 171.9°.',
      default: 60,
      min: 0,
      max: 360,
      step: 1,
      slider: [5, 150],
    }),
    lens: defineEnum({
      label: 'Lens',
      help: 'A pinhole is rectilinear. The common lens, Mandelbulb3D’s default, is equiangular.',
      default: 'pinhole',
      options: { pinhole: 'Pinhole', common: 'Common', panorama: '360° panorama' },
    }),
    near: defineNumber({
      label: 'Near',
      help: 'The distance to the near plane, where rays start. Anything nearer is clipped.',
      default: 0,
      min: 0,
      max: MAX_COORDINATE,
      step: 0.01,
      slider: [0, 10],
      advanced: true,
    }),
    far: defineAutoNumber(
      defineNumber({
        label: 'Far',
        help: 'The far distance. A ray’s maximum length is Far − Near.',
        default: 40,
        min: 0,
        max: 1e12,
        step: 0.1,
        slider: [0, 100],
        advanced: true,
      }),
    ),
  },
);

export type Camera = ParameterValue<typeof cameraParameter>;
