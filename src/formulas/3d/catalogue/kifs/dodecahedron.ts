import { defineFormula } from '../../formula.ts';
import { rotateVector } from '../../rotation.ts';
import {
  computeKifsConstants,
  defineKifsFields,
  foldIcosahedral,
  ICOSAHEDRAL_NORMAL,
  scaleAboutCentre,
} from './folds.ts';

const [NORMAL_Y, NORMAL_Z, NORMAL_X] = ICOSAHEDRAL_NORMAL;

/** Knighty's dodecahedral fold: twenty dodecahedra in the corners of one. */
export const dodecahedron = defineFormula({
  name: 'Dodecahedron',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: defineKifsFields(2.63, [-NORMAL_Z, 0, NORMAL_X]),
  mandelbulb3d: { name: 'DodecahedronIFS', types: [0, 0, 0, 0, 6, 6, 6, 6, 6, 6] },
  defaultView: { eye: [0.95, 0.7, 1.35] },
  constants: computeKifsConstants,
  step({ v, w }, { scaling, before, after }, { vector }) {
    const folded = foldIcosahedral(rotateVector(before, v), vector(NORMAL_X, NORMAL_Y, NORMAL_Z));
    return { v: scaleAboutCentre(rotateVector(after, folded), scaling), w: w.mul(scaling.scale) };
  },
});
