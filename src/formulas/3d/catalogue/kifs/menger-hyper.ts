import { MIN_DIVISOR } from '../../divisor.ts';
import { defineBoolean } from '../../../../parameters/declare.ts';
import { defineFormula } from '../../formula.ts';
import type { Real, Vector } from '../../operations.ts';
import { defineFloatOption, defineScaleOption, defineVec3Option } from '../../parameters.ts';
import { defineCentreOption, sortComponents, computeScaleOffset, scaleWithTentFold } from './folds.ts';

/** A Menger sponge with two sphere inversions, which round its holes. */
export const mengerHyper = defineFormula({
  name: 'Menger hyper',
  kind: 'analytic',
  factors: { numeric: 0.2, analytic: 0.4 },
  fields: {
    scale: defineScaleOption(3),
    centre: defineCentreOption([1, 1, 0.5]),
    shift: defineVec3Option('Shift', 'The negated centre of the second inversion.', [-0.75, 0, 0]),
    outerRadius2: defineFloatOption(
      'Outer radius²',
      'The squared radius inside which the inversions apply.',
      0.318,
      [0, 1.5],
    ),
    innerRadius2: defineFloatOption(
      'Inner radius²',
      'The squared radius inside which the inversions are a uniform scale.',
      0.048,
      [0, 0.5],
    ),
    firstSize: defineFloatOption('First size', 'Scales both squared radii for the first inversion.', 0.9, [0, 2]),
    sortsAgain: defineBoolean({
      label: 'Mirror again',
      help: 'Mirrors once more after the inversions.',
      default: true,
    }),
  },
  mandelbulb3d: { name: 'MengerHyper', types: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2] },
  defaultView: { eye: [2, 1.5, 2.5], target: [0, -0.2, 0] },
  constants: (values) => ({ ...values, scaling: computeScaleOffset(values) }),
  step({ v, w }, { scaling, shift, outerRadius2, innerRadius2, firstSize, sortsAgain }, operations) {
    const { real, select } = operations;
    const invertSphere = (u: Vector, size: Real): Vector => {
      const [radius2, outer] = [u.dot(u), outerRadius2.mul(size)];
      return u.mul(
        select(radius2.greaterThan(outer), real(1), outer.div(radius2.max(innerRadius2.mul(size).max(MIN_DIVISOR)))),
      );
    };
    const inverted = invertSphere(sortComponents(operations, invertSphere(v.abs(), firstSize)).add(shift), real(1)).sub(
      shift,
    );
    return {
      v: scaleWithTentFold(operations, select(sortsAgain, sortComponents(operations, inverted), inverted), scaling),
      w: w.mul(scaling.scale),
    };
  },
});
