import { defineFormula } from '../../formula.ts';
import { defineScaleOption } from '../../parameters.ts';

/** v ← scale·v. Unlike the other transforms, it counts as an iteration. */
export const scaling = defineFormula({
  name: 'Scale',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: { scale: defineScaleOption(1) },
  mandelbulb3d: { name: '_Scaling', types: [0] },
  step: ({ v, w }, { scale }) => ({ v: v.mul(scale), w: w.mul(scale) }),
});
