import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formulas3D } from '../../src/formulas/3d/index.ts';

test('public/formulas has a thumbnail of each entry of the formula browser, and no other file', () => {
  const expected = [...Object.keys(formulas3D), 'wgsl'].map((id) => `${id}.webp`);
  expect(readdirSync('public/formulas').toSorted()).toEqual(expected.toSorted());
});
