import { defineFormula } from '../../formula.ts';
import { defineMapOption, defineVec3Option } from '../../parameters.ts';

/** Moves v by the colour of an image map in its direction. */
export const mapTranslate = defineFormula({
  name: 'Translate by map',
  kind: 'transform',
  fields: {
    map: defineMapOption(1),
    offset: defineVec3Option(
      'Offset',
      'Added to red, green and blue, which range from 0 to 1.',
      [-0.5, -0.5, -0.5],
      [-1, 1],
    ),
    amplitude: defineVec3Option(
      'Amplitude',
      'The translation per unit of red, green and blue.',
      [0.1, 0.1, 0.1],
      [-1, 1],
    ),
  },
  mandelbulb3d: { name: '_MapTranslate', types: [2, 1, 1, 1, 1, 1, 1] },
  getMapNumbers: ({ map }) => [map],
  step: ({ v }, { map, offset, amplitude }, _, { maps }) => ({
    v: maps.sampleSphere(map, v).add(offset).mul(amplitude).add(v),
  }),
});
