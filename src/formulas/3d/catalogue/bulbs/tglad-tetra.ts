import { MIN_DIVISOR } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import type { Real } from '../../operations.ts';
import { defineIntegerOption } from '../../parameters.ts';

const SQRT_8 = Math.sqrt(8);

/** An orbit that reaches this has escaped, and is clamped to it to avoid overflow. */
const ESCAPED_RADIUS = 1e10;

/** The south pole projects to infinity. `mapSphere` takes the seventh power of this, which still fits f32. */
const MAX_COORDINATE = 1e5;

const limitCoordinate = (coordinate: Real): Real => coordinate.clamp(-MAX_COORDINATE, MAX_COORDINATE);

const toRepeatCount = (option: number): number => option & 7 || 1;

/** A rational map of the Riemann sphere with the symmetry of a tetrahedron. */
function mapSphere(a: Real, b: Real): { a: Real; b: Real } {
  const p = a.mul(a.mul(a).sub(b.mul(b).mul(3)));
  const q = b.mul(b.mul(b).sub(a.mul(a).mul(3)));
  const shifted = p.add(1 / SQRT_8);
  const re = shifted.mul(p.negate().add(SQRT_8)).sub(q.mul(q));
  const im = q.mul(SQRT_8 + 1 / SQRT_8);
  const divisor = q.mul(q).add(shifted.mul(shifted)).max(MIN_DIVISOR).mul(-SQRT_8);
  return { a: re.mul(a).sub(im.mul(b)).div(divisor), b: re.mul(b).add(im.mul(a)).div(divisor) };
}

/** Tom Lowe's tetrahedral bulb: the length is squared while the direction is mapped on the sphere. */
export const tgladTetra = defineFormula({
  name: 'Tglad tetrahedron',
  kind: 'numeric',
  fields: {
    outer: defineIntegerOption(
      'Outer repeats',
      'Repeats of the whole map per iteration, modulo 8; 0 counts as 1.',
      0,
      [0, 7],
    ),
    inner: defineIntegerOption(
      'Inner repeats',
      'Repeats of the sphere’s map per outer repeat, modulo 8; 0 counts as 1.',
      0,
      [0, 7],
    ),
  },
  mandelbulb3d: { name: 'TgladTetra', types: [2, 2] },
  defaultView: { eye: [2.2, 1.6, 2.5], iterations: 14, bailout: 8 },
  constants: ({ outer, inner }) => ({ outer: toRepeatCount(outer), inner: toRepeatCount(inner) }),
  step(orbit, { outer, inner }, { real, vector, select, variable, repeat }) {
    const v = variable(orbit.v);
    const maxRadius2 = variable(real(0));
    repeat(outer, () => {
      const start = v.get();
      const axisDistance2 = start.x.mul(start.x).add(start.y.mul(start.y));
      const sum = start.length().add(start.z.abs()).max(1e-20);
      // |v| + z, in a form that does not cancel where z is negative.
      const projectionDivisor = select(start.z.lessThan(0), axisDistance2.div(sum), sum).max(1e-20);
      const isSouthPole = axisDistance2.lessThan(1e-20).and(start.z.lessThan(0));
      const a = variable(select(isSouthPole, real(MAX_COORDINATE), limitCoordinate(start.x.div(projectionDivisor))));
      const [b, radius] = [variable(limitCoordinate(start.y.div(projectionDivisor))), variable(start.length())];
      maxRadius2.set(maxRadius2.get().max(start.dot(start)));
      repeat(inner, () => {
        const next = mapSphere(a.get(), b.get());
        a.set(limitCoordinate(next.a));
        b.set(limitCoordinate(next.b));
        radius.set(radius.get().mul(radius.get()).min(ESCAPED_RADIUS));
      });
      const [x, y] = [a.get(), b.get()];
      const modulus2 = x.mul(x).add(y.mul(y));
      v.set(vector(x.mul(2), y.mul(2), real(1).sub(modulus2)).mul(radius.get().div(modulus2.add(1))));
    });
    return {
      v: select(
        maxRadius2.get().lessThan(ESCAPED_RADIUS),
        v.get().add(orbit.c),
        vector(ESCAPED_RADIUS, ESCAPED_RADIUS, ESCAPED_RADIUS),
      ),
    };
  },
});
