import { defineFormula } from '../../formula.ts';
import { defineMinRadiusOption, defineScaleOption } from '../../parameters.ts';
import { computeSphereFoldScale, computeSphereFold, applyBoxFold } from './folds.ts';

/** The Amazing Box with a fold of 1 and no constant, for hybrids. */
export const bareBox = defineFormula({
  name: 'Box without constant',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: { scale: defineScaleOption(2), minRadius: defineMinRadiusOption(0.5) },
  mandelbulb3d: { name: '_AmazingBox', types: [0, 7] },
  defaultView: { values: { scale: 2.6 }, eye: [6, 4.5, 7], target: [0, -1, 0] },
  constants: computeSphereFold,
  step({ v, w }, sphereFold, operations) {
    const folded = applyBoxFold(v, operations.real(1));
    const factor = computeSphereFoldScale(operations, sphereFold, folded.dot(folded));
    return { v: folded.mul(factor), w: w.mul(factor) };
  },
});
