import { int, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { ZERO_EXPONENT } from '../../bignum/floatexp.ts';
import { floatToBits, bitsToFloat } from '../tsl/bits.ts';
import { maxInt, minInt } from '../tsl/integer-math.ts';

export type Complex = Node<'vec2'>;

/** Complex f32 mantissas with a shared integer exponent, for values beyond the range of f32. */
export interface FloatExp {
  parts: Complex[];
  exponent: Node<'int'>;
}

export const multiplyComplex = (a: Complex, b: Complex): Complex =>
  vec2(a.x.mul(b.x).sub(a.y.mul(b.y)), a.x.mul(b.y).add(a.y.mul(b.x))).toVar();

/** a·b + c, ordered so that it compiles to four fused multiply-adds. */
export const multiplyAddComplex = (a: Complex, b: Complex, c: Complex): Complex =>
  vec2(a.x.mul(b.x).add(c.x.sub(a.y.mul(b.y))), a.x.mul(b.y).add(a.y.mul(b.x).add(c.y))).toVar();

/** |z|² for an escape test. Each part is capped at 2³⁰, since WGSL leaves the result of an overflow indeterminate. */
export function computeCappedNorm(z: Complex): Node<'float'> {
  const capped = z
    .abs()
    .min(2 ** 30)
    .toVar();
  return capped.dot(capped);
}

/** 2^exponent without the rounding error of `exp2`. Returns 0 below the f32 range, and 2¹²⁷ above it. */
export const exp2Exact = (exponent: Node<'int'>): Node<'float'> =>
  bitsToFloat(
    maxInt(minInt(exponent, int(127)), int(-127))
      .add(127)
      .toUint()
      .shiftLeft(23),
  ).toVar();

/** Rescales the mantissas so that the largest component's magnitude is in [1, 2). */
export function normaliseFloatExp({ parts, exponent }: FloatExp): FloatExp {
  if (parts.length === 0) return { parts, exponent };
  const largest = parts.map((part) => part.x.abs().max(part.y.abs())).reduce((a, b) => a.max(b));
  const biased = floatToBits(largest).shiftRight(23).toInt().toVar();
  const scale = bitsToFloat(int(254).sub(biased).toUint().shiftLeft(23)).toVar();
  const isZero = biased.equal(0).or(exponent.lessThan(ZERO_EXPONENT / 2));
  return {
    parts: parts.map((part) => part.mul(scale).toVar()),
    exponent: isZero.select(int(ZERO_EXPONENT), exponent.add(biased).sub(127)).toVar(),
  };
}

/** Returns the mantissas in units of 2^exponent. */
export function rescaleToExponent({ parts, exponent: sourceExponent }: FloatExp, exponent: Node<'int'>): Complex[] {
  const scale = exp2Exact(sourceExponent.sub(exponent));
  return parts.map((part) => part.mul(scale).toVar());
}

/** Rounds to f32. A tiny value is scaled up to about 2⁻⁴², which preserves its direction. */
export const toComplex = ({ parts, exponent }: FloatExp): Complex =>
  parts[0]!.mul(exp2Exact(maxInt(exponent, int(-42)))).toVar();

export function addFloatExp(a: FloatExp, b: FloatExp): FloatExp {
  const exponent = maxInt(a.exponent, b.exponent).toVar();
  const aligned = rescaleToExponent(b, exponent);
  return normaliseFloatExp({
    parts: rescaleToExponent(a, exponent).map((part, index) => part.add(aligned[index]!).toVar()),
    exponent,
  });
}

export const declareFloatExp = ({ parts, exponent }: FloatExp): FloatExp => ({
  parts: parts.map((part) => vec2(part).toVar()),
  exponent: int(exponent).toVar(),
});

export function assignFloatExp(variable: FloatExp, value: FloatExp): void {
  variable.parts.forEach((part, index) => part.assign(value.parts[index]!));
  variable.exponent.assign(value.exponent);
}
