import { z } from 'zod';
import {
  defineFraction,
  defineAutoNumber,
  defineBoolean,
  defineColour,
  defineCustom,
  defineEnum,
  defineGroup,
  defineInteger,
  defineNumber,
} from '../../parameters/declare.ts';
import type { NumberParameter, ParameterValue } from '../../parameters/parameter.ts';
import { defineAmount, defineAngle, defineEnabled } from './lighting-fields.ts';

const MAX_ENVIRONMENT_CHARACTERS = 12_000_000;

const environmentImageSchema = z
  .string()
  .max(MAX_ENVIRONMENT_CHARACTERS, `has more than ${MAX_ENVIRONMENT_CHARACTERS} characters`)
  .regex(/^(data:[\w./+-]*;base64,[A-Za-z0-9+/]+={0,2})?$/, 'expected an .hdr or .exr file as "data:…;base64,…"')
  .default('');

const definePalettePosition = (label: string, position: number): NumberParameter =>
  defineFraction(label, 'A position in the palette. The range wraps if From is greater than To.', position);

export const pathTracingParameter = defineGroup(
  { label: 'Path tracing', help: 'The settings of path-traced shading, besides those of Lighting.' },
  {
    bounces: defineInteger({
      label: 'Bounces',
      help: 'The number of indirect bounces. At 0, a surface receives only direct light.',
      default: 3,
      min: 0,
      max: 256,
      slider: [0, 12],
    }),
    denoise: defineBoolean({ label: 'Denoise', help: 'Filters the noise that the samples leave.', default: true }),
    toneMapping: defineEnum({
      label: 'Tone curve',
      help: 'Maps radiance to display values. Neutral keeps the palette’s colours, and None clips.',
      default: 'neutral',
      options: { neutral: 'Neutral', agx: 'AgX', aces: 'ACES', none: 'None' },
    }),
    bloom: defineFraction('Bloom', 'The fraction of light that spreads into a glow around its source.', 0),
    lightShafts: defineAmount('Light shafts', 'How much of the lights the fog scatters.', 0.15, 1),
    range: defineAutoNumber(
      defineNumber({
        label: 'Ray range',
        help: 'A ray reaches the sky after this many typical depths of the view. A short range lights interiors. Auto is unlimited, except in deep flight and inside the solid.',
        default: 4,
        min: 0.001,
        max: 1e12,
        step: 0.01,
        slider: [0.1, 20],
      }),
    ),
    maxIndirect: {
      ...defineAmount('Indirect limit', 'Clamps indirect light, which removes fireflies. 0 is no limit.', 0, 30),
      advanced: true,
    },
    emission: defineGroup(
      { label: 'Emission', help: 'Makes a range of the palette emit its colours.' },
      {
        enabled: defineEnabled('emission', false),
        strength: defineAmount('Strength', 'The radiance of white.', 4, 20),
        from: definePalettePosition('From', 0.4),
        to: definePalettePosition('To', 0.5),
      },
    ),
    environment: defineGroup(
      { label: 'Environment', help: 'An image that lights the scene in place of the sky.' },
      {
        image: defineCustom(
          { label: 'Image', help: 'An equirectangular .hdr or .exr file as a base64 data URL, or "" for the sky.' },
          environmentImageSchema,
        ),
        intensity: defineAmount('Intensity', 'Scales the radiance of the image.', 1, 4),
        rotation: defineAngle('Rotation', 'Degrees about Y.', 0, 180),
        isVisible: defineBoolean({
          label: 'Visible',
          help: 'Shows the image as the background. When off, the background is the sky.',
          default: true,
        }),
      },
    ),
    ground: defineGroup(
      { label: 'Ground plane', help: 'A horizontal matte plane, visible from above.' },
      {
        enabled: defineEnabled('the ground plane', false),
        height: defineNumber({
          label: 'Level',
          help: 'Its Y coordinate. The default Mandelbox ends at −6, and most other shapes near −1.',
          default: -6,
          min: -1e9,
          max: 1e9,
          step: 0.01,
          slider: [-8, 2],
        }),
        colour: defineColour({ label: 'Colour', help: 'The albedo of the plane.', default: '#b8b4ac' }),
      },
    ),
  },
);

export type PathTracing = ParameterValue<typeof pathTracingParameter>;
