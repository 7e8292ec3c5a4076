// Casts between the abstract values of 3D formulas and the TSL nodes that implement them. Both are the same objects.
import type { Node } from 'three/webgpu';
import type { Bool, Real, Vector } from '../../formulas/3d/operations.ts';

/** The node type of a formula value, or of each member of a record of formula values. */
export type Nodes<V> = V extends Vector
  ? Node<'vec3'>
  : V extends Real
    ? Node<'float'>
    : V extends Bool
      ? Node<'bool'>
      : V extends object
        ? { [Key in keyof V]: Nodes<V[Key]> }
        : V;

export const toNodes = <V>(value: V): Nodes<V> => value as unknown as Nodes<V>;
export const fromNodes = <V>(nodes: Nodes<V>): V => nodes as unknown as V;
