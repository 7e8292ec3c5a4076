import { defineInteger } from '../../../../parameters/declare.ts';
import { limitDivisor } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import type { Operations, Real, Vector } from '../../operations.ts';
import {
  defineFloatOption,
  defineFoldOption,
  defineMinRadiusOption,
  defineScaleOption,
  scaleVaryOption,
} from '../../parameters.ts';
import { advanceVaryingScale, applyBoxFold, computeSphereFold, computeSphereFoldScale } from './folds.ts';

/** Replaces |v|² in the sphere fold. `a` and `b` are the two shape parameters. */
type RadiusFunction = (v: Vector, a: Real, b: Real, operations: Operations) => Real;

const square = (u: Real): Real => u.mul(u);
/** Squared distances from the x axis, in the Euclidean norm and in the maximum norm. */
const computeCircle2 = ({ y, z }: Vector): Real => square(y).add(square(z));
const computeSquare2 = ({ y, z }: Vector): Real => square(y).max(square(z));
const sumFourthPowers = (v: Vector): Real => v.mul(v).dot(v.mul(v));

/** Divides the cross-section by a profile along x, either inside or outside that profile. */
const createTapered =
  (base: 'circle' | 'square', side: 'inside' | 'outside'): RadiusFunction =>
  (v, a, b, operations) => {
    const section = b.mul(base === 'circle' ? computeCircle2(v) : computeSquare2(v));
    const profile = a.sub(base === 'circle' ? v.x.abs() : square(v.x));
    const isOutside = section.greaterThan(profile);
    const isDivided = profile
      .lessThan(0)
      .not()
      .and(side === 'outside' ? isOutside : isOutside.not());
    return operations.select(isDivided, section.div(limitDivisor(operations, profile)), section);
  };

/** In the order of the `shape` parameter, which starts at 1. */
const radiusFunctions: Record<string, RadiusFunction> = {
  torus: (v, a, b) => square(computeCircle2(v).sqrt().sub(a)).add(square(v.x)).mul(b),
  'cylinder A': (v, a, b) =>
    computeCircle2(v)
      .mul(b)
      .max(square(a.sub(v.x.abs()).max(0))),
  'cylinder B': (v, a, b) =>
    computeCircle2(v)
      .mul(b)
      .min(square(a.sub(v.x.abs()).max(0))),
  'cone A': createTapered('circle', 'inside'),
  'cone B': createTapered('circle', 'outside'),
  'pyramid A': createTapered('square', 'inside'),
  'pyramid B': createTapered('square', 'outside'),
  lemniscate: (v, a, b) => square(v.x).mul(square(v.x).sub(a)).add(computeCircle2(v)).mul(b),
  'rounded cube A': (v, a, b) => sumFourthPowers(v).add(v.dot(v).mul(b)).add(a),
  'rounded cube B': (v, a, b) => sumFourthPowers(v).mul(b).sub(a),
  'rounded octahedron'(v, a, b, { vector }) {
    const product = v.x.mul(v.y).mul(v.z);
    const pairs = v.mul(vector(v.y, v.z, v.x));
    return product
      .add(3)
      .mul(product)
      .add(pairs.dot(pairs).add(v.dot(v).mul(a)).mul(a))
      .add(b)
      .div(10);
  },
  'single cone': (v, a, b) => square(computeCircle2(v).sqrt().mul(b).sub(v.x.mul(a)).max(0)),
  paraboloid: (v, a, b) => v.x.negate().min(1).mul(a).add(computeCircle2(v)).mul(b),
  bicylinder: (v, a, b) => square(v.x).mul(a).add(computeSquare2(v)).mul(b),
  capsule: (v, a, b) =>
    computeCircle2(v)
      .mul(b)
      .add(square(a.sub(v.x.abs()).min(0))),
  'four spheres': (v, a, b, { vector }) =>
    [vector(1, 1, 0), vector(1, 0, 1), vector(0, 1, 1), vector(-1, -1, -1)]
      .map((centre) => v.sub(centre.mul(a)))
      .map((offset) => offset.dot(offset))
      .reduce((maximum, distance2) => maximum.max(distance2))
      .mul(b),
  'two spheres': (v, a, b, operations) =>
    square(
      square(v.x)
        .add(v.dot(v))
        .div(limitDivisor(operations, v.x.mul(4)))
        .abs()
        .min(1e12),
    )
      .mul(b)
      .add(a),
};

const shapeNames = Object.keys(radiusFunctions);

/** A box whose sphere fold uses another solid in place of the sphere. */
export const shapedBox = defineFormula({
  name: 'Shaped box',
  kind: 'box',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(2),
    minRadius: defineMinRadiusOption(0.5),
    fold: defineFoldOption(1),
    vary: scaleVaryOption,
    shape: defineInteger({
      label: 'Shape',
      help: `The solid of the sphere fold: ${shapeNames.map((name, index) => `${index + 1} ${name}`).join(', ')}.`,
      default: 1,
      min: 1,
      max: shapeNames.length,
    }),
    shapeA: defineFloatOption(
      'Shape A',
      'Mostly the length of the solid. For the torus, its major radius.',
      1.5,
      [-2, 3],
    ),
    shapeB: defineFloatOption('Shape B', 'Mostly the reciprocal of the solid’s squared width.', 0.666, [-2, 3]),
  },
  mandelbulb3d: { name: 'ABoxVSShapes', types: [0, 7, 0, 0, 2, 0, 0] },
  defaultView: { eye: [11, 8, 13] },
  constants: (values) => ({ ...values, sphereFold: computeSphereFold(values) }),
  step(orbit, { sphereFold, fold, vary, shape, shapeA, shapeB }, operations) {
    const { real, variable, when } = operations;
    // A variable, so that no two branches share an expression.
    const folded = variable(applyBoxFold(orbit.v, fold));
    const radius2 = variable(real(0));
    for (const [index, name] of shapeNames.entries())
      when(shape.equal(index + 1), () => {
        radius2.set(radiusFunctions[name]!(folded.get(), shapeA, shapeB, operations));
      });
    const varyingScale = advanceVaryingScale(orbit, vary);
    const factor = computeSphereFoldScale(operations, sphereFold, radius2.get(), varyingScale);
    return { v: folded.get().mul(factor).add(orbit.c), w: orbit.w.mul(factor), varyingScale };
  },
});
