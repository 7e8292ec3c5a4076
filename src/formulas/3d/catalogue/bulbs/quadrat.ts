import { defineFormula } from '../../formula.ts';
import { defineFloatOption, defineVec3Option } from '../../parameters.ts';
import { MIN_AXIS_DISTANCE2 } from './power.ts';

/** The triplex square, with each of its coefficients as a parameter. */
export const quadrat = defineFormula({
  name: 'Quadrat 3D',
  kind: 'numeric',
  fields: {
    multiplier: defineVec3Option('Multiplier', 'Scales each component of the square.', [1, 2, -2], [-4, 4]),
    radiusOffset: defineFloatOption('Radius offset', 'Added to the squared distance from the z axis.', 0, [-1, 1]),
    planeWeight: defineFloatOption('Plane weight', 'The weight of the complex square of x and y.', 1, [-2, 2]),
  },
  mandelbulb3d: { name: 'Quadrat3D', types: [0, 0, 0, 0, 0] },
  defaultView: { eye: [1.1, 1.3, 2.6], target: [-0.4, -0.1, 0], iterations: 14, bailout: 16 },
  degree: () => 2,
  step({ v, c }, { multiplier, radiusOffset, planeWeight }, { real, select, vector }) {
    const { y, z } = v;
    // On the z axis the longitude is 0, as for the Mandelbulb.
    const isOnAxis = v.x.mul(v.x).add(y.mul(y)).lessThan(MIN_AXIS_DISTANCE2);
    const x = select(isOnAxis, real(Math.sqrt(MIN_AXIS_DISTANCE2)), v.x);
    const axisDistance2 = x.mul(x).add(y.mul(y)).add(radiusOffset);
    const divisor = axisDistance2.max(MIN_AXIS_DISTANCE2);
    const planar = vector(x.mul(x).sub(y.mul(y)), x.mul(y), 0);
    const squared = planar
      .mul(planeWeight)
      .sub(planar.div(divisor).mul(z.mul(z)))
      .add(vector(0, 0, z.mul(divisor.sqrt())));
    return { v: select(axisDistance2.greaterThan(0), squared.mul(multiplier).add(c), vector(0, 0, 0)) };
  },
});
