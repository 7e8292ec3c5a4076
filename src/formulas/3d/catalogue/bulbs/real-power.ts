import { defineFormula } from '../../formula.ts';
import { defineFloatOption } from '../../parameters.ts';
import { zMultiplier } from './power.ts';

/** The Mandelbulb at any power. At a non-integer power it has a seam along the −x half-plane. */
export const realPower = defineFormula({
  name: 'Mandelbulb, any power',
  kind: 'numeric',
  fields: {
    power: defineFloatOption('Power', 'The exponent. The shape has about power − 1 lobes.', 8, [1.5, 16]),
    zMultiplier,
  },
  mandelbulb3d: { name: 'Real Power', number: 1, types: [0, 0] },
  defaultView: { values: { power: 4.5 }, eye: [1.5, 0.9, 2], iterations: 12, bailout: 16 },
  degree: ({ power }) => power,
  step({ v, c }, { power, zMultiplier }, { vector, polarAngle, sin, cos, pow }) {
    const axisDistance = v.x.mul(v.x).add(v.y.mul(v.y)).sqrt();
    const longitude = polarAngle(v.x, v.y).mul(power);
    const latitude = polarAngle(axisDistance, v.z).mul(power);
    const direction = vector(
      cos(latitude).mul(cos(longitude)),
      cos(latitude).mul(sin(longitude)),
      sin(latitude).mul(zMultiplier),
    );
    return { v: direction.mul(pow(v.length(), power)).add(c) };
  },
});
