import { defineFormula } from '../../formula.ts';
import { defineFloatOption } from '../../parameters.ts';
import { MIN_AXIS_DISTANCE2, multiplyComplex, squareComplex } from './power.ts';

/** David Makin's square of a pair of complex numbers, x + iy and z + iw. */
export const makin = defineFormula({
  name: 'Makin 4D',
  kind: 'numeric4d',
  fields: { addW: defineFloatOption('Add W', 'Added to w at each step.', 0, [-1, 1]) },
  mandelbulb3d: { name: 'Makin4D p2a', types: [0] },
  defaultView: { eye: [1.1, 1.3, 2.6], target: [-0.4, -0.1, 0], iterations: 14, bailout: 16 },
  degree: () => 2,
  step({ v: { x, y, z }, w, c, cw }, { addW }, { select, vector }) {
    const [firstNorm, secondNorm] = [x.mul(x).add(y.mul(y)), z.mul(z).add(w.mul(w))];
    const isFirstLarger = secondNorm.lessThan(firstNorm);
    const [re, im] = squareComplex([select(isFirstLarger, x, z), select(isFirstLarger, y, w)]);
    const factor = firstNorm.sub(secondNorm).div(firstNorm.max(secondNorm).max(MIN_AXIS_DISTANCE2));
    const [productRe, productIm] = multiplyComplex([x, y], [z, w]);
    return {
      v: vector(re.mul(factor), im.mul(factor), productRe.mul(2)).add(c),
      w: productIm.mul(2).add(addW).add(cw),
    };
  },
});
