import { defineFormula } from '../../formula.ts';
import {
  defineFoldOption,
  defineMinRadiusOption,
  defineScaleOption,
  defineVec3Option,
  scaleVaryOption,
} from '../../parameters.ts';
import { computeSphereFoldScale, computeSphereFold, advanceVaryingScale, applyShiftedFold } from './folds.ts';

/** A box whose fold is one-sided and can be moved, and whose constant has x and y exchanged. */
export const boxMod = defineFormula({
  name: 'Box mod 1',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(2),
    minRadius: defineMinRadiusOption(0),
    fold: defineFoldOption(2),
    vary: scaleVaryOption,
    shift: defineVec3Option('Shift', 'Moves the fold along each axis.', [0, 0, 0]),
  },
  mandelbulb3d: { name: 'ABoxMod1', types: [0, 7, 0, 0, 0, 0, 0] },
  defaultView: { values: { minRadius: 0.5, fold: 1 }, julia: [-2, -2, -2], eye: [4.2, 3, 4.8], target: [0, -0.3, 0] },
  constants: (values) => ({ ...values, sphereFold: computeSphereFold(values) }),
  step(orbit, { sphereFold, fold, vary, shift }, operations) {
    const { v, w, c } = orbit;
    const folded = applyShiftedFold(v, fold, shift);
    const varyingScale = advanceVaryingScale(orbit, vary);
    const factor = computeSphereFoldScale(operations, sphereFold, folded.dot(folded), varyingScale);
    return { v: folded.mul(factor).add(operations.vector(c.y, c.x, c.z)), w: w.mul(factor), varyingScale };
  },
});
