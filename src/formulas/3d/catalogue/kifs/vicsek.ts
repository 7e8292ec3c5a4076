import { defineFormula } from '../../formula.ts';
import { rotateVector } from '../../rotation.ts';
import { computeKifsConstants, defineKifsFields, sortComponents, scaleAboutCentre } from './folds.ts';

/** Tamás Vicsek's cross: of a cube's 27 subcubes, the seven that the Menger sponge removes. */
export const vicsek = defineFormula({
  name: 'Vicsek cross',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: defineKifsFields(3, [1, 0, 0]),
  defaultView: { eye: [1.1, 0.8, 1.7] },
  constants: computeKifsConstants,
  step({ v, w }, { scaling, before, after }, operations) {
    const { x, y, z } = scaleAboutCentre(
      rotateVector(after, sortComponents(operations, rotateVector(before, v).abs())),
      scaling,
    );
    // The central subcube is the reflection of an arm in their shared face.
    return { v: operations.vector(x.max(x.add(scaling.offset.x).negate()), y, z), w: w.mul(scaling.scale) };
  },
});
