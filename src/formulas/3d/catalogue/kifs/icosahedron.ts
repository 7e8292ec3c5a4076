import { defineFormula } from '../../formula.ts';
import { rotateVector } from '../../rotation.ts';
import {
  computeKifsConstants,
  defineKifsFields,
  foldIcosahedral,
  ICOSAHEDRAL_NORMAL,
  scaleAboutCentre,
} from './folds.ts';

/** Twelve icosahedra in the corners of one. */
export const icosahedron = defineFormula({
  name: 'Icosahedron',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: defineKifsFields(2.4, [0.526, 0, 0.851]),
  mandelbulb3d: { name: 'IcosahedronIFS', types: [0, 0, 0, 0, 6, 6, 6, 6, 6, 6] },
  defaultView: { eye: [0.95, 0.7, 1.45] },
  constants: computeKifsConstants,
  step({ v, w }, { scaling, before, after }, operations) {
    const folded = foldIcosahedral(rotateVector(before, v), operations.vector(...ICOSAHEDRAL_NORMAL));
    return { v: scaleAboutCentre(rotateVector(after, folded), scaling), w: w.mul(scaling.scale) };
  },
});
