import type { Real, Vector } from '../operations.ts';

/** Interpolates direction and length separately, so that opposite vectors do not cancel. `t` is the weight of `b`. */
export function blendVectors(a: Vector, b: Vector, t: Real): Vector {
  const direction = b.sub(a).mul(t).add(a);
  const length = b.length().sub(a.length()).mul(t).add(a.length());
  return direction.mul(length.div(direction.length().max(1e-20)));
}
