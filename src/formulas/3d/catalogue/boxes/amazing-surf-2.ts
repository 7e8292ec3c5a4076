import { limitConstantDivisor } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import type { BoundConstants, Operations, Real } from '../../operations.ts';
import {
  defineMinRadiusOption,
  defineFloatOption,
  defineRotationOption,
  defineScaleOption,
  defineIntegerOption,
} from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';
import { computeSphereFoldScale, computeSphereFold } from './folds.ts';

type FoldFlags = { isMirrored: boolean; isShifted: boolean };

const SIGN_MASK = 0x8000_0000;
const EXPONENT_MASK = 0x7f80_0000;
const EXPONENT_BIT_COUNT = 8;
const BITS_OF_ONE = 0x3f80_0000;

/** A triangle wave whose period and amplitude halve with each octave towards zero. */
function foldInOctaves(
  { select, words }: Operations,
  u: Real,
  fold: Real,
  { isMirrored, isShifted }: BoundConstants<FoldFlags>,
): Real {
  const scaled = select(isMirrored, u.mul(fold).abs(), u.mul(fold));
  const isNear = scaled.greaterThan(-2).and(scaled.greaterThan(2).not());
  const t = select(isNear.and(isShifted), scaled.sub(scaled.sign().mul(1.5)), scaled);
  // The bits of an f32 give its octave, which takes four slow instructions through `log2` and `exp2`.
  const bits = words.fromSingle(select(isNear, t, t.clamp(-1, 1)));
  const size = words.toSingle(bits.bitAnd(words.constant(EXPONENT_MASK)));
  const triangle = size.mul(0.5).sub(t.abs().sub(size.mul(1.5)).abs());
  // The sign of t, negated where the biased exponent is odd.
  const signBit = bits.shiftLeft(words.constant(EXPONENT_BIT_COUNT)).bitXor(bits).bitAnd(words.constant(SIGN_MASK));
  return triangle.mul(words.toSingle(signBit.bitOr(words.constant(BITS_OF_ONE)))).div(fold);
}

/** Amazing Surf with a fold that repeats at every octave. */
export const amazingSurf2 = defineFormula({
  name: 'Amazing Surf 2',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(2),
    minRadius: defineMinRadiusOption(0),
    fold: defineFloatOption('Fold', 'The frequency of the fold: higher values give narrower folds.', 0.5, [0.1, 3]),
    rotation: defineRotationOption(),
    flags: defineIntegerOption(
      'Flags',
      'The sum of 1 and 2 to mirror x and y, and of 4 and 8 to shift their folds.',
      0,
      [0, 15],
    ),
  },
  mandelbulb3d: { name: 'Amazing Surf 2', types: [0, 7, 0, 6, 6, 6, 2] },
  defaultView: { eye: [3.3, 1.2, 8.3] },
  constants: ({ flags, ...values }) => ({
    sphereFold: computeSphereFold(values),
    fold: limitConstantDivisor(values.fold),
    rotation: createEulerMatrix(values.rotation),
    flagsX: { isMirrored: (flags & 1) > 0, isShifted: (flags & 4) > 0 },
    flagsY: { isMirrored: (flags & 2) > 0, isShifted: (flags & 8) > 0 },
  }),
  step({ v, w, c }, { sphereFold, fold, rotation, flagsX, flagsY }, operations) {
    const { vector } = operations;
    const [x, y] = [foldInOctaves(operations, v.x, fold, flagsX), foldInOctaves(operations, v.y, fold, flagsY)];
    const reversed = rotateVector(rotation, vector(v.z, y, x));
    const factor = computeSphereFoldScale(operations, sphereFold, reversed.dot(reversed));
    return { v: vector(reversed.z, reversed.y, reversed.x).mul(factor).add(c), w: w.mul(factor) };
  },
});
