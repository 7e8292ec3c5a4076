import { defineFormula } from '../../formula.ts';
import type { Operand, Operations, Vector } from '../../operations.ts';
import { defineVec3Option } from '../../parameters.ts';
import { MIN_AXIS_DISTANCE2, multiplyComplex } from '../bulbs/power.ts';

/** The image of the pole: beyond any bailout, and still finite when squared in f32. */
const POLE_IMAGE = 1e18;

/**
 * Multiplies the lengths, and adds the longitudes and the latitudes. If `p` or `q` is on the z axis, x and y follow
 * Mandelbulb3D's convention and are multiplied by `axisFactor`.
 */
function multiplyTriplex({ select, vector }: Operations, p: Vector, q: Vector, axisFactor: Operand = 1): Vector {
  const [pRadius, qRadius] = [vector(p.x, p.y, 0).length(), vector(q.x, q.y, 0).length()];
  const [radiusProduct, zProduct] = [pRadius.mul(qRadius), p.z.mul(q.z)];
  const planar = vector(...multiplyComplex([p.x, p.y], [q.x, q.y]), 0);
  const { x, y } = select(
    radiusProduct.lessThan(MIN_AXIS_DISTANCE2),
    vector(-1, 1, 0).mul(zProduct.mul(axisFactor)),
    planar.sub(planar.div(radiusProduct.max(MIN_AXIS_DISTANCE2)).mul(zProduct)),
  );
  return vector(x, y, pRadius.mul(q.z).add(qRadius.mul(p.z)));
}

/** (v·A + B) / (v·C + D) in triplex arithmetic. As in Mandelbulb3D, it counts as an iteration. */
export const moebius = defineFormula({
  name: 'Möbius',
  kind: 'numeric',
  fields: {
    a: defineVec3Option('A', 'The factor of the point in the numerator.', [1, 0, 0]),
    b: defineVec3Option('B', 'The constant term of the numerator.', [0, 0, 0]),
    c: defineVec3Option('C', 'The factor of the point in the denominator.', [0, 0, 0]),
    d: defineVec3Option('D', 'The constant term of the denominator.', [1, 0, 0]),
  },
  mandelbulb3d: { name: '_MobiusTpx', types: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
  step({ v }, { a, b, c, d }, operations) {
    const { select, vector } = operations;
    const numerator = multiplyTriplex(operations, v, a).add(b);
    const denominator = multiplyTriplex(operations, v, c).add(d);
    const norm = denominator.dot(denominator);
    const reciprocal = denominator.mul(vector(1, -1, -1)).div(norm.max(MIN_AXIS_DISTANCE2));
    const quotient = multiplyTriplex(operations, numerator, reciprocal, norm);
    return { v: select(norm.lessThan(MIN_AXIS_DISTANCE2), vector(POLE_IMAGE, POLE_IMAGE, POLE_IMAGE), quotient) };
  },
});
