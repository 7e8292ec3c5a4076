import { defineFormula } from '../../formula.ts';
import { defineRotationOption } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';

/** c ← M·c */
export const rotateConstant = defineFormula({
  name: 'Rotate constant',
  kind: 'transform',
  fields: { rotation: defineRotationOption() },
  mandelbulb3d: { name: '_RotateC', types: [6, 6, 6] },
  constants: ({ rotation }) => createEulerMatrix(rotation),
  step: ({ c }, matrix) => ({ c: rotateVector(matrix, c) }),
});
