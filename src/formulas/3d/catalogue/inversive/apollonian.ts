import { MIN_DIVISOR } from '../../divisor.ts';
import { defineDifsFormula } from '../../formula.ts';
import { defineFloatOption } from '../../parameters.ts';
import { foldTetrahedron } from '../kifs/folds.ts';

// Four equal spheres touch each other and the unit sphere. Each dual sphere passes through the six points at which four
// of those five touch, so inverting in it maps the packing to itself.
const SPHERE_RADIUS = Math.sqrt(6) - 2;
const SPHERE_COORDINATE = -(1 - SPHERE_RADIUS) / Math.sqrt(3);
const OUTER_DUAL = { coordinate: Math.sqrt(3), radius2: 8 };
const INNER_DUAL_RADIUS2 = 1 - 2 * SPHERE_RADIUS;

/** Soddy's packing of the unit ball, the Apollonian gasket in three dimensions. */
export const apollonian = defineDifsFormula({
  name: 'Apollonian gasket',
  kind: 'difs',
  fields: {
    size: defineFloatOption('Size', 'The radius of the spheres. At 1 they touch.', 1, [0.5, 1.2]),
    inversion: defineFloatOption(
      'Inversion',
      'Scales the inverting spheres. At 1 the packing is exact.',
      1,
      [0.9, 1.1],
    ),
  },
  defaultView: { eye: [1.25, 0.85, 1.5], iterations: 6 },
  step({ v, scale, count }, { size, inversion }, operations) {
    const { real, vector, select } = operations;
    const folded = foldTetrahedron(operations, v);
    const outerCentre = vector(1, 1, 1).mul(OUTER_DUAL.coordinate);
    const isInInnerDual = folded.dot(folded).lessThan(INNER_DUAL_RADIUS2);
    const centre = select(isInInnerDual, vector(0, 0, 0), outerCentre);
    const radius2 = select(isInInnerDual, real(INNER_DUAL_RADIUS2), real(OUTER_DUAL.radius2)).mul(inversion);
    const relative = folded.sub(centre);
    const factor = radius2.div(relative.dot(relative).max(MIN_DIVISOR)).max(1);

    const cornerDistance = foldTetrahedron(operations, v.negate())
      .add(SPHERE_COORDINATE)
      .length()
      .sub(size.mul(SPHERE_RADIUS));
    // The inner inversion maps the outside of the unit sphere to a sphere at the centre.
    const distance = cornerDistance.min(v.length().sub(size.mul(INNER_DUAL_RADIUS2)));
    return {
      v: relative.mul(factor).add(centre),
      scale: scale.mul(factor),
      // An inversion's centre maps to infinity, where distance / scale would tend to 0 and draw a false surface.
      distance: distance.mul(v.length().mul(0.5).max(1)).mul(factor),
      trap: count.mul(0.5),
    };
  },
});
