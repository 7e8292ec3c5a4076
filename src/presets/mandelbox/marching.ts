import {
  defineEnum,
  defineGroup,
  defineInteger,
  defineNumber,
  defineOptional,
  defineBoolean,
} from '../../parameters/declare.ts';
import type { OptionalParameter, ParameterValue } from '../../parameters/parameter.ts';

export const marchingParameter = defineGroup(
  { label: 'Marching', help: 'The sphere tracing that finds the surface.' },
  {
    stepSize: defineNumber({
      label: 'Step size',
      help: 'The step length as a fraction of the distance estimate. Lower values are slower, and remove holes in the surface.',
      default: 1,
      min: 0.001,
      max: 2,
      step: 0.01,
      slider: [0.05, 1.5],
    }),
    hitEpsilon: defineNumber({
      label: 'Hit epsilon',
      help: 'The distance to the surface at which a ray hits, in pixels of the preset’s frame if it has one.',
      default: 0.5,
      min: 0.001,
      max: 1000,
      step: 0.01,
      slider: [0.05, 8],
    }),
    normalEpsilon: defineNumber({
      label: 'Normal epsilon',
      help: 'The finite-difference step for normals, in hit epsilons. Higher values are smoother.',
      default: 1,
      min: 0.01,
      max: 100,
      step: 0.01,
      slider: [0.1, 8],
    }),
    side: defineEnum({
      label: 'Side',
      help: 'Inside renders the complement of the solid. Both chooses by each ray’s starting point.',
      default: 'outside',
      options: { outside: 'Outside', inside: 'Inside', both: 'Both' },
    }),
    mandelbulb3d: defineOptional(
      defineGroup(
        {
          label: 'Mandelbulb3D’s rules',
          help: 'Marches as Mandelbulb3D does: step size is its raystep multiplier, and hit epsilon its DE stop.',
          advanced: true,
        },
        {
          epsilonGrows: defineBoolean({
            label: 'Epsilon grows',
            help: 'Scales the hit epsilon with distance. When off, it keeps its value at the near plane.',
            default: true,
          }),
          stepLimiter: defineNumber({
            label: 'Step limiter',
            help: 'Scales the maximum step length.',
            default: 1,
            min: 0.0001,
            max: 10_000,
            step: 0.01,
            slider: [0.01, 2],
          }),
          shortensSteps: defineBoolean({
            label: 'Shorten steps',
            help: 'Subtracts the hit epsilon from every step.',
            default: false,
          }),
          minIterations: defineInteger({
            label: 'Min iterations',
            help: 'A point that escapes in fewer iterations is never a hit.',
            default: 1,
            min: 0,
            max: 65_535,
            slider: [0, 50],
          }),
          bisections: defineInteger({
            label: 'Bisections',
            help: 'The maximum number of samples that refine a hit.',
            default: 8,
            min: 0,
            max: 255,
            slider: [0, 16],
          }),
        },
      ),
    ),
  },
);

export type Marching = ParameterValue<typeof marchingParameter>;

export interface ClipPlane {
  position: number;
  removes: 'above' | 'below';
}

const defineClipPlane = (axis: string): OptionalParameter<ClipPlane> =>
  defineOptional(
    defineGroup(
      { label: `Cut ${axis}`, help: `Clips the fractal with a plane perpendicular to the ${axis} axis.` },
      {
        position: defineNumber({
          label: 'Position',
          help: `The ${axis} coordinate of the plane.`,
          default: 0,
          min: -1e9,
          max: 1e9,
          step: 0.01,
          slider: [-8, 8],
        }),
        removes: defineEnum({
          label: 'Removes',
          help: 'The half-space that is removed.',
          default: 'above',
          options: { above: `Greater ${axis}`, below: `Lesser ${axis}` },
        }),
      },
    ),
  );

export const cutParameter = defineGroup(
  { label: 'Cutting planes', help: 'Each removes one half-space.', advanced: true },
  { x: defineClipPlane('X'), y: defineClipPlane('Y'), z: defineClipPlane('Z') },
);
