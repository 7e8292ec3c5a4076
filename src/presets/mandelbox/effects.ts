import {
  defineFraction,
  defineAutoNumber,
  defineColour,
  defineGroup,
  defineInteger,
  defineNumber,
  defineBoolean,
} from '../../parameters/declare.ts';
import { defineAmount, defineEnabled } from './lighting-fields.ts';

/** The parts of `lighting` that can be switched off. */
export const effectFields = {
  reflections: defineGroup(
    { label: 'Reflections', help: 'Mirror reflections in lit shading. Each bounce costs about one more frame.' },
    {
      enabled: defineEnabled('reflections', false),
      strength: defineFraction('Strength', 'The fraction of light that the surface reflects as a mirror.', 0.4),
      bounces: defineInteger({
        label: 'Bounces',
        help: 'The most reflections along a ray.',
        default: 1,
        min: 1,
        max: 8,
      }),
    },
  ),
  shadows: defineGroup(
    {
      label: 'Shadows',
      help: 'One extra ray per pixel for each light that casts shadows. This is the most expensive effect.',
    },
    {
      enabled: defineEnabled('shadows', true),
      softness: defineAmount('Softness', 'The width of the penumbra.', 0.3, 1),
    },
  ),
  occlusion: defineGroup(
    { label: 'Ambient occlusion', help: 'Darkens creases and cavities.' },
    {
      enabled: defineEnabled('ambient occlusion', true),
      strength: defineAmount('Strength', 'How much occlusion darkens the surface.', 1.2, 3),
      reach: defineAmount('Reach', 'The size of the largest cavity that is darkened.', 1, 4),
    },
  ),
  fog: defineGroup(
    { label: 'Fog', help: 'Blends distant surfaces into the sky.' },
    {
      enabled: defineEnabled('fog', true),
      density: defineAmount('Density', 'How fast surfaces fade with distance.', 1, 5),
      squared: defineBoolean({
        label: 'Far fog',
        help: 'In Mandelbulb3D’s model, reduces the fog on near surfaces.',
        default: false,
        advanced: true,
      }),
    },
  ),
  glow: defineGroup(
    { label: 'Glow', help: 'Adds light where a ray passes close to the surface.' },
    {
      enabled: defineEnabled('the glow', false),
      strength: defineAmount('Strength', 'How bright the glow is.', 1, 4),
      colour: defineColour({ label: 'Colour', help: 'The colour of the glow.', default: '#ffa94d' }),
    },
  ),
  depthOfField: defineGroup(
    {
      label: 'Depth of field',
      help: 'Blurs surfaces that are out of focus. It accumulates over the samples: use 32 or more.',
    },
    {
      enabled: defineEnabled('depth of field', false),
      aperture: defineAmount('Aperture', 'The blur at infinite distance, in percent of the frame’s height.', 1, 5),
      focus: defineAutoNumber(
        defineNumber({
          label: 'Focus',
          help: 'The focus distance. Auto focuses on the centre of the frame.',
          default: 10,
          min: 1e-30,
          max: 1e12,
          step: 0.01,
          slider: [0.01, 30],
        }),
      ),
    },
  ),
};
