// Geometry and weights that the light and BSDF samplers share.
import { float, select, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** A `select` that evaluates both values, with no branch. */
export const selectValue = <N extends Node<'float'> | Node<'vec3'> | Node<'vec4'> | Node<'uint'>>(
  condition: Node<'bool'>,
  ifTrue: N,
  ifFalse: N,
): N =>
  select(condition, ifTrue as Node<'float'>, ifFalse as Node<'float'>)
    .uniformFlow()
    .toConst() as unknown as N;

export const getMaxComponent = ({ x, y, z }: Node<'vec3'>): Node<'float'> => x.max(y).max(z);

export const computeMean = (colour: Node<'vec3'>): Node<'float'> => colour.dot(vec3(1 / 3));

/** An orthonormal basis whose z is a given unit vector. */
export interface Basis {
  toLocal(direction: Node<'vec3'>): Node<'vec3'>;
  toWorld(direction: Node<'vec3'>): Node<'vec3'>;
}

/** The branchless construction of Duff et al. 2017. */
export function createBasis(axis: Node<'vec3'>): Basis {
  const { x, y, z } = axis;
  const sign = selectValue<Node<'float'>>(z.greaterThanEqual(0), float(1), float(-1));
  const a = sign.add(z).reciprocal().negate().toConst();
  const b = x.mul(y).mul(a).toConst();
  const tangent = vec3(sign.mul(x).mul(x).mul(a).add(1), sign.mul(b), sign.mul(x).negate()).toConst();
  const bitangent = vec3(b, y.mul(y).mul(a).add(sign), y.negate()).toConst();
  return {
    toLocal: (direction) => vec3(direction.dot(tangent), direction.dot(bitangent), direction.dot(axis)).toConst(),
    toWorld: (local) => tangent.mul(local.x).add(bitangent.mul(local.y)).add(axis.mul(local.z)).toConst(),
  };
}

/** The point at `fraction` of a turn on the unit circle. The angle stays in [−π, π], as WGSL requires. */
export function sampleCircle(fraction: Node<'float'>): Node<'vec2'> {
  const angle = fraction
    .sub(0.5)
    .mul(2 * Math.PI)
    .toConst();
  return vec2(angle.cos(), angle.sin());
}

/** A uniform direction in the spherical cap about z whose `height` is 1 − cos(half angle). */
export function sampleCap(random: Node<'vec2'>, height: Node<'float'>): Node<'vec3'> {
  const depth = random.x.mul(height).toConst();
  return vec3(sampleCircle(random.y).mul(depth.mul(float(2).sub(depth)).max(0).sqrt()), depth.oneMinus()).toConst();
}

/** The strategies that estimate direct light. Each alone converges to the same image as their combination. */
export type SamplingStrategy = 'mis' | 'light' | 'bsdf';

/** The power heuristic's weight of a direction that `sampledBy` generated. */
export function computeMisWeight(
  strategy: SamplingStrategy,
  sampledBy: 'light' | 'bsdf',
  pdfs: Record<'light' | 'bsdf', Node<'float'>>,
): Node<'float'> {
  if (strategy !== 'mis') return float(strategy === sampledBy ? 1 : 0);
  const otherPdf = pdfs[sampledBy === 'light' ? 'bsdf' : 'light'];
  return otherPdf.div(pdfs[sampledBy].max(1e-12)).min(1e12).pow2().add(1).reciprocal();
}
