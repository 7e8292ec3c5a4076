import { defineFormula } from '../../formula.ts';
import { rotateVector } from '../../rotation.ts';
import { computeKifsConstants, defineKifsFields, sortComponents, scaleAboutCentre } from './folds.ts';

/** The Menger sponge, with a rotation before and after its folds. */
export const menger = defineFormula({
  name: 'Menger sponge',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: defineKifsFields(3, [1, 1, 1]),
  mandelbulb3d: { name: 'Menger3', types: [0, 0, 0, 0, 6, 6, 6, 6, 6, 6] },
  defaultView: { eye: [2, 1.5, 2.5], target: [0, -0.2, 0] },
  constants: computeKifsConstants,
  step({ v, w }, { scaling, before, after }, operations) {
    const folded = rotateVector(after, sortComponents(operations, rotateVector(before, v.abs())));
    const { x, y, z } = scaleAboutCentre(folded, scaling);
    const scaledZ = folded.z.mul(scaling.scale);
    const isMiddle = scaledZ.lessThan(scaling.offset.z.mul(0.5));
    return { v: operations.vector(x, y, operations.select(isMiddle, scaledZ, z)), w: w.mul(scaling.scale) };
  },
});
