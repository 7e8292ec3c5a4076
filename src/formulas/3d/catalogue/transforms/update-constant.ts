import { defineFormula } from '../../formula.ts';
import { defineRotationOption, defineScaleOption, defineVec3Option } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';

/**
 * Assigns the componentwise maximum of the transformed point and the constant to the point, and the minimum to the
 * constant.
 */
export const updateConstant = defineFormula({
  name: 'Update constant',
  kind: 'transform',
  fields: {
    rotation: defineRotationOption(),
    scale: defineScaleOption(1),
    offset: defineVec3Option('Offset', 'Added to the point for the comparison.', [0, 0, 0]),
  },
  mandelbulb3d: { name: '_updateC2', types: [6, 6, 6, 0, 0, 0, 0] },
  constants: (values) => ({ ...values, rotation: createEulerMatrix(values.rotation) }),
  step({ v, w, c }, { rotation, scale, offset }, { vector }) {
    const transformed = rotateVector(rotation, v).mul(scale).add(offset);
    const maximum = transformed.max(c);
    const unrotated = vector(rotation.x.dot(maximum), rotation.y.dot(maximum), rotation.z.dot(maximum));
    return { v: unrotated.sub(offset), c: transformed.min(c), w: w.mul(scale) };
  },
});
