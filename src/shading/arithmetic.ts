// Functions that WGSL has built in, for any number system.
import type { Bool, Operand, Operations, Real, Value, Vector } from '../formulas/3d/operations.ts';

/** Evaluates `value` once, here. On the GPU an expression is otherwise emitted where it is used. */
export const evaluate = <V extends Value>({ variable }: Operations, value: V): V => variable(value).get();

export const toReal = ({ select, real }: Operations, flag: Bool): Real => select(flag, real(1), real(0));

export const mixReals = (from: Real, to: Operand, weight: Operand): Real => from.negate().add(to).mul(weight).add(from);
export const mixVectors = (from: Vector, to: Vector, weight: Operand): Vector => to.sub(from).mul(weight).add(from);

export const square = (value: Real): Real => value.mul(value);
export const complement = (value: Real): Real => value.negate().add(1);
export const computeFraction = (value: Real): Real => value.sub(value.floor());
export const computeExp = (value: Real): Real => value.mul(Math.LOG2E).exp2();
export const normalise = (value: Vector): Vector => value.div(value.length());

/** `pow` of each component. */
export const raiseVector = ({ vector, pow }: Operations, { x, y, z }: Vector, exponent: Real): Vector =>
  vector(pow(x, exponent), pow(y, exponent), pow(z, exponent));

export function smoothstep(value: Real, low: number, high: number): Real {
  const fraction = value
    .sub(low)
    .div(high - low)
    .clamp(0, 1);
  return square(fraction).mul(fraction.mul(-2).add(3));
}
