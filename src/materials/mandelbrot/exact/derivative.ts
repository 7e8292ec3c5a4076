import { vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ComplexOperations } from '../../../formulas/2d/formula.ts';
import type { IterationStep } from '../../../formulas/2d/iteration-spec.ts';
import { normaliseFloatExp, multiplyComplex, type Complex, type FloatExp } from '../floatexp.ts';

/** A dual number: the mantissas of a value and its derivatives. The exponents follow from the map's degree. */
interface Dual {
  value: Complex;
  derivatives: Complex[];
}

/**
 * Returns the derivatives of map(z) in floatexp, by the chain rule. f32 cannot determine the sign of a value near a
 * fold, so `foldSigns` supplies it from the arbitrary-precision step: one bit per fold, the last fold in bit 0.
 */
export function propagateDerivative(
  { map, power, foldCount }: IterationStep,
  rotation: Complex,
  z: FloatExp,
  derivative: FloatExp,
  foldSigns: Node<'int'>,
): FloatExp {
  let foldBit = foldCount;
  const getNextSign = (): Node<'float'> => foldSigns.shiftRight(--foldBit).bitAnd(1).mul(-2).add(1).toFloat();
  const reflect = ({ value, derivatives }: Dual, signs: Node<'vec2'>): Dual => ({
    value: value.mul(signs).toVar(),
    derivatives: derivatives.map((part) => part.mul(signs).toVar()),
  });
  const multiply = (a: Dual, b: Dual): Dual => ({
    value: multiplyComplex(a.value, b.value),
    derivatives: a.derivatives.map((part, index) =>
      multiplyComplex(part, b.value).add(multiplyComplex(a.value, b.derivatives[index]!)).toVar(),
    ),
  });
  const operations: ComplexOperations<Dual> = {
    multiply,
    square: (a) => multiply(a, a),
    conjugate: (a) => reflect(a, vec2(1, -1)),
    negate: (a) => reflect(a, vec2(-1)),
    rotate: ({ value, derivatives }) => ({
      value: multiplyComplex(value, rotation),
      derivatives: derivatives.map((part) => multiplyComplex(part, rotation)),
    }),
    absRe: (a) => reflect(a, vec2(getNextSign(), 1)),
    absIm: (a) => reflect(a, vec2(1, getNextSign())),
  };
  const { derivatives } = map(operations, { value: z.parts[0]!, derivatives: derivative.parts });
  return normaliseFloatExp({ parts: derivatives, exponent: z.exponent.mul(power - 1).add(derivative.exponent) });
}
