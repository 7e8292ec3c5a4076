import { limitConstantDivisor, limitDivisor } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import type { Operations, Real } from '../../operations.ts';
import {
  defineFoldOption,
  defineMinRadiusOption,
  defineFloatOption,
  defineScaleOption,
  scaleVaryOption,
  defineIntegerOption,
} from '../../parameters.ts';
import { computeSphereFold, advanceVaryingScale } from './folds.ts';

/** weight·base^exponent, with the power saturated to avoid f32 overflow. */
const computeWeightedPower = ({ pow }: Operations, base: Real, exponent: Real, weight: Real): Real =>
  pow(base, exponent).min(1e18).mul(weight);

/** The Amazing Box with the corners of both folds rounded off. */
export const smoothBox = defineFormula({
  name: 'Smooth box',
  kind: 'box',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(2),
    minRadius: defineMinRadiusOption(0.5),
    fold: defineFoldOption(1),
    vary: scaleVaryOption,
    boxSharpness: defineIntegerOption(
      'Box sharpness',
      'The exponent of the box fold: higher values give a sharper corner.',
      6,
      [1, 12],
    ),
    boxWeight: defineFloatOption(
      'Box weight',
      'The weight of the box fold: higher values start it nearer the origin.',
      1,
      [0, 2],
    ),
    ballSharpness: defineIntegerOption(
      'Sphere sharpness',
      'The exponent of the sphere fold: higher values give a sharper corner.',
      4,
      [1, 12],
    ),
    ballWeight: defineFloatOption(
      'Sphere weight',
      'The weight of the sphere fold: higher values saturate it sooner.',
      0.3,
      [0, 2],
    ),
  },
  mandelbulb3d: { name: 'ABoxSmoothFold', types: [0, 7, 0, 0, 2, 0, 2, 0] },
  defaultView: { values: { scale: -1.8 }, eye: [4, 3, 5], target: [0, -0.4, 0] },
  constants(values) {
    const { minRadius2 } = computeSphereFold(values);
    return {
      ...values,
      hasSphereFold: minRadius2 < 0.99,
      middle: (1 + minRadius2) / 2,
      halfRange: limitConstantDivisor((1 - minRadius2) / 2),
    };
  },
  step(orbit, box, operations) {
    const { real, vector, select } = operations;
    const { v, w, c } = orbit;
    const foldSmoothly = (u: Real): Real => {
      const p = computeWeightedPower(operations, u.abs(), box.boxSharpness, box.boxWeight);
      return box.fold
        .mul(2)
        .sub(u.abs())
        .mul(p)
        .add(u.abs())
        .div(limitDivisor(operations, p.add(1)))
        .mul(u.sign());
    };
    const folded = vector(foldSmoothly(v.x), foldSmoothly(v.y), foldSmoothly(v.z));
    const excess = folded.dot(folded).sub(box.middle);
    const a = excess.abs().div(box.halfRange);
    const q = computeWeightedPower(operations, a, box.ballSharpness.mul(0.5), box.ballWeight);
    const clamped = q
      .add(a)
      .div(limitDivisor(operations, q.add(1)))
      .mul(box.halfRange)
      .mul(excess.sign())
      .add(box.middle);
    const varyingScale = advanceVaryingScale(orbit, box.vary);
    const factor = varyingScale.div(select(box.hasSphereFold, limitDivisor(operations, clamped), real(1)));
    return { v: folded.mul(factor).add(c), w: w.mul(factor), varyingScale };
  },
});
