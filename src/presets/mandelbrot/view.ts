import { ExactDecimal, LowPrecisionDecimal } from '../../bignum/decimal.ts';
import { mandelbrot } from '../../formulas/2d/mandelbrot.ts';
import { defineDecimal } from '../../parameters/decimal.ts';
import { defineGroup, defineNumber, defineBoolean } from '../../parameters/declare.ts';
import type { DecimalParameter, ParameterValue } from '../../parameters/parameter.ts';

export const MIN_RADIUS = '1e-100000';
/** Below this radius, f32 without perturbation cannot distinguish adjacent pixels at 1080p. */
export const MIN_F32_RADIUS = '0.0001';
export const MAX_RADIUS = '1000';
export const MAX_STRETCH = 20;
const MAX_COORDINATE = '1000';

export const clampCoordinate = (coordinate: string): string =>
  new ExactDecimal(coordinate).clamp(`-${MAX_COORDINATE}`, MAX_COORDINATE).toString();

export function defineCoordinate(label: string, help: string, defaultValue: string): DecimalParameter {
  const getError = (value: string): string | undefined =>
    new LowPrecisionDecimal(value).abs().gt(MAX_COORDINATE) ? `expected a number within ±${MAX_COORDINATE}` : undefined;
  return defineDecimal({ label, help, default: defaultValue, getError });
}

export const viewParameter = defineGroup(
  { label: 'View', help: 'The region of the complex plane that the image shows.' },
  {
    re: defineCoordinate('Re', 'The real part of the centre.', mandelbrot.defaultView.re),
    im: defineCoordinate('Im', 'The imaginary part of the centre. The axis points up.', mandelbrot.defaultView.im),
    radius: defineDecimal({
      label: 'Radius',
      help: 'Half the height of the image.',
      default: mandelbrot.defaultView.radius,
      getError: (value) =>
        new LowPrecisionDecimal(value).lt(MIN_RADIUS) || new LowPrecisionDecimal(value).gt(MAX_RADIUS)
          ? `expected a number from ${MIN_RADIUS} to ${MAX_RADIUS}`
          : undefined,
    }),
    rotation: defineNumber({
      label: 'Rotation',
      help: 'Rotates the frame anticlockwise over the plane, in degrees.',
      default: 0,
      min: -1e6,
      max: 1e6,
      step: 0.1,
      slider: [-180, 180],
    }),
    mirror: defineBoolean({
      label: 'Mirror',
      help: 'Flips the image vertically.',
      default: false,
      advanced: true,
    }),
    stretch: defineNumber({
      label: 'Stretch',
      help: 'Scales the view by 2^stretch along the stretch angle, and by 2^−stretch across it.',
      default: 0,
      min: -MAX_STRETCH,
      max: MAX_STRETCH,
      step: 0.01,
      slider: [-6, 6],
      advanced: true,
    }),
    stretchAngle: defineNumber({
      label: 'Stretch angle',
      help: 'The direction of the stretch in the plane, in degrees anticlockwise from the real axis.',
      default: 0,
      min: -1e6,
      max: 1e6,
      step: 0.1,
      slider: [-90, 90],
      advanced: true,
    }),
  },
);

export type View2D = ParameterValue<typeof viewParameter>;
