import { limitConstantDivisor, MIN_DIVISOR } from '../../divisor.ts';
import { defineDifsFormula } from '../../formula.ts';
import type { Operations, Real, Vector } from '../../operations.ts';
import { defineFloatOption, defineVec3Option } from '../../parameters.ts';

/** A longer distance would overshoot, because the inversions' scale is not constant along it. */
const MAX_LOCAL_DISTANCE = 0.3;

const getInverseSquare = (v: Vector, { real }: Operations): Real => real(1).div(v.dot(v).max(MIN_DIVISOR));

/**
 * Jos Leys's algorithm for a Kleinian group of the Maskit slice, whose generators are a translation along x and the
 * Möbius map z ↦ μ + 1/z. The solid is the images of the half-spaces below y = 0 and above y = `traceReal`.
 */
export const kleinian = defineDifsFormula({
  name: 'Kleinian',
  kind: 'difs',
  fields: {
    traceReal: defineFloatOption('Trace', 'The real part of the Möbius generator’s trace.', 1.9586, [1.8, 2]),
    traceImaginary: defineFloatOption('Twist', 'The imaginary part of the trace.', 0.0113, [-0.2, 0.2]),
    periodX: defineFloatOption('Period X', 'The translation along x.', 2, [1, 3]),
    periodZ: defineFloatOption('Period Z', 'The translation along z.', 2, [1, 3]),
    inversionRadius: defineFloatOption(
      'Inversion radius',
      'Above 0, turns the infinite slab into a bounded shape.',
      1,
      [0, 2],
    ),
    inversionCentre: defineVec3Option('Inversion centre', 'The point of the slab that goes to infinity.', [0, 0.96, 1]),
  },
  defaultView: { eye: [1.8, 0.4, 1.2], iterations: 40 },
  constants: ({ traceReal: a, traceImaginary: b, periodX, periodZ, inversionRadius, inversionCentre }) => ({
    a,
    b,
    shear: b / limitConstantDivisor(a),
    period: [limitConstantDivisor(periodX), 0, limitConstantDivisor(periodZ)] as const,
    // Leys's fit of the curve that separates the two halves of the limit set.
    separation: {
      height: (Math.sign(b) * (2 * a - 1.95)) / 4,
      steepness: Math.max(0, 7.2 - 15 * (1.95 - a)) * Math.LOG2E,
    },
    inversion: { isOn: inversionRadius > 0, radius2: inversionRadius ** 2, centre: inversionCentre },
  }),
  step(state, { a, b, shear, period, separation, inversion }, operations) {
    const { real, vector, select } = operations;
    const isInverted = inversion.isOn.and(state.count.equal(0));
    const inversionFactor = select(isInverted, inversion.radius2.mul(getInverseSquare(state.v, operations)), real(1));
    const point = select(isInverted, state.v.mul(inversionFactor).add(inversion.centre), state.v);

    const cell = vector(point.y.mul(shear).add(point.x).div(period.x), 0, point.z.div(period.z)).round();
    const wrapped = point.sub(cell.mul(period));
    const curveX = wrapped.x.add(b.mul(0.5));
    const curveY = real(1)
      .sub(curveX.abs().mul(separation.steepness).negate().exp2())
      .mul(curveX.sign())
      .mul(separation.height)
      .add(a.mul(0.5));
    const lower = select(wrapped.y.lessThan(curveY), wrapped, vector(b.negate(), a, 0).sub(wrapped));

    const factor = getInverseSquare(lower, operations);
    const { x, y, z } = lower.mul(factor);
    // A periodic orbit meets the same sphere repeatedly. The first meeting must be the nearest, since it sets the colour.
    const tieBreaker = state.count.min(64).mul(1e-3).add(1);
    return {
      v: vector(x.sub(b), a.sub(y), z.negate()),
      scale: state.scale.mul(inversionFactor).mul(factor),
      distance: point.y.min(a.sub(point.y)).min(MAX_LOCAL_DISTANCE).mul(factor).mul(tieBreaker),
      trap: state.count.mul(0.1),
    };
  },
});
