import { limitConstantDivisor } from '../../divisor.ts';
import { defineDifsFormula } from '../../formula.ts';
import { defineIntegerOption } from '../../parameters.ts';
import {
  computePlacement,
  defineApplyOption,
  defineLengthOption,
  defineOffsetOption,
  definePlacementFields,
  placeShape,
  rotatePair,
} from './placement.ts';

/** A torus knot or link: `order` strands that twist about a circle in the xy plane. */
export const knots = defineDifsFormula({
  name: 'dIFS knot',
  kind: 'difs',
  fields: {
    radius: defineLengthOption('Radius', 'The radius of the circle.', 2),
    ...definePlacementFields(2, [0, 0, 0]),
    strandRadius: defineLengthOption('Strand radius', 'The radius of each strand.', 0.4),
    apply: defineApplyOption(false),
    order: defineIntegerOption('Order', 'The number of strands in a cross-section.', 2, [1, 12]),
    turns: defineIntegerOption('Turns', 'Whole turns of the strands per circuit.', 1, [-6, 6]),
    partialTurns: defineIntegerOption('Partial turns', 'Further turns per circuit, in units of 1 / Order.', 1, [-6, 6]),
    strandOffset: defineOffsetOption('Strand offset', 'Minus the distance from the circle to a strand.', -0.5),
  },
  mandelbulb3d: { name: 'KnotsIFS', types: [0, 14, 14, 0, 0, 0, 2, 2, 2, 2, 0] },
  defaultView: {
    values: { scale: 1.8, strandRadius: 0.16, strandOffset: -0.35, order: 3, apply: true },
    eye: [0.8, -1.1, 2.6],
    iterations: 6,
  },
  constants(values) {
    const { radius, strandRadius, strandOffset, turns, partialTurns } = values;
    const order = limitConstantDivisor(values.order);
    const [twist, sectorAngle] = [turns + partialTurns / order, (2 * Math.PI) / order];
    return { placement: computePlacement(values), radius, strandRadius, strandOffset, twist, sectorAngle };
  },
  step: (state, constants, operations) =>
    placeShape(operations, state, constants, ({ x, y, z }) => {
      const { radius, strandRadius, strandOffset, twist, sectorAngle } = constants;
      const { polarAngle, vector } = operations;
      const radial = vector(x, y, 0).length().sub(radius);
      const [a, b] = rotatePair(operations, radial, z.negate(), twist.mul(polarAngle(y, x)));
      const sector = polarAngle(b, a)
        .negate()
        .add(Math.PI / 2)
        .div(sectorAngle)
        .round();
      const [along, across] = rotatePair(operations, a, b, sector.mul(sectorAngle).negate());
      return vector(along.add(strandOffset), across, 0).length().sub(strandRadius);
    }),
});
