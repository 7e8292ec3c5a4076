import { defineFormula } from '../../formula.ts';
import { defineFloatOption } from '../../parameters.ts';

/** The Mandelbrot set in the xy plane and the tricorn in the xz plane, joined. */
export const tricorn3D = defineFormula({
  name: 'Tricorn',
  kind: 'numeric',
  fields: {
    zMultiplier: defineFloatOption('Z multiplier', 'Scales the x·z term of z.', -2, [-4, 4]),
    czMultiplier: defineFloatOption('C z multiplier', 'Scales the z of the constant.', 1, [-2, 2]),
  },
  mandelbulb3d: { name: 'Tricorn', number: 3, types: [0, 0] },
  defaultView: { eye: [1.1, 1.3, 2.6], target: [-0.3, -0.2, 0], iterations: 20, bailout: 16 },
  degree: () => 2,
  step: ({ v: { x, y, z }, c }, { zMultiplier, czMultiplier }, { vector }) => ({
    v: vector(
      x.mul(x).sub(y.mul(y)).sub(z.mul(z)).add(c.x),
      x.mul(y).mul(2).add(c.y),
      x.mul(z).mul(zMultiplier).add(c.z.mul(czMultiplier)),
    ),
  }),
});
