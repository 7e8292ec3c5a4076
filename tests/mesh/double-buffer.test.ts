import { expect, test } from 'vitest';
import { DoubleBuffer } from '../../src/mesh/double-buffer.ts';

test('takeBytes leaves the previous result intact, and reuses the one before it', () => {
  const doubleBuffer = new DoubleBuffer();
  const arrays = [1, 2, 3].map((value) => doubleBuffer.takeBytes(2).fill(value));
  expect(arrays.map((bytes) => [...bytes])).toEqual([
    [3, 3],
    [2, 2],
    [3, 3],
  ]);
});
