import { defineDifsFormula } from '../../formula.ts';
import {
  computePlacement,
  computeTrap,
  defineApplyOption,
  defineLengthOption,
  defineOffsetOption,
  definePlacementFields,
  innerRadiusOption,
  placeShape,
  trapFields,
} from './placement.ts';

/** A cylinder, barrel, cone or tube along x. */
export const cylinder = defineDifsFormula({
  name: 'dIFS cylinder',
  kind: 'difs',
  fields: {
    radius: defineLengthOption('Radius', 'The outer radius.', 1),
    halfX: defineLengthOption('Half X', 'Half the length.', 1),
    ...definePlacementFields(2, [3, 0, 0]),
    barrel: defineOffsetOption('Barrel', 'The decrease of the radius per unit of x².'),
    tip: defineOffsetOption('Tip', 'The decrease of the radius per unit of x.'),
    apply: defineApplyOption(true),
    ...trapFields,
    innerRadius: innerRadiusOption,
  },
  mandelbulb3d: { name: 'cylinderIFS', types: [0, 14, 14, 0, 0, 0, 0, 0, 2, 2, 1, 1, 0] },
  defaultView: {
    values: { radius: 1.5, halfX: 0.4, scale: 1.2, addX: 1, barrel: 0.8, innerRadius: 1.3, trap: 2, trapOffset: 2 },
    eye: [0.9, 1, 3],
    target: [-1.5, 0, 0],
    iterations: 25,
  },
  constants(values) {
    const { radius, innerRadius, halfX, barrel, tip } = values;
    return { placement: computePlacement(values), trap: computeTrap(values), radius, innerRadius, halfX, barrel, tip };
  },
  step: (state, constants, operations) =>
    placeShape(operations, state, constants, ({ x, y, z }) => {
      const { radius, innerRadius, halfX, barrel, tip } = constants;
      const axial = x.abs().min(halfX);
      const radial = y.mul(y).add(z.mul(z)).sqrt().add(barrel.mul(axial).mul(axial)).add(tip.mul(x));
      return radial.sub(radius).max(innerRadius.sub(radial)).max(x.abs().sub(halfX));
    }),
});
