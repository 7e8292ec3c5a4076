import { MIN_DIVISOR } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import { defineFloatOption } from '../../parameters.ts';
import { squareComplex } from './power.ts';

/** Msltoe's square, made symmetric by ordering y and z. As in Mandelbulb3D, the z of the constant is not added. */
export const msltoe = defineFormula({
  name: 'Msltoe symmetric',
  kind: 'numeric',
  fields: { yMultiplier: defineFloatOption('Y multiplier', 'Scales the x·y term of y.', 1, [-2, 2]) },
  mandelbulb3d: { name: 'MsltoeSym2', types: [0] },
  defaultView: { julia: [-0.7, 0.1, 0], eye: [0.7, 1, 2], iterations: 14, bailout: 16 },
  degree: () => 2,
  step({ v, c, radius2 }, { yMultiplier }, { real, select, vector }) {
    const { x, y, z } = select(v.y.abs().greaterThan(v.z.abs()), v, vector(v.x, v.z, v.y));
    const [re, im] = squareComplex([select(y.lessThan(z), x, x.negate()), y]);
    const factor = real(1).sub(z.mul(z).div(radius2.max(MIN_DIVISOR)));
    const axisDistance = x.mul(x).add(y.mul(y)).sqrt();
    return { v: vector(re.mul(factor).add(c.x), im.mul(factor).mul(yMultiplier).add(c.y), z.mul(axisDistance).mul(2)) };
  },
});
