import { defineFormula } from '../../formula.ts';
import { defineFoldOption, defineMinRadiusOption, defineScaleOption } from '../../parameters.ts';
import { computeSphereFoldScale, computeSphereFold, applyBoxFold } from './folds.ts';

/** Mandelbulb3D's Mandelbox: the fixed radius is 1, and a point that never escapes is solid. */
export const amazingBox = defineFormula({
  name: 'Amazing Box',
  kind: 'box',
  factors: { numeric: 0.2 },
  fields: { scale: defineScaleOption(2), minRadius: defineMinRadiusOption(0.5), fold: defineFoldOption(1) },
  mandelbulb3d: { name: 'Amazing Box', number: 4, types: [0, 7, 11] },
  defaultView: { eye: [12, 8.5, 14], target: [0, -1.2, 0] },
  constants: (values) => ({ sphereFold: computeSphereFold(values), fold: values.fold }),
  step({ v, w, c }, { sphereFold, fold }, operations, { isAnalytic }) {
    const folded = applyBoxFold(v, fold);
    const factor = computeSphereFoldScale(operations, sphereFold, folded.dot(folded));
    return { v: folded.mul(factor).add(c), w: isAnalytic ? w.mul(factor) : w };
  },
});
