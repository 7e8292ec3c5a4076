import { defineFormula } from '../../formula.ts';
import { rotateVector } from '../../rotation.ts';
import { computeKifsConstants, defineKifsFields, foldTetrahedron, scaleAboutCentre } from './folds.ts';

/** Sierpiński's tetrahedron, with a rotation before and after its folds. */
export const sierpinski = defineFormula({
  name: 'Sierpiński tetrahedron',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: defineKifsFields(2, [1, 1, 1]),
  mandelbulb3d: { name: 'Sierpinski3', types: [0, 0, 0, 0, 6, 6, 6, 6, 6, 6] },
  defaultView: { eye: [2.9, 0.6, 1.2] },
  constants: computeKifsConstants,
  step: ({ v, w }, { scaling, before, after }, operations) => ({
    v: scaleAboutCentre(rotateVector(after, foldTetrahedron(operations, rotateVector(before, v))), scaling),
    w: w.mul(scaling.scale),
  }),
});
