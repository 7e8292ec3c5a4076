import { defineFormula } from '../../formula.ts';
import {
  defineFloatOption,
  defineFoldOption,
  defineMinRadiusOption,
  defineRotationOption,
  defineScaleOption,
  scaleVaryOption,
} from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';
import { advanceVaryingScale, applyShiftedFold, computeSphereFold, computeSphereFoldScale } from './folds.ts';

/** Box mod 1 with no fold on z, and with a rotation. */
export const surfMod = defineFormula({
  name: 'Surf mod 1',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(2),
    minRadius: defineMinRadiusOption(0),
    fold: defineFoldOption(2),
    vary: scaleVaryOption,
    shiftX: defineFloatOption('Shift X', 'Moves the fold along x.', 0, [-2, 2]),
    shiftY: defineFloatOption('Shift Y', 'Moves the fold along y.', 0, [-2, 2]),
    radiusFactor: defineFloatOption('Radius factor', 'Multiplies the squared radius in the sphere fold.', 1, [0, 3]),
    rotation: defineRotationOption(),
  },
  mandelbulb3d: { name: 'ASurfMod1', types: [0, 7, 0, 0, 0, 0, 0, 6, 6, 6] },
  defaultView: {
    values: { scale: 1.5, minRadius: 0.5, fold: 1, rotation: [5, 5, 5] },
    julia: [-0.5, -0.5, 0.1],
    eye: [4, -7, 8],
  },
  constants: (values) => ({
    ...values,
    sphereFold: computeSphereFold(values),
    rotation: createEulerMatrix(values.rotation),
  }),
  step(orbit, { sphereFold, fold, vary, shiftX, shiftY, radiusFactor, rotation }, operations) {
    const { vector } = operations;
    const { v, w, c } = orbit;
    const { x, y } = applyShiftedFold(v, fold, vector(shiftX, shiftY, 0));
    const reversed = vector(v.z, y, x);
    const varyingScale = advanceVaryingScale(orbit, vary);
    const factor = computeSphereFoldScale(
      operations,
      sphereFold,
      reversed.dot(reversed).mul(radiusFactor),
      varyingScale,
    );
    const scaled = rotateVector(rotation, reversed).mul(factor);
    return { v: vector(scaled.z, scaled.y, scaled.x).add(vector(c.y, c.x, c.z)), w: w.mul(factor), varyingScale };
  },
});
