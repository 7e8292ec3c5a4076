import {
  defineFraction,
  defineAutoNumber,
  defineEnum,
  defineGroup,
  defineNumber,
  defineBoolean,
} from '../../parameters/declare.ts';
import { defineAmount } from './lighting-fields.ts';

export const surfaceParameter = defineGroup(
  { label: 'Surface', help: 'Colouring by orbit trap: the orbit’s minimum distance from the origin.' },
  {
    orbitTrap: defineBoolean({
      label: 'Orbit trap',
      help: 'Colours the surface from the palette. When off, it has the single colour at Offset.',
      default: true,
    }),
    source: defineEnum({
      label: 'Source',
      help: 'The value that indexes the palette. A single Mandelbox and a distance function always use the orbit trap.',
      default: 'trap',
      options: { trap: 'Orbit trap', iterations: 'Iteration count' },
    }),
    density: defineNumber({
      label: 'Density',
      help: 'How often the palette repeats.',
      default: 0.8,
      min: -1e6,
      max: 1e6,
      step: 0.01,
      slider: [0, 5],
    }),
    repeats: defineBoolean({
      label: 'Repeats',
      help: 'Wraps the palette. When off, it is clamped to its first and last stops.',
      default: true,
      advanced: true,
    }),
    offset: defineNumber({
      label: 'Offset',
      help: 'Shifts the palette, in cycles.',
      default: 0,
      min: -1e6,
      max: 1e6,
      step: 0.01,
      slider: [0, 1],
    }),
    gloss: defineAmount('Gloss', 'The strength of specular highlights.', 0.35, 2),
    shininess: {
      ...defineAmount('Shininess', 'The specular exponent: higher values give smaller highlights.', 48, 200),
      advanced: true,
    },
    metal: defineFraction(
      'Metal',
      'How much the surface colour tints highlights and reflections. For path tracing, the metalness.',
      0,
    ),
    roughness: defineAutoNumber(
      defineFraction('Roughness', 'For path tracing: 0 is a mirror, and 1 is matte. Auto follows Shininess.', 0.4),
    ),
  },
);
