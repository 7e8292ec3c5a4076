import { defineFormula } from '../../formula.ts';
import { defineFloatOption, defineVec3Option } from '../../parameters.ts';

/** A polynomial that is quadratic in x and z, and cubic in y. */
export const ides = defineFormula({
  name: 'Ides',
  kind: 'numeric',
  fields: {
    multiplier: defineVec3Option('Multiplier', 'Scales the terms x², x·y·z and z².', [1, 2, 1], [-4, 4]),
    subtractX: defineFloatOption('Subtract X', 'The multiple of y² + z² that is subtracted from x.', 0.5, [-2, 2]),
    subtractZ: defineFloatOption('Subtract Z', 'The multiple of x² + y² that is subtracted from z.', 0.5, [-2, 2]),
  },
  mandelbulb3d: { name: 'IdesFormula', types: [0, 0, 0, 0, 0] },
  defaultView: { eye: [1.6, 1.9, 3], target: [-0.4, 0, -0.4], iterations: 14, bailout: 16 },
  degree: () => 3,
  step({ v, c }, { multiplier, subtractX, subtractZ }, { vector }) {
    const { x: x2, y: y2, z: z2 } = v.mul(v);
    const subtrahend = vector(y2.add(z2).mul(subtractX), 0, x2.add(y2).mul(subtractZ));
    return { v: vector(x2, v.x.mul(v.y).mul(v.z), z2).mul(multiplier).sub(subtrahend).add(c) };
  },
});
