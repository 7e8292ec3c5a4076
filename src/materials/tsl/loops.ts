import { Break, If, Loop, uint } from 'three/tsl';
import type { Node } from 'three/webgpu';

const MAX_ITERATIONS = 2 ** 24;

/**
 * Emits a loop of `count` iterations. Its bound is a constant, because Dawn adds a 64-bit counter to any other loop.
 */
export function repeat(count: Node<'float'>, body: () => void): void {
  const remainingCount = count.toVar();
  Loop(MAX_ITERATIONS, () => {
    If(remainingCount.lessThanEqual(0), () => void Break());
    remainingCount.subAssign(1);
    body();
  });
}

/** Emits a loop that ends when `body` returns true. */
export function repeatUntil(body: () => Node<'bool'>): void {
  Loop(MAX_ITERATIONS, () => void If(body(), () => void Break()));
}

/** Emits a loop of `count` iterations with the index variable `indexName`. three names every index `i` by default. */
export function repeatNamed(indexName: string, count: Node<'uint'> | number, body: () => void): void {
  const range = typeof count === 'number' ? { start: 0 } : { start: uint(0), type: 'uint' };
  Loop({ ...range, end: count, name: indexName } as never, body);
}

export function repeatWhile(condition: Node<'bool'>, body: () => void): void {
  Loop(condition as never, body);
}
