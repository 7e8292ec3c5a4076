import { defineFormula } from '../../formula.ts';
import { defineVec3Option } from '../../parameters.ts';

/** v ← v + offset */
export const translate = defineFormula({
  name: 'Translate',
  kind: 'transform',
  fields: { offset: defineVec3Option('Offset', 'Added to the point.', [0, 0, 0]) },
  mandelbulb3d: { name: '_Translate', types: [0, 0, 0] },
  step: ({ v }, { offset }) => ({ v: v.add(offset) }),
});
