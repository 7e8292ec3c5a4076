import { readFileSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { formulaModules } from '../../src/formulas/3d/families.ts';

/** Imports the modules again, without the formulas that the test setup has registered. */
async function importFreshModules() {
  return {
    ...(await import('../../src/formulas/3d/registry.ts')),
    ...(await import('../../src/presets/dependencies.ts')),
    ...(await import('../../src/presets/preset.ts')),
    ...(await import('../../src/formats/files.ts')),
  };
}

beforeEach(() => void vi.resetModules());

test('formulaModules lists exactly the ids that each module defines', async () => {
  for (const { ids, load } of formulaModules) expect(Object.keys((await load()).formulas)).toEqual(ids);
});

test('loadDependencies registers the families of the slots and the keyframes, and no others', async () => {
  const { isFormulaRegistered, loadDependencies, parsePreset } = await importFreshModules();
  const keyframes = [{ time: 1, formulas: [{ id: 'menger' }] }];
  const preset = { version: 1, scene: 'mandelbox', formulas: [{ id: 'mandelbulb' }], animation: { keyframes } };
  expect(() => parsePreset(preset)).toThrow('there is no formula "mandelbulb"');
  await loadDependencies(preset);
  expect(parsePreset(preset).formulas[0].power).toBe(8);
  expect(['quaternion', 'menger', 'kali-box', 'difs-box'].map(isFormulaRegistered)).toEqual([true, true, false, false]);
});

test.each(['menger', ' MENGER'])('importFile loads the formula of a JSON preset with the id %j', async (id) => {
  const { importFile } = await importFreshModules();
  const { preset } = await importFile(JSON.stringify({ version: 1, scene: 'mandelbox', formulas: [{ id }] }));
  expect(preset.formulas[0].id).toBe('menger');
});

test('a stored import of a single Mandelbox keeps its imported view, which needs the Amazing Box', async () => {
  const { preset } = await (
    await importFreshModules()
  ).importFile(readFileSync('tests/fixtures/mandelbulb3d/close-up.m3p'));
  expect(preset.formulas).toMatchObject([{ id: 'mandelbox' }]);
  vi.resetModules();
  await (await importFreshModules()).loadDependencies(preset);
  const { readImportedView } = await import('../../src/formats/mandelbulb3d/imported-view.ts');
  expect(readImportedView(preset).camera).toEqual(preset.camera);
});
