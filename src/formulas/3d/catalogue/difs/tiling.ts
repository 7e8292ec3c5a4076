import { limitConstantDivisor } from '../../divisor.ts';
import { defineDifsFormula } from '../../formula.ts';
import { defineIntegerOption } from '../../parameters.ts';
import { defineLengthOption, defineOffsetOption } from './placement.ts';

/** Repeats space along two axes, A and B. */
export const tiling = defineDifsFormula({
  name: 'dIFS tiling',
  kind: 'difsTransform',
  fields: {
    height: defineOffsetOption('Height', 'The position of the tiles on the third axis.'),
    offsetB: defineOffsetOption('Offset B', 'The position of the grid on B.'),
    offsetA: defineOffsetOption('Offset A', 'The position of the grid on A.'),
    sizeB: defineLengthOption('Size B', 'The period along B.', 2),
    sizeA: defineLengthOption('Size A', 'The period along A.', 2),
    shiftB: defineOffsetOption('Shift B', 'Added to B within each tile.'),
    shiftA: defineOffsetOption('Shift A', 'Added to A within each tile.'),
    plane: defineIntegerOption('Plane', 'A and B are x and y for 0, and y and z for 1.', 1, [0, 1]),
  },
  mandelbulb3d: { name: 'TilingIFS', types: [0, 0, 0, 0, 0, 0, 0, 2] },
  constants({ height, offsetA, offsetB, sizeA, sizeB, shiftA, shiftB, plane }) {
    const toVector = (a: number, b: number, third: number): readonly [number, number, number] =>
      plane & 1 ? [third, a, b] : [a, b, third];
    return {
      offset: toVector(offsetA, offsetB, height),
      period: toVector(sizeA, sizeB, 0),
      divisor: toVector(limitConstantDivisor(sizeA), limitConstantDivisor(sizeB), 1),
      shift: toVector(shiftA, shiftB, 0),
    };
  },
  step({ v }, { offset, period, divisor, shift }) {
    const point = v.sub(offset);
    return { v: point.sub(point.div(divisor).round().mul(period)).add(shift) };
  },
});
