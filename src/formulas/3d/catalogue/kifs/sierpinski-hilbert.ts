import { defineFormula } from '../../formula.ts';
import type { Real } from '../../operations.ts';
import { defineFloatOption } from '../../parameters.ts';
import { rotateVector } from '../../rotation.ts';
import { computeKifsConstants, defineKifsFields, foldTetrahedron, scaleAboutCentre } from './folds.ts';

/** Sierpiński's tetrahedron with two more mirrors. */
export const sierpinskiHilbert = defineFormula({
  name: 'Sierpiński–Hilbert',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: {
    ...defineKifsFields(3, [1, 1, 1]),
    edgeY: defineFloatOption('Edge Y', 'The y coordinate of a mirror plane. 0 or less disables it.', 2, [0, 3]),
    edgeX: defineFloatOption('Edge X', 'The x coordinate of a mirror plane. 0 or less disables it.', 1, [0, 3]),
  },
  mandelbulb3d: { name: 'SierpHilbert', types: [0, 0, 0, 0, 6, 6, 6, 6, 6, 6, 0, 0] },
  defaultView: { eye: [9.5, 3, -2], target: [0, 0.8, 0] },
  constants: (values) => ({ ...computeKifsConstants(values), edgeX: values.edgeX, edgeY: values.edgeY }),
  step({ v, w }, { scaling, before, after, edgeX, edgeY }, operations) {
    const { vector, select } = operations;
    const foldAtEdge = (edge: Real, u: Real): Real => select(edge.greaterThan(0), edge.sub(u.sub(edge).abs()), u);
    const { x, y, z } = foldTetrahedron(operations, rotateVector(before, v));
    return {
      v: scaleAboutCentre(rotateVector(after, vector(foldAtEdge(edgeX, x), foldAtEdge(edgeY, y), z)), scaling),
      w: w.mul(scaling.scale),
    };
  },
});
