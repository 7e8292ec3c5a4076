import { defineFormula } from '../../formula.ts';
import { defineRotationOption } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';

/** v ← M·v */
export const rotatePoint = defineFormula({
  name: 'Rotate',
  kind: 'transform',
  fields: { rotation: defineRotationOption() },
  mandelbulb3d: { name: '_Rotate', types: [6, 6, 6] },
  constants: ({ rotation }) => createEulerMatrix(rotation),
  step: ({ v }, matrix) => ({ v: rotateVector(matrix, v) }),
});
