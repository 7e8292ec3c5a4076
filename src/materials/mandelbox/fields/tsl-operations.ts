// The operations of 3D formulas in TSL. Nodes already have the arithmetic methods, so this adds constructors,
// transcendental functions and control flow.
import { bool, Break, float, floatBitsToUint, If, int, select, uint, uintBitsToFloat, uniform, vec3 } from 'three/tsl';
import { Vector3, type Node } from 'three/webgpu';
import {
  mapLeaves,
  type Constant,
  type BoundConstants,
  type ConstantLeaf,
  type Operations,
  type Real,
  type Value,
} from '../../../formulas/3d/operations.ts';
import { clampToSingle } from '../../../math/scalars.ts';
import { computePolarAngle, computeCos, computePower, computeSin } from '../../tsl/safe-math.ts';
import { fromNodes, toNodes, type Nodes } from '../../tsl/formula-values.ts';
import { repeat, repeatUntil } from '../../tsl/loops.ts';

/** A cast for TSL functions that are typed per node type, but accept any. */
const toNode = (value: Value | number): Node<'float'> => toNodes(value as Real);
const toValue = <V extends Value>(result: Node): V => fromNodes(result as Nodes<V>);

export const tslOperations: Operations = {
  propagatesNaN: false,
  bool: (value) => toValue(bool(value)),
  real: (number) => toValue(float(number)),
  vector: (x, y, z) => toValue(vec3(toNode(x), toNode(y), toNode(z))),
  polarAngle: (x, y) => toValue(computePolarAngle(toNode(x), toNode(y))),
  sin: (radians) => toValue(computeSin(toNode(radians))),
  cos: (radians) => toValue(computeCos(toNode(radians))),
  pow: (base, exponent) => toValue(computePower(toNode(base), toNode(exponent))),
  // Without `uniformFlow`, three emits a branch. With it but without `toConst`, a second use reads an unassigned
  // variable.
  select: (condition, ifTrue, ifFalse) =>
    toValue(select(toNodes(condition), toNode(ifTrue), toNode(ifFalse)).uniformFlow().toConst()),
  materialise: (value) => toValue(toNode(value).toConst()),
  variable(initial) {
    const node = toNode(initial).toVar();
    // three inlines an expression at its use, where the variable may have been reassigned, so `get` returns a copy.
    return { get: () => toValue(node.toConst()), set: (next) => node.assign(toNode(next)) };
  },
  when: (condition, body) => void If(toNodes(condition), body),
  repeat(count, body) {
    repeat(toNode(count), () => {
      const shouldBreak = body();
      if (shouldBreak) If(toNodes(shouldBreak), () => void Break());
    });
  },
  repeatUntil: (body) => repeatUntil(() => toNodes(body())),
  words: {
    constant: (value) => toValue(uint(value)),
    fromInteger: (value) => toValue(uint(int(toNode(value)))),
    toInteger: (word) => toValue(float(int(toNode(word)))),
    fromSingle: (value) => toValue(floatBitsToUint(toNode(value))),
    toSingle: (word) => toValue(uintBitsToFloat(toNode(word) as never)),
  },
};

function createLeafUniform(leaf: ConstantLeaf): { node: Node; set(leaf: never): void } {
  if (typeof leaf === 'object') {
    const vector = new Vector3(...leaf);
    return { node: uniform(vector), set: (next: number[]) => vector.fromArray(next) };
  }
  const scalar = uniform(clampToSingle(Number(leaf)));
  const node = typeof leaf === 'boolean' ? scalar.notEqual(0) : scalar;
  return { node, set: (next: number | boolean) => (scalar.value = clampToSingle(Number(next))) };
}

/** Creates a uniform for each leaf of `constants`. `set` takes constants of the same structure. */
export function bindUniforms<C extends Constant>(constants: C): { nodes: BoundConstants<C>; set(constants: C): void } {
  const uniforms: ReturnType<typeof createLeafUniform>[] = [];
  return {
    nodes: mapLeaves(constants, (leaf) => uniforms[uniforms.push(createLeafUniform(leaf)) - 1]!.node),
    set(next) {
      let index = 0;
      mapLeaves(next, (leaf) => uniforms[index++]!.set(leaf as never));
    },
  };
}
