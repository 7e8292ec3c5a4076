import {
  defineFraction,
  defineEnum,
  defineColour,
  defineCustom,
  defineGroup,
  defineInteger,
  defineNumber,
  defineBoolean,
} from '../../parameters/declare.ts';
import type { ParameterValue } from '../../parameters/parameter.ts';
import { textureSourceParameter } from './texture-source.ts';

/** Palette cycles per iteration with the linear transfer function, at density 1 with `fit` off. */
export const LINEAR_PALETTE_RATE = 1 / 100;

const picture = defineGroup(
  { label: 'Texture', help: 'An image mapped onto each iteration band by the escape angle.' },
  {
    mapping: defineEnum({
      label: 'Mapping',
      help: 'Square tiles shrink towards the set. A ring is unrolled into a ribbon along each band.',
      default: 'none',
      options: { none: 'None', 'square-tiling': 'Square tiling', ring: 'Ring' },
    }),
    source: defineCustom(
      { label: 'Source', help: 'A built-in texture, or your own image, which is saved in the preset.' },
      textureSourceParameter.default('fish'),
    ),
    repeats: defineInteger({
      label: 'Repeats',
      help: 'The number of copies per tile.',
      default: 1,
      min: 1,
      max: 16,
    }),
    opacity: defineFraction('Opacity', 'The opacity of the texture.', 1),
    tint: defineFraction('Tint', 'How much the underlying colour tints the texture.', 0),
  },
);

const distance = defineGroup(
  { label: 'Distance', help: 'Outlines and shading from the distance estimate.' },
  {
    lines: defineFraction('Lines', 'The opacity of a line along the edge of the set.', 0),
    lineWidth: defineNumber({
      label: 'Line width',
      help: "In thousandths of the frame's height.",
      default: 0.5,
      min: 0.001,
      max: 100,
      step: 0.01,
      slider: [0.01, 4],
    }),
    shading: defineFraction('Shading', 'The opacity of shading that increases towards the set.', 0),
    shadingWidth: defineNumber({
      label: 'Shading width',
      help: "In thousandths of the frame's height.",
      default: 10,
      min: 0.001,
      max: 1000,
      step: 0.1,
      slider: [0.1, 100],
    }),
    ink: defineColour({ label: 'Ink', help: 'The colour of lines and shading.', default: '#000000' }),
  },
);

const relief = defineGroup(
  { label: 'Relief', help: 'Shades the image as a height field that rises towards the set.' },
  {
    strength: defineFraction('Strength', 'How much the light changes the colours.', 0.5),
    width: defineNumber({
      label: 'Width',
      help: "The width of the slope around the set, in thousandths of the frame's height.",
      default: 20,
      min: 0.001,
      max: 10_000,
      step: 0.1,
      slider: [1, 500],
    }),
    gloss: defineFraction('Gloss', 'The brightness of specular highlights.', 0.25),
    lightAngle: defineNumber({
      label: 'Light angle',
      help: 'The light’s azimuth, in degrees anticlockwise from the right.',
      default: 135,
      min: -1e6,
      max: 1e6,
      step: 1,
      slider: [-180, 180],
    }),
    lightHeight: defineNumber({
      label: 'Light height',
      help: 'The light’s elevation above the image plane, in degrees.',
      default: 45,
      min: 5,
      max: 90,
      step: 1,
    }),
  },
);

const interior = defineGroup(
  { label: 'Interior', help: 'The points that never escape.' },
  {
    colour: defineColour({ label: 'Colour', help: 'The colour of the set itself.', default: '#000000' }),
    byPeriod: defineBoolean({ label: 'By period', help: 'Gives each period a colour of the palette.', default: false }),
  },
);

export const colouringParameter = defineGroup(
  { label: 'Colouring', help: 'Layers, from the bottom: paper, palette, orbit statistic, texture, relief, distance.' },
  {
    smooth: defineBoolean({
      label: 'Smooth',
      help: 'Uses the smooth iteration count, which gives a continuous gradient instead of bands.',
      default: true,
    }),
    transfer: defineEnum({
      label: 'Transfer',
      help: 'The function from iteration count to palette position. Distance uses the distance estimate, and needs no fit.',
      default: 'logarithm',
      options: { linear: 'Linear', 'square-root': 'Square root', logarithm: 'Logarithm', distance: 'Distance' },
    }),
    fit: defineBoolean({
      label: 'Fit to view',
      help: 'Normalises the palette to the iteration counts in view. When off, a count has the same colour in every view.',
      default: true,
    }),
    density: defineNumber({
      label: 'Density',
      help: 'How often the palette repeats. Without the fit, 1 is once for each unit of n / 100, √n / 10 or ln n.',
      default: 1,
      min: -1e9,
      max: 1e9,
      step: 0.01,
      slider: [0, 8],
    }),
    offset: defineNumber({
      label: 'Offset',
      help: 'Shifts the palette, in cycles.',
      default: 0,
      min: -1e6,
      max: 1e6,
      step: 0.005,
      slider: [0, 1],
    }),
    cycling: defineNumber({
      label: 'Cycling',
      help: 'Palette cycles per second, in the viewport and in animations.',
      default: 0,
      min: -100,
      max: 100,
      step: 0.01,
      slider: [-1, 1],
    }),
    paletteOpacity: {
      ...defineFraction('Palette opacity', 'The opacity of the palette over the paper colour.', 1),
      advanced: true,
    },
    paper: defineColour({
      label: 'Paper',
      help: 'The colour beneath every layer.',
      default: '#f6f1e7',
      advanced: true,
    }),
    picture,
    relief,
    distance,
    interior,
  },
);

export type ColouringSettings = ParameterValue<typeof colouringParameter>;

/** Returns `settings` with `offset` advanced by `seconds` of palette cycling. */
export const applyPaletteCycling = (settings: ColouringSettings, seconds: number): ColouringSettings =>
  settings.cycling === 0 ? settings : { ...settings, offset: (settings.offset + settings.cycling * seconds) % 1 };
