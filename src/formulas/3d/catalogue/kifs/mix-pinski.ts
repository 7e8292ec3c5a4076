import { defineFormula } from '../../formula.ts';
import { rotateVector4 } from '../../rotation.ts';
import { computeKifs4Constants, defineKifs4Fields, foldSimplex4, scaleWithTentFold } from './folds.ts';

/** The Sierpiński folds in four dimensions, followed by the Menger tent fold. */
export const mixPinski = defineFormula({
  name: 'MixPinski 4D',
  kind: 'analytic4d',
  factors: { numeric: 0.2, analytic: 2 },
  fields: defineKifs4Fields([1, 1, 0.5], 0.5),
  mandelbulb3d: { name: 'MixPinski4', types: [0, 0, 0, 0, 0, 12, 12, 12, 12, 12, 12] },
  defaultView: { eye: [1.7, 1.2, 2.1] },
  constants: computeKifs4Constants,
  step(orbit, { scaling, offsetW, rotation }, operations) {
    const { v, w } = foldSimplex4(operations, orbit.v, orbit.w);
    const rotated = rotateVector4(rotation, v, w);
    return {
      v: scaleWithTentFold(operations, operations.vector(rotated.v.y, rotated.v.x, rotated.v.z), scaling),
      w: rotated.w.mul(scaling.scale).sub(offsetW),
      derivative: orbit.derivative.mul(scaling.scale),
    };
  },
});
