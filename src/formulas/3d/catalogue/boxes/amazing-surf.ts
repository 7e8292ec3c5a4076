import { defineBoolean } from '../../../../parameters/declare.ts';
import { defineFormula } from '../../formula.ts';
import {
  defineFoldOption,
  defineMinRadiusOption,
  defineRotationOption,
  defineScaleOption,
  scaleVaryOption,
} from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';
import { computeSphereFoldScale, computeSphereFold, applyBoxFold, advanceVaryingScale } from './folds.ts';

/** Kali's variant with no box fold on z, which gives a terrain-like surface. */
export const amazingSurf = defineFormula({
  name: 'Amazing Surf',
  kind: 'box',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(1.5),
    minRadius: defineMinRadiusOption(0.5),
    fold: defineFoldOption(1),
    rotation: defineRotationOption('Rotation', 5),
    vary: scaleVaryOption,
    cylinder: defineBoolean({
      label: 'Cylinder',
      help: 'Uses the distance from the z axis for the sphere fold, instead of that from the origin.',
      default: true,
    }),
  },
  mandelbulb3d: { name: 'Amazing Surf', types: [0, 7, 0, 6, 6, 6, 0, 2] },
  defaultView: {
    values: { scale: 1.2, minRadius: 0, rotation: [10, -15, 5], cylinder: false },
    julia: [-0.5, -0.5, 0.1],
    eye: [21, 8, 24],
  },
  constants: (values) => ({
    ...values,
    sphereFold: computeSphereFold(values),
    rotation: createEulerMatrix(values.rotation),
  }),
  step(orbit, { sphereFold, fold, rotation, vary, cylinder }, operations) {
    const { v, w, c } = orbit;
    const { x, y } = applyBoxFold(v, fold);
    const axisDistance2 = x.mul(x).add(y.mul(y));
    const radius2 = operations.select(cylinder, axisDistance2, axisDistance2.add(v.z.mul(v.z)));
    const varyingScale = advanceVaryingScale(orbit, vary);
    const factor = computeSphereFoldScale(operations, sphereFold, radius2, varyingScale);
    return {
      v: rotateVector(rotation, operations.vector(x, y, v.z).mul(factor).add(c)),
      w: w.mul(factor),
      varyingScale,
    };
  },
});
