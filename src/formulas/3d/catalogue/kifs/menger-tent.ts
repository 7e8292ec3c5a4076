import { defineFormula } from '../../formula.ts';
import { defineRotationOption, defineScaleOption } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';
import { defineCentreOption, sortComponents, computeScaleOffset, scaleWithTentFold } from './folds.ts';

/** The Menger sponge built only from reflections, so that it stays continuous under rotation. */
export const mengerTent = defineFormula({
  name: 'Menger IFS',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: { scale: defineScaleOption(3), centre: defineCentreOption([1, 1, 0.5]), rotation: defineRotationOption() },
  mandelbulb3d: { name: 'MengerIFS', types: [0, 0, 0, 0, 6, 6, 6] },
  defaultView: { values: { rotation: [0, 12, 8] }, eye: [2, 1.5, 2.5], target: [0, -0.1, 0] },
  constants: (values) => ({ scaling: computeScaleOffset(values), rotation: createEulerMatrix(values.rotation) }),
  step: ({ v, w }, { scaling, rotation }, operations) => ({
    v: scaleWithTentFold(operations, rotateVector(rotation, sortComponents(operations, v.abs())), scaling),
    w: w.mul(scaling.scale),
  }),
});
