import { defineBoolean } from '../../../../parameters/declare.ts';
import { defineFormula } from '../../formula.ts';
import { defineRotationOption, defineScaleOption, defineVec3Option } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';

/** Optional reflections in the coordinate planes, followed by a similarity transform. */
export const generalIfs = defineFormula({
  name: 'General IFS',
  kind: 'analytic',
  factors: { numeric: 0.2, analytic: 0.5 },
  fields: {
    scale: defineScaleOption(-1.6),
    mirrorX: defineBoolean({ label: 'Mirror X', help: 'Takes the absolute value of x.', default: true }),
    mirrorY: defineBoolean({ label: 'Mirror Y', help: 'Takes the absolute value of y.', default: true }),
    mirrorZ: defineBoolean({ label: 'Mirror Z', help: 'Takes the absolute value of z.', default: false }),
    offset: defineVec3Option('Offset', 'Added after the reflections.', [-1, -1, 0]),
    rotation: defineRotationOption('Rotation', 30),
  },
  mandelbulb3d: { name: 'genIFS', types: [0, 2, 2, 2, 1, 1, 1, 6, 6, 6] },
  defaultView: { julia: [0, 0, 0], eye: [3.9, 2.6, 5.2] },
  constants: (values) => ({ ...values, rotation: createEulerMatrix(values.rotation) }),
  step({ v, w, c }, { scale, mirrorX, mirrorY, mirrorZ, offset, rotation }, { select, vector }) {
    const { x, y, z } = v.abs();
    const folded = vector(select(mirrorX, x, v.x), select(mirrorY, y, v.y), select(mirrorZ, z, v.z));
    return { v: rotateVector(rotation, folded.add(offset)).mul(scale).add(c), w: w.mul(scale) };
  },
});
