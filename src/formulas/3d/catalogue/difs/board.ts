import { limitConstantDivisor, limitDivisor, MIN_DIVISOR } from '../../divisor.ts';
import { defineDifsFormula } from '../../formula.ts';
import type { Operations, Real, Vector } from '../../operations.ts';
import { defineFloatOption, defineIntegerOption, defineRotationOption } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';
import {
  computePlacement,
  defineApplyOption,
  defineLengthOption,
  defineOffsetOption,
  definePlacementFields,
  placeShape,
} from './placement.ts';

/** The slope of the distance across the edge of a square. */
const EDGE_SLOPE = 300;

/** The coordinates of the pattern, in x and y. */
function mapPlane(operations: Operations, point: Vector, variant: Real): Vector {
  const { vector, select, polarAngle } = operations;
  const { x, y } = point;
  const planar = vector(x, y, 0);
  const radius2 = planar.dot(planar).max(MIN_DIVISOR);
  const shifted = vector(x, y.add(1), 0);
  return [
    planar.div(radius2),
    vector(radius2.sub(1), x.mul(-2), 0).div(shifted.dot(shifted).max(MIN_DIVISOR)),
    planar.div(limitDivisor(operations, radius2.log2())),
    vector(radius2.sqrt(), polarAngle(x, y), 0),
  ].reduce((result, mapped, index) => select(variant.equal(index + 1), mapped, result), planar);
}

/** A half-space with a raised chequerboard. */
export const board = defineDifsFormula({
  name: 'dIFS chequerboard',
  kind: 'difs',
  fields: {
    bump: defineLengthOption('Bump', 'The height of the raised squares.', 0.1),
    ...definePlacementFields(1, [0, 0, -0.1]),
    frequency: defineFloatOption('Frequency', 'The side of a square is π divided by this.', 2, [0, 20]),
    apply: defineApplyOption(false),
    rotation: defineRotationOption(),
    variant: defineIntegerOption('Variant', '0 plain, 1 inverted, 2 Möbius, 3 logarithmic, 4 polar.', 0, [0, 4]),
    raisedColour: defineFloatOption('Raised colour', 'The colour value of the raised squares.', 1, [0, 8]),
    loweredColour: defineFloatOption('Lowered colour', 'The colour value of the other squares.', 0, [0, 8]),
    colourPerIteration: defineOffsetOption('Colour per iteration', 'Added to the colour value per iteration.', 0.1),
  },
  mandelbulb3d: { name: 'boardIFS', types: [0, 14, 14, 0, 0, 0, 2, 6, 6, 6, 2, 0, 0, 0] },
  defaultView: { values: { rotation: [-90, 0, 0], variant: 4, frequency: 6 }, eye: [1.5, 2.6, 2.6], iterations: 1 },
  constants(values) {
    const { bump, variant, raisedColour, loweredColour, colourPerIteration } = values;
    const [placement, rotation] = [computePlacement(values), createEulerMatrix(values.rotation)];
    const frequency = limitConstantDivisor(values.frequency);
    return { placement, rotation, frequency, bump, variant, raisedColour, loweredColour, colourPerIteration };
  },
  step(state, constants, operations) {
    const { rotation, frequency, bump, variant, raisedColour, loweredColour, colourPerIteration } = constants;
    const { sin, select } = operations;
    let colour = loweredColour;
    const change = placeShape(operations, state, constants, (point) => {
      const rotated = rotateVector(rotation, point);
      const phase = mapPlane(operations, rotated, variant).mul(frequency);
      const pattern = sin(phase.x).mul(sin(phase.y));
      colour = select(pattern.lessThan(0), raisedColour, loweredColour);
      return rotated.z.negate().max(bump.sub(rotated.z).min(pattern.mul(EDGE_SLOPE).div(frequency)));
    });
    return { ...change, trap: state.count.mul(colourPerIteration).add(colour) };
  },
});
