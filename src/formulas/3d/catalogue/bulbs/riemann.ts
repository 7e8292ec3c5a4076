import { limitDivisor, MIN_DIVISOR } from '../../divisor.ts';
import { defineFormula, MAX_EXACT_LENGTH } from '../../formula.ts';
import type { Real } from '../../operations.ts';
import { defineFloatOption, defineRotationOption } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';

/** Keeps the exponent finite in f32 near the pole of the projection. */
const MAX_PLANE_COORDINATE = 1e12;

const MAX_LOG2 = Math.log2(MAX_EXACT_LENGTH);

/** Far beyond the range of f64, and small enough that the estimator can square its differences. */
const MAX_LOG2_EXCESS = 1e6;

/** Msltoe's bulb: projects the direction stereographically, tiles the plane with sines, and projects it back. */
export const riemann = defineFormula({
  name: 'Riemann bulb',
  kind: 'numeric',
  fields: {
    rotation: defineRotationOption(),
    scale: defineFloatOption('Scale', 'The radius of the sphere that is projected.', 1, [-2, 2]),
    power: defineFloatOption('Power', 'The exponent of the radius, opposite the pole.', 2, [1, 8]),
    radiusShift: defineFloatOption('Radius shift', 'Added to the radius after the power.', -0.25, [-1, 1]),
    phaseS: defineFloatOption('Phase S', 'The phase of the first sine, in radians.', 0, [-3.2, 3.2]),
    phaseT: defineFloatOption('Phase T', 'The phase of the second sine, in radians.', 0, [-3.2, 3.2]),
    shiftX: defineFloatOption('Shift X', 'Added to x at each step.', 1, [-2, 2]),
    fold: defineFloatOption('Fold', 'Added to the magnitude of each sine.', 0, [-1, 1]),
    poleDistance: defineFloatOption(
      'Pole distance',
      'Within this distance of the pole along x, the projection is orthographic.',
      1e-5,
      [0, 1],
    ),
  },
  mandelbulb3d: { name: 'Riemann2', types: [6, 6, 6, 0, 0, 0, 0, 0, 0, 0, 0] },
  defaultView: { values: { scale: 0.9, power: 3 }, eye: [-1.8, 1, 1.4], iterations: 12, bailout: 4 },
  hasUnboundedDegree: true,
  constants: (values) => ({ ...values, rotation: createEulerMatrix(values.rotation) }),
  step({ v }, { rotation, scale, power, radiusShift, phaseS, phaseT, shiftX, fold, poleDistance }, operations) {
    const { real, select, sin, vector } = operations;
    const radius = v.length();
    const onSphere = rotateVector(rotation, v).div(radius.max(MIN_DIVISOR)).mul(scale);
    const depth = real(1).sub(onSphere.x);
    const { y, z } = onSphere
      .div(select(depth.greaterThan(poleDistance), limitDivisor(operations, depth), real(1)))
      .clamp(-MAX_PLANE_COORDINATE, MAX_PLANE_COORDINATE);
    const log2 = radius
      .max(1e-30)
      .log2()
      .mul(y.mul(y).add(z.mul(z)).add(1).mul(power));
    const length = log2.clamp(-126, MAX_LOG2).exp2().add(radiusShift);
    const tileCoordinate = (u: Real, phase: Real): Real => sin(u.mul(Math.PI).add(phase)).abs().add(fold).abs();
    const [s, t] = [tileCoordinate(z, phaseS), tileCoordinate(y, phaseT)];
    const factor = real(2).div(s.mul(s).add(t.mul(t)).add(1));
    return {
      v: vector(real(1).sub(factor), factor.mul(t), factor.mul(s))
        .mul(length)
        .add(vector(shiftX, 0, 0)),
      logExcess: log2.sub(MAX_LOG2).clamp(0, MAX_LOG2_EXCESS).mul(Math.LN2),
    };
  },
});
