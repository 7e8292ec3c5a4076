import { defineFormula } from '../../formula.ts';
import { rotateVector } from '../../rotation.ts';
import { computeKifsConstants, defineKifsFields, foldTetrahedron, scaleAboutCentre } from './folds.ts';

/** Cantor dust: a copy in each corner of a cube. */
export const cantor = defineFormula({
  name: 'Cantor dust',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: defineKifsFields(3, [1, 1, 1]),
  mandelbulb3d: { name: 'CantorIFS', types: [0, 0, 0, 0, 6, 6, 6, 6, 6, 6] },
  defaultView: { values: { scale: 2.4 }, eye: [2, 1.5, 2.5], target: [0, -0.2, 0] },
  constants: computeKifsConstants,
  step({ v, w }, { scaling, before, after }, operations) {
    const { vector } = operations;
    const { x, y, z } = foldTetrahedron(operations, rotateVector(before, v.abs()));
    const swapped = rotateVector(after, vector(y, x, z));
    return { v: scaleAboutCentre(vector(swapped.y, swapped.x, swapped.z), scaling), w: w.mul(scaling.scale) };
  },
});
