import { defineFormula } from '../../formula.ts';
import { defineFloatOption, defineVec3Option } from '../../parameters.ts';
import { rotateVector4 } from '../../rotation.ts';
import { computeKifs4Constants, defineKifs4Fields, foldSimplex4, scaleAboutCentre } from './folds.ts';

/** The Sierpiński folds in four dimensions, with a rotation about a movable point. */
export const sierpinski4D = defineFormula({
  name: 'Sierpiński 4D',
  kind: 'analytic4d',
  factors: { numeric: 0.2, analytic: 1.1 },
  fields: {
    ...defineKifs4Fields([1, 1, 1], 1),
    rotationOffset: defineVec3Option(
      'Rotation offset',
      'The negated centre of the rotation, in the order y, x, z.',
      [0.5, 0.5, 0.5],
    ),
    rotationOffsetW: defineFloatOption('Rotation offset W', 'The w component of the rotation offset.', 0.5, [-2, 2]),
  },
  mandelbulb3d: { name: 'Sierpinski4ex', types: [0, 0, 0, 0, 0, 12, 12, 12, 12, 12, 12, 0, 0, 0, 0] },
  defaultView: { eye: [1.7, 1.2, 2.1] },
  constants: ({ rotationOffset: [y, x, z], rotationOffsetW, ...values }) => ({
    ...computeKifs4Constants(values),
    rotationOffset: [x, y, z] as const,
    rotationOffsetW,
  }),
  step(orbit, { scaling, offsetW, rotation, rotationOffset, rotationOffsetW }, operations) {
    const { v, w } = foldSimplex4(operations, orbit.v, orbit.w);
    const rotated = rotateVector4(rotation, v.add(rotationOffset), w.add(rotationOffsetW));
    return {
      v: scaleAboutCentre(rotated.v.sub(rotationOffset), scaling),
      w: rotated.w.sub(rotationOffsetW).mul(scaling.scale).sub(offsetW),
      derivative: orbit.derivative.mul(scaling.scale),
    };
  },
});
