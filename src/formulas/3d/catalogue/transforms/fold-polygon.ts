// Two transforms that divide the xy plane into equal sectors, and rotate each sector onto the first.
import { toRadians } from '../../../../math/scalars.ts';
import { defineBoolean } from '../../../../parameters/declare.ts';
import type { FieldValues } from '../../../../parameters/parameter.ts';
import { limitConstantDivisor } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import type { BoundConstants, Operations, Real, Vector } from '../../operations.ts';
import { defineFloatOption } from '../../parameters.ts';
import { squareComplex, type Complex } from '../bulbs/power.ts';

const sectorFields = {
  order: defineFloatOption('Order', 'The number of sectors.', 4, [1, 16]),
  angle: defineFloatOption('Angle', 'Rotates the point about the axis before the fold, in degrees.', 0, [-180, 180]),
  shiftX: defineFloatOption('Shift X', 'The negated x coordinate of the axis.', 0, [-2, 2]),
  shiftY: defineFloatOption('Shift Y', 'The negated y coordinate of the axis.', 0, [-2, 2]),
  skew: defineFloatOption('Skew', 'Rotates only the boundaries of the sectors, in degrees.', 0, [-180, 180]),
};

type SectorConstants = Record<'sectorAngle' | 'angle' | 'skew' | 'shiftX' | 'shiftY', number>;

const computeSectorConstants = ({
  order,
  angle,
  skew,
  shiftX,
  shiftY,
}: FieldValues<typeof sectorFields>): SectorConstants => ({
  sectorAngle: (2 * Math.PI) / limitConstantDivisor(order),
  angle: toRadians(angle),
  skew: toRadians(skew),
  shiftX,
  shiftY,
});

/**
 * (cos, sin) to f32 precision, from the Taylor series of a quarter of the angle. WGSL allows `sin` and `cos` an error of
 * 2⁻¹¹, which would misalign adjacent sectors.
 */
function computeUnitComplex(radians: Real): Complex {
  const turns = radians.div(2 * Math.PI);
  const angle = turns.sub(turns.round()).mul(Math.PI / 2);
  const negatedSquare = angle.mul(angle).negate();
  const sumSeries = ([first, ...divisors]: [number, ...number[]]): Real =>
    divisors.reduce((sum, divisor) => sum.mul(negatedSquare).div(divisor).add(1), negatedSquare.div(first).add(1));
  return squareComplex(squareComplex([sumSeries([90, 56, 30, 12, 2]), sumSeries([72, 42, 20, 6]).mul(angle)]));
}

/** `x` is final, and `y` is relative to the axis. `sign` alternates between sectors. Both angles are in radians. */
function rotateToFirstSector(
  { polarAngle }: Operations,
  v: Vector,
  { sectorAngle, angle, skew, shiftX, shiftY }: BoundConstants<SectorConstants>,
): Record<'x' | 'y' | 'sign' | 'longitude' | 'sectorLongitude', Real> {
  const [x, y] = [v.x.add(shiftX), v.y.add(shiftY)];
  const longitude = polarAngle(x, y).add(angle).add(skew);
  const index = longitude.div(sectorAngle).round();
  const rotation = angle.sub(index.mul(sectorAngle));
  const [cosine, sine] = computeUnitComplex(rotation);
  return {
    x: y.mul(sine).sub(x.mul(cosine)).sub(shiftX),
    y: x.mul(sine).add(y.mul(cosine)),
    sign: index.sub(index.mul(0.5).floor().mul(2)).mul(2).sub(1),
    longitude,
    sectorLongitude: longitude.sub(index.mul(sectorAngle)),
  };
}

/** Mirrors alternate sectors, so it is continuous at an even order. */
export const foldPolygon = defineFormula({
  name: 'Polygon fold',
  kind: 'transform',
  fields: sectorFields,
  mandelbulb3d: { name: '_PolyFold-sym', types: [0, 0, 0, 0, 0] },
  constants: computeSectorConstants,
  step({ v }, constants, operations) {
    const { x, y, sign } = rotateToFirstSector(operations, v, constants);
    return { v: operations.vector(x, y.mul(sign).sub(constants.shiftY), v.z) };
  },
});

/** Polar coordinates whose circles are regular polygons: x is the negated apothem, and y is the angle. */
export const toPolygonal = defineFormula({
  name: 'To polygonal',
  kind: 'transform',
  fields: {
    ...sectorFields,
    isUnfolded: defineBoolean({
      label: 'Unfolded',
      help: 'Makes y the whole angle, instead of the angle within a sector.',
      default: false,
    }),
  },
  mandelbulb3d: { name: '_ngon', types: [0, 0, 0, 0, 0, 2] },
  constants: (values) => ({ ...computeSectorConstants(values), isUnfolded: values.isUnfolded }),
  step({ v }, constants, operations) {
    const { x, sign, longitude, sectorLongitude } = rotateToFirstSector(operations, v, constants);
    const y = operations.select(constants.isUnfolded, longitude, sectorLongitude.mul(sign));
    return { v: operations.vector(x, y.sub(constants.shiftY), v.z) };
  },
});
