import { atan, float, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** The angle of the point (x, y). On the axes WGSL promises nothing of `atan2`, and some GPUs answer 0 for π. */
export function computePolarAngle(x: Node<'float'>, y: Node<'float'>): Node<'float'> {
  const onAxis = float(x.lessThan(0))
    .mul(Math.PI)
    .add(y.sign().mul(Math.PI / 2));
  return x.equal(0).or(y.equal(0)).select(onAxis, atan(y, x)).uniformFlow().toConst();
}

/** The equivalent angle in [−π, π], the only interval on which WGSL specifies the accuracy of `sin` and `cos`. */
function reduceAngle(radians: Node<'float'>): Node<'float'> {
  const turnCount = radians.mul(1 / (2 * Math.PI)).round();
  // For a very large angle, the rounding error of the subtraction exceeds π.
  return radians.sub(turnCount.mul(2 * Math.PI)).clamp(-Math.PI, Math.PI);
}

/** `sin` for any finite angle. */
export const computeSin = (radians: Node<'float'>): Node<'float'> => reduceAngle(radians).sin();

/** `cos` for any finite angle. */
export const computeCos = (radians: Node<'float'>): Node<'float'> => reduceAngle(radians).cos();

/** (cos, sin) for any finite angle. */
export function computeUnitVector(radians: Node<'float'>): Node<'vec2'> {
  const reduced = reduceAngle(radians).toConst();
  return vec2(reduced.cos(), reduced.sin()).toConst();
}

/** The largest binary exponent at which both 2ⁿ and 2⁻ⁿ are normal f32 values. */
const MAX_F32_EXPONENT = 126;

/**
 * `pow` for any finite arguments; WGSL's is indeterminate for `base` ≤ 0 and on overflow. A negative `base` counts as 0.
 * 0 to a positive `exponent` is 0, and 0⁰ is 1. The result saturates at 2¹²⁶. A vector is raised per component.
 */
export function computePower<T extends Node<'float'> | Node<'vec3'>>(base: T, exponent: Node<'float'> | number): T {
  const value = base.toConst() as Node<'float'>;
  const log2Base = value.max(2 ** -MAX_F32_EXPONENT).log2();
  const magnitude = log2Base.mul(exponent).clamp(-MAX_F32_EXPONENT, MAX_F32_EXPONENT).exp2();
  const nonZeroMask = value.sign().max(float(float(exponent as number).lessThanEqual(0)));
  return magnitude.mul(nonZeroMask) as T;
}
