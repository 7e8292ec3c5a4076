import { defineDifsFormula } from '../../formula.ts';
import {
  computePlacement,
  computeTrap,
  defineApplyOption,
  defineLengthOption,
  defineOffsetOption,
  definePlacementFields,
  placeShape,
  rotatePair,
  trapFields,
} from './placement.ts';

/** A box that tapers and twists along z. */
export const box = defineDifsFormula({
  name: 'dIFS box',
  kind: 'difs',
  fields: {
    halfZ: defineLengthOption('Half Z', 'Half the size along z.', 1),
    halfY: defineLengthOption('Half Y', 'Half the size along y.', 1),
    halfX: defineLengthOption('Half X', 'Half the size along x.', 1),
    ...definePlacementFields(2, [2, 0, 0]),
    taper: defineOffsetOption('Taper', 'The change of Half X per unit of z.'),
    twist: defineOffsetOption('Twist', 'Radians per unit of z. Any value but 0 also swaps x and y.'),
    apply: defineApplyOption(true),
    ...trapFields,
  },
  mandelbulb3d: { name: 'boxIFS', types: [0, 0, 0, 14, 14, 0, 0, 0, 1, 2, 2, 1, 1] },
  defaultView: {
    values: { halfZ: 2, halfY: 0.6, halfX: 0.6, scale: 1.3, addX: 1.6, twist: 0.8, trap: 3, trapOffset: 2 },
    eye: [-0.8, 3.4, 3.4],
    target: [-2.5, 0, 0],
    iterations: 20,
  },
  constants: (values) => ({
    placement: computePlacement(values),
    trap: computeTrap(values),
    halfSize: [values.halfX, values.halfY, values.halfZ] as const,
    taper: values.taper,
    twist: values.twist,
  }),
  step: (state, constants, operations) =>
    placeShape(operations, state, constants, (point) => {
      const { halfSize, taper, twist } = constants;
      const [y, x] = rotatePair(operations, point.x, point.y, twist.mul(point.z));
      const excess = operations
        .select(twist.equal(0), point, operations.vector(x, y, point.z))
        .abs()
        .sub(halfSize);
      return excess.x.sub(taper.mul(point.z)).max(excess.y).max(excess.z);
    }),
});
