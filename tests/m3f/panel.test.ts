import { intersection } from 'es-toolkit';
import { expect, test } from 'vitest';
import { createParameterTree, listNodes } from '../../src/controls/panel/parameter-tree.ts';
import { loadFormulasById } from '../../src/formulas/3d/registry.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createFileSlot } from './formula-files.ts';

await loadFormulasById(['m3f']);

const listOptionKeys = (slot) =>
  listNodes(createParameterTree(createPreset('mandelbox', { formulas: [slot] })))
    .filter(({ path }) => String(path[2]).startsWith('option'))
    .map(({ key }) => key);

test('the Leva keys of options differ between formula files, and not between values', () => {
  const keys = listOptionKeys(createFileSlot('TestBall'));
  expect(keys).toHaveLength(2);
  expect(listOptionKeys(createFileSlot('TestBall', { option2: 1 }))).toEqual(keys);
  expect(intersection(listOptionKeys(createFileSlot('TestBox')), keys)).toEqual([]);
});
