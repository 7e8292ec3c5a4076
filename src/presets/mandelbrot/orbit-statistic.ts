import {
  defineFraction,
  defineBoolean,
  defineCustom,
  defineEnum,
  defineGroup,
  defineNumber,
  defineOptional,
  defineVector,
} from '../../parameters/declare.ts';
import type { FieldValues } from '../../parameters/parameter.ts';
import { textureSourceParameter } from './texture-source.ts';

/** The points before the last this × `memory` of an orbit have a total weight below e⁻⁵, and are omitted. */
export const STATISTIC_WINDOW_MEMORIES = 5;

/** These determine the statistic's value, so changing one iterates again. */
export const statisticFields = {
  kind: defineEnum({
    label: 'Kind',
    help: 'An average over the orbit’s points, or their closest approach to a trap.',
    default: 'stripe',
    options: {
      stripe: 'Stripe average',
      triangle: 'Triangle inequality',
      point: 'Point trap',
      cross: 'Cross trap',
      ring: 'Ring trap',
      image: 'Image trap',
    },
  }),
  memory: defineNumber({
    label: 'Memory',
    help: 'The iterations over which a point’s weight falls by a factor of e. A small value is faster, and keeps its contrast at any depth.',
    default: 32,
    min: 1,
    max: 1e6,
    step: 1,
    slider: [1, 200],
  }),
  density: defineNumber({
    label: 'Stripes',
    help: 'The number of stripes per turn of arg z. A whole number leaves no seam.',
    default: 5,
    min: -1000,
    max: 1000,
    step: 1,
    slider: [1, 20],
  }),
  centre: defineVector({
    label: 'Trap centre',
    help: 'The trap’s position in the plane of z.',
    default: [0, 0],
    min: -1e4,
    max: 1e4,
    step: 0.01,
    slider: [-2, 2],
  }),
  radius: defineNumber({
    label: 'Trap radius',
    help: 'The radius of the ring, or half the side of the image.',
    default: 1,
    min: 1e-6,
    max: 1e4,
    step: 0.01,
    slider: [0.05, 3],
  }),
  width: defineNumber({
    label: 'Trap width',
    help: 'The distance from the trap at which the statistic falls by a factor of e.',
    default: 0.2,
    min: 1e-6,
    max: 1e4,
    step: 0.005,
    slider: [0.005, 1],
  }),
  angle: defineNumber({
    label: 'Trap angle',
    help: 'Rotates the cross or the image, in degrees anticlockwise.',
    default: 0,
    min: -1e6,
    max: 1e6,
    step: 1,
    slider: [-180, 180],
  }),
  source: defineCustom(
    { label: 'Trap image', help: 'A built-in texture, or your own image, which is saved in the preset.' },
    textureSourceParameter.default('garland'),
  ),
};

/** These determine only how the statistic is coloured. */
export const statisticLayerFields = {
  opacity: defineFraction('Opacity', 'The opacity of the statistic’s layer.', 1),
  blend: defineEnum({
    label: 'Blend',
    help: 'How the layer is combined with the colour beneath it.',
    default: 'overlay',
    options: { normal: 'Normal', multiply: 'Multiply', screen: 'Screen', overlay: 'Overlay' },
  }),
  usesPalette: defineBoolean({
    label: 'Use palette',
    help: 'The statistic picks a colour of the palette, instead of a grey or the image’s colour.',
    default: false,
  }),
  cycles: defineNumber({
    label: 'Cycles',
    help: 'The palette cycles over the statistic’s range.',
    default: 1,
    min: -1e3,
    max: 1e3,
    step: 0.01,
    slider: [0, 4],
  }),
  fit: defineBoolean({
    label: 'Fit to view',
    help: 'Normalises the statistic by its mean and standard deviation in the view.',
    default: true,
  }),
  contrast: defineNumber({
    label: 'Contrast',
    help: 'Scales the statistic about the middle of its range. A negative value inverts it.',
    default: 1,
    min: -1e3,
    max: 1e3,
    step: 0.01,
    slider: [-3, 3],
  }),
  relief: defineNumber({
    label: 'Relief height',
    help: 'How much the statistic raises the relief. A negative value engraves it.',
    default: 0,
    min: -100,
    max: 100,
    step: 0.01,
    slider: [-2, 2],
  }),
};

export const orbitStatisticParameter = defineOptional(
  defineGroup(
    { label: 'Orbit statistic', help: 'A layer above the palette that is computed from the points of each orbit.' },
    { ...statisticFields, ...statisticLayerFields },
  ),
);

export type StatisticSettings = FieldValues<typeof statisticFields>;
export type StatisticKind = StatisticSettings['kind'];

/** The keys of `statisticFields` that each kind reads, besides `kind` and `memory`. */
export const STATISTIC_KEYS: Record<StatisticKind, (keyof StatisticSettings)[]> = {
  stripe: ['density'],
  triangle: [],
  point: ['centre', 'width'],
  cross: ['centre', 'width', 'angle'],
  ring: ['centre', 'width', 'radius'],
  image: ['centre', 'radius', 'angle', 'source'],
};
