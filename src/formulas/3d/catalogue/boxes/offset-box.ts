import { defineFormula } from '../../formula.ts';
import {
  defineFloatOption,
  defineFoldOption,
  defineMinRadiusOption,
  defineScaleOption,
  defineVec3Option,
} from '../../parameters.ts';
import { applyBoxFold, computeSphereFold, computeSphereFoldScale } from './folds.ts';

/** The Amazing Box in four dimensions, with a movable centre for the sphere fold. */
export const offsetBox = defineFormula({
  name: 'Offset box 4D',
  kind: 'box4d',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(2),
    minRadius: defineMinRadiusOption(0.5),
    fold: defineFoldOption(1),
    offset: defineVec3Option('Offset', 'The centre of the sphere fold.', [0, 0, 0]),
    offsetW: defineFloatOption('Offset W', 'The w component of the offset.', 0, [-2, 2]),
    addW: defineFloatOption('Add W', 'Added to w at each step.', 0, [-1, 1]),
  },
  mandelbulb3d: { name: 'ABoxSphereOffset4d', types: [0, 7, 0, 0, 0, 0, 0, 0] },
  defaultView: {
    values: { scale: -1.8, offset: [0.4, 0.5, 0], offsetW: 0.4 },
    eye: [3.8, 2.7, 4.5],
    target: [0, -0.4, 0],
  },
  constants: (values) => ({ ...values, sphereFold: computeSphereFold(values) }),
  step({ v, w, c, cw, derivative }, { sphereFold, fold, offset, offsetW, addW }, operations) {
    const folded = applyBoxFold(v, fold).sub(offset);
    const foldedW = w.clamp(fold.negate(), fold).mul(2).sub(w).sub(offsetW);
    const factor = computeSphereFoldScale(operations, sphereFold, folded.dot(folded).add(foldedW.mul(foldedW)));
    return {
      v: folded.mul(factor).add(offset).add(c),
      w: foldedW.mul(factor).add(offsetW).add(cw).add(addW),
      derivative: derivative.mul(factor),
    };
  },
});
