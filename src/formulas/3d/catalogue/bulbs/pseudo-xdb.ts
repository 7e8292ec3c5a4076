import { defineFormula } from '../../formula.ts';
import { MIN_AXIS_DISTANCE2, squareComplex, defineZMultiplier } from './power.ts';

/** The square that doubles the longitude and the angle from the z axis, with the magnitude of z in x and y. */
export const pseudoXdb = defineFormula({
  name: 'Pseudo XDB',
  kind: 'numeric',
  fields: { zMultiplier: defineZMultiplier(1) },
  mandelbulb3d: { name: 'PseudoXDB', types: [0] },
  defaultView: { eye: [2.6, 1.3, 0.6], target: [0, 0, -0.5], iterations: 14, bailout: 16 },
  degree: () => 2,
  step({ v: { x, y, z }, c }, { zMultiplier }, { vector }) {
    const axisDistance2 = x.mul(x).add(y.mul(y));
    const factor = z.abs().mul(2).div(axisDistance2.max(MIN_AXIS_DISTANCE2).sqrt());
    const [re, im] = squareComplex([x, y]);
    return { v: vector(re.mul(factor), im.mul(factor), z.mul(z).sub(axisDistance2).mul(zMultiplier)).add(c) };
  },
});
