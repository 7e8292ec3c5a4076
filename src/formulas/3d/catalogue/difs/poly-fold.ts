import { limitConstantDivisor } from '../../divisor.ts';
import { defineDifsFormula } from '../../formula.ts';
import { defineIntegerOption, defineRotationOption, defineVec3Option } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';
import { defineOffsetOption, rotatePair } from './placement.ts';

/** Rotates each of `order` sectors about z onto one, and mirrors every second sector. */
export const polyFold = defineDifsFormula({
  name: 'dIFS polygon fold',
  kind: 'difsTransform',
  fields: {
    add: defineVec3Option('Add', 'Added before the rotation.', [0, 0, 0]),
    rotation: defineRotationOption(),
    order: defineIntegerOption('Order', 'The number of sectors.', 5, [1, 12]),
    phase: defineOffsetOption('Phase', 'The direction of the sector that remains, in radians.', Math.PI),
  },
  mandelbulb3d: { name: 'PolyFold-symIFS', types: [0, 0, 0, 6, 6, 6, 2, 0] },
  constants: ({ add, rotation, order, phase }) => ({
    add,
    phase,
    rotation: createEulerMatrix(rotation),
    sectorAngle: (2 * Math.PI) / limitConstantDivisor(order),
  }),
  step({ v }, { add, phase, rotation, sectorAngle }, operations) {
    const { polarAngle, select, vector } = operations;
    const point = rotateVector(rotation, v.add(add));
    const sector = phase.sub(polarAngle(point.x, point.y)).div(sectorAngle).round();
    const [x, y] = rotatePair(operations, point.x, point.y, sector.mul(sectorAngle));
    const isEven = sector.mul(0.5).floor().mul(2).equal(sector);
    return { v: vector(x, select(isEven, y.negate(), y), point.z) };
  },
});
