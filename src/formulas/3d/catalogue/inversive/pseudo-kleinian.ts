import { MIN_DIVISOR } from '../../divisor.ts';
import { defineDifsFormula } from '../../formula.ts';
import { defineFloatOption, defineVec3Option } from '../../parameters.ts';

/** Farther than any surface, so that the loop's minimum ignores it. */
const NO_SURFACE = 1e20;

/** Theli-at's and Knighty's imitation of a Kleinian limit set: a Julia Mandelbox of scale 1, with a plane at its end. */
export const pseudoKleinian = defineDifsFormula({
  name: 'Pseudo-Kleinian',
  kind: 'difs',
  fields: {
    fold: defineVec3Option(
      'Fold',
      'The coordinates at which the box fold reflects.',
      [0.92436, 0.92436, 0.90756],
      [0.5, 1.5],
    ),
    size: defineFloatOption('Size', 'The squared radius of the sphere inversion.', 1, [0.5, 2]),
    offset: defineVec3Option('Offset', 'Added at each iteration.', [0, 0, 0], [-1, 1]),
    discRadius: defineFloatOption(
      'Disc radius',
      'The radius of the disc that the iterations repeat.',
      0.92784,
      [0.5, 2],
    ),
    thickness: defineFloatOption('Thickness', 'Half the thickness of the disc.', 0.003, [0, 0.1]),
  },
  defaultView: { eye: [0.6, 0.45, 0.25], target: [-1, 0.3, -0.6], iterations: 8 },
  step(state, { fold, size, offset, discRadius, thickness }, { real, vector, select }) {
    const folded = state.v.clamp(fold.negate(), fold).mul(2).sub(state.v);
    const radius2 = folded.dot(folded).max(MIN_DIVISOR);
    const factor = size.div(radius2).max(1);
    const v = folded.mul(factor).add(offset);
    const axisDistance = vector(v.x, 0, v.z).length();
    const planeDistance = axisDistance.mul(v.y).abs().sub(thickness).div(v.length().max(MIN_DIVISOR));
    const isLast = state.count.add(1).lessThan(state.maxCount).not();
    return {
      v,
      scale: state.scale.mul(factor),
      distance: select(isLast, axisDistance.sub(discRadius).max(planeDistance), real(NO_SURFACE)),
      trap: select(state.count.equal(0), radius2, radius2.min(state.trap)),
    };
  },
});
