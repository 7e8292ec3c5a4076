import {
  defineAutoNumber,
  defineEnum,
  defineGroup,
  defineInteger,
  defineNumber,
  defineOptional,
} from '../../parameters/declare.ts';
import { definePalette } from '../palette.ts';
import { builtInPalettes } from '../palettes.ts';
import { colouringParameter } from './colouring.ts';
import { formulaNames, hybridParameter } from './hybrid.ts';
import { orbitStatisticParameter } from './orbit-statistic.ts';
import { defineCoordinate, viewParameter } from './view.ts';

export const MAX_ITERATIONS = 2 ** 31 - 1;

export const mandelbrotFields = {
  formula: defineGroup(
    { label: 'Formula', help: 'The map that is iterated at each point.' },
    {
      id: defineEnum({
        label: 'Formula',
        help: 'The family of the fractal.',
        default: 'mandelbrot',
        options: formulaNames,
      }),
      power: defineInteger({ label: 'Power', help: 'The exponent of z.', default: 2, min: 2, max: 8 }),
    },
  ),
  hybrid: hybridParameter,
  julia: defineOptional(
    defineGroup(
      { label: 'Julia', help: 'Shows the Julia set of this constant.' },
      {
        re: defineCoordinate('Re', 'The real part of the constant.', '-0.8'),
        im: defineCoordinate('Im', 'The imaginary part of the constant.', '0.156'),
      },
    ),
  ),
  view: viewParameter,
  maxIterations: defineAutoNumber(
    defineInteger({
      label: 'Iterations',
      help: 'A point that has not escaped after this many iterations counts as interior.',
      default: 10_000,
      min: 1,
      max: MAX_ITERATIONS,
    }),
  ),
  escapeRadius: defineNumber({
    label: 'Escape radius',
    help: 'A point escapes when |z| exceeds this.',
    default: 256,
    min: 2,
    max: 10_000,
    step: 1,
    advanced: true,
  }),
  engine: defineEnum({
    label: 'Engine',
    help: 'The exact engines iterate every pixel in arbitrary precision, with no perturbation or BLA. They are much slower.',
    default: 'auto',
    options: { auto: 'Fast', exact: 'Exact, fixed point', 'exact-float': 'Exact, floating point' },
    advanced: true,
  }),
  palette: definePalette(builtInPalettes.harbour),
  look: colouringParameter,
  orbitStatistic: orbitStatisticParameter,
};
