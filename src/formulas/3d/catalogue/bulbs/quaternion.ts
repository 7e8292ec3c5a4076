import { defineFormula } from '../../formula.ts';
import { defineFloatOption } from '../../parameters.ts';

/** Mandelbulb3D's square in four dimensions. Unlike the textbook quaternion's, its cross terms do not cancel. */
export const quaternion = defineFormula({
  name: 'Quaternion',
  kind: 'numeric4d',
  fields: {
    ywMultiplier: defineFloatOption('YW multiplier', 'Scales the y·w term of z.', -1, [-2, 2]),
    addW: defineFloatOption('Add W', 'Added to w at each step.', 0, [-1, 1]),
  },
  mandelbulb3d: { name: 'Quaternion', number: 2, types: [0, 0] },
  defaultView: { eye: [0.8, 1.2, 2.2], julia: [-0.2, 0.6, 0.2], iterations: 14, bailout: 16 },
  degree: () => 2,
  step({ v: { x, y, z }, w, c, cw }, { ywMultiplier, addW }, { vector }) {
    const squared = vector(
      x.mul(x).sub(y.mul(y)).sub(z.mul(z)).sub(w.mul(w)),
      x.mul(y).add(z.mul(w)).mul(2),
      x.mul(z).add(y.mul(w).mul(ywMultiplier)).mul(2),
    );
    return { v: squared.add(c), w: x.mul(w).add(y.mul(z)).mul(2).add(addW).add(cw) };
  },
});
