// Integer operations, with the types that three's declarations omit.
import { atomicAdd, atomicLoad } from 'three/tsl';
import type { Node } from 'three/webgpu';

export const maxInt = <N extends Node<'int'> | Node<'uint'>>(a: N, b: N): N =>
  (a as unknown as Node<'float'>).max(b as unknown as Node<'float'>) as unknown as N;
export const minInt = <N extends Node<'int'> | Node<'uint'>>(a: N, b: N): N =>
  (a as unknown as Node<'float'>).min(b as unknown as Node<'float'>) as unknown as N;

/** Returns the value of `counter` before the addition. */
export const addAtomic = (counter: Node<'uint'>, amount: Node<'uint'> | number): Node<'uint'> =>
  atomicAdd(counter, amount) as unknown as Node<'uint'>;
export const loadAtomic = (counter: Node<'uint'>): Node<'uint'> => atomicLoad(counter) as unknown as Node<'uint'>;
