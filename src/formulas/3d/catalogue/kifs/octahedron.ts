import { defineFormula } from '../../formula.ts';
import { rotateVector } from '../../rotation.ts';
import { computeKifsConstants, defineKifsFields, foldPair, scaleAboutCentre } from './folds.ts';

/** Sierpiński's construction on an octahedron. */
export const octahedron = defineFormula({
  name: 'Octahedron',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: defineKifsFields(2, [1, 0, 0]),
  mandelbulb3d: { name: 'OctahedronIFS', types: [0, 0, 0, 0, 6, 6, 6, 6, 6, 6] },
  defaultView: { eye: [1, 0.7, 1.7] },
  constants: computeKifsConstants,
  step({ v, w }, { scaling, before, after }, { vector }) {
    let { x, y, z } = rotateVector(before, v);
    [x, y] = foldPair(x.max(y), x.min(y));
    [x, z] = foldPair(x.max(z), x.min(z));
    return { v: scaleAboutCentre(rotateVector(after, vector(x, y, z)), scaling), w: w.mul(scaling.scale) };
  },
});
