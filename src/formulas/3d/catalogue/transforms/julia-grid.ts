import { limitConstantDivisor } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import { defineFloatOption } from '../../parameters.ts';

/** Tiles space with cells, each containing the Julia set of a constant proportional to the cell's index. */
export const juliaGrid = defineFormula({
  name: 'Julia grid',
  kind: 'transform',
  fields: {
    gap: defineFloatOption('Gap', 'The size of a cell.', 4, [1, 16]),
    factor: defineFloatOption('Factor', 'How much the constant changes from one cell to the next.', 0.2, [-1, 1]),
  },
  mandelbulb3d: { name: '_JuliaSets', types: [0, 0] },
  constants: ({ gap, factor }) => ({ gap: limitConstantDivisor(gap), factor }),
  step({ point }, { gap, factor }) {
    const cell = point.div(gap).round();
    return { v: point.sub(cell.mul(gap)), c: cell.mul(factor) };
  },
});
