import { defineBoolean } from '../../../../parameters/declare.ts';
import { defineFormula } from '../../formula.ts';
import type { Operations, Real, Vector } from '../../operations.ts';
import { defineFloatOption, defineIntegerOption } from '../../parameters.ts';
import { defineZMultiplier } from './power.ts';

const computeDirection = ({ cos, sin, vector }: Operations, theta: Real, phi: Real, zFactor: Real): Vector =>
  vector(cos(theta).mul(cos(phi)), cos(theta).mul(sin(phi)), sin(theta).mul(zFactor));

const computeHypotenuse = (a: Real, b: Real): Real => a.mul(a).add(b.mul(b)).sqrt();

/** Aexion's bulb, whose angles are measured about the y axis, and which also multiplies the angles of the constant. */
export const aexion = defineFormula({
  name: 'Aexion C',
  kind: 'numeric',
  fields: {
    power: defineFloatOption('Power', 'The exponent.', 8, [1.5, 16]),
    zMultiplier: defineZMultiplier(1),
    rotatesConstant: defineBoolean({
      label: 'Rotate C',
      help: 'Multiplies the angles of the constant at each step.',
      default: true,
    }),
    mirrorsPhi: defineBoolean({
      label: 'Conditional phi',
      help: 'Negates the constant’s longitude on one side of a coordinate plane.',
      default: true,
    }),
    constantPower: defineFloatOption('Power C', 'Multiplies the angles of the constant.', 8, [-16, 16]),
    czMultiplier: defineFloatOption('C z multiplier', 'Scales the z of the rotated constant.', 1, [-2, 2]),
    scalesByDistance: defineBoolean({
      label: 'Power C by distance',
      help: 'Multiplies Power C by the distance from the constant to the orbit.',
      default: false,
    }),
    flags: defineIntegerOption(
      'Flags',
      'For the constant’s angles, the sum of 1 and 2 to complement theta and phi, 4 to exchange them, 8 to exchange y and z, and 16 to measure them on the orbit minus the constant.',
      0,
      [0, 31],
    ),
  },
  mandelbulb3d: { name: 'Aexion C', number: 9, types: [0, 0, 2, 2, 0, 0, 2, 2] },
  defaultView: { eye: [1.5, 0.9, 2], iterations: 8, bailout: 16 },
  degree: ({ power }) => power,
  constants: ({ flags, ...values }) => ({
    ...values,
    mode: {
      complementsTheta: (flags & 1) > 0,
      complementsPhi: (flags & 2) > 0,
      swapsAngles: (flags & 4) > 0,
      swapsYZ: (flags & 8) > 0,
      usesDifference: (flags & 16) > 0,
    },
  }),
  step({ v, c }, { power, mode, ...constants }, operations) {
    const { polarAngle, pow, real, select, vector } = operations;
    const [theta, phi] = [polarAngle(v.y, computeHypotenuse(v.x, v.z)), polarAngle(v.x, v.z)];
    const length = pow(v.length(), power);
    const difference = computeDirection(operations, theta.mul(power), phi.mul(power), constants.zMultiplier).mul(
      length,
    );
    const next = difference.add(c);

    const orderAxes = (u: Vector): Vector => select(mode.swapsYZ, vector(u.x, u.z, u.y), u);
    // Beyond this magnitude, the orbit has escaped and a square would overflow f32.
    const limited = difference.clamp(-1e18, 1e18);
    const { x, y, z } = orderAxes(select(mode.usesDifference, limited, c));
    const axisDistance = computeHypotenuse(x, z);
    const polar = select(mode.complementsTheta, polarAngle(axisDistance, y), polarAngle(y, axisDistance));
    const azimuth = select(mode.complementsPhi, polarAngle(z, x), polarAngle(x, z));
    const ordered = orderAxes(next);
    const side = select(mode.swapsAngles, ordered.y, select(mode.complementsPhi, ordered.z, ordered.x));
    const sign = select(constants.mirrorsPhi.and(side.lessThan(0).not()), real(-1), real(1));
    const factor = constants.constantPower.mul(select(constants.scalesByDistance, limited.length(), real(1)));
    const direction = computeDirection(
      operations,
      select(mode.swapsAngles, azimuth, polar).mul(factor),
      select(mode.swapsAngles, polar, azimuth).mul(factor).mul(sign),
      constants.czMultiplier,
    );
    return { v: next, c: select(constants.rotatesConstant, direction.mul(c.length()), c) };
  },
});
