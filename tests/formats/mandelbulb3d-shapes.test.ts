import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { exportPreset, importFile } from '../../src/formats/files.ts';
import { EMPTY_SLOT, readSlots, toStoredSlot } from '../../src/formats/mandelbulb3d/slots.ts';
import { cpuOperations, toCpuValue, toNumber } from '../../src/formulas/3d/cpu-operations.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { mapLeaves } from '../../src/formulas/3d/operations.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import recordedSteps from '../fixtures/mandelbulb3d/icosahedron-steps.json' with { type: 'json' };

const closeTo = (values, digits) => values.map((value) => expect.closeTo(value, digits));

describe.each(recordedSteps.cases)('IcosahedronIFS with the options $options', ({ options, rows }) => {
  const readSlot = () =>
    readSlots([{ ...EMPTY_SLOT, count: 1, number: 20, name: 'IcosahedronIFS', optionCount: 10, options }])[0];

  test('is imported as a step that matches Mandelbulb3D’s machine code', () => {
    const slot = readSlot();
    const formula = formulas3D[slot.id];
    const constants = mapLeaves(formula.constants(slot), toCpuValue);
    for (const [index, [x, y, z, w]] of recordedSteps.inputs.entries()) {
      const next = formula.step(
        { v: cpuOperations.vector(x, y, z), w: cpuOperations.real(w) },
        constants,
        cpuOperations,
      );
      expect([next.v.x, next.v.y, next.v.z, next.w].map(toNumber)).toEqual(closeTo(rows[index], 5));
    }
  });

  test('is exported with the same options', () => {
    expect(toStoredSlot(readSlot()).options.slice(0, 10)).toEqual(closeTo(options, 6));
  });
});

test.each(['frost', 'lanterns'])('the gallery view %s is reimported with the same slots', async (name) => {
  const preset = parsePreset(JSON.parse(readFileSync(`public/gallery/${name}.json`, 'utf8')));
  const { bytes } = await exportPreset(preset, 'view.m3p');
  expect((await importFile(bytes)).preset.formulas).toEqual(preset.formulas);
});

test.each([
  ['interpolate', 2, undefined],
  ['alternate', 3, undefined],
  ['interpolate', 3, 'Not exported, because Interpolate uses only the first two slots: slot 3 (Mandelbulb).'],
])('an export in %s mode with %i slots warns of omitted slots: %s', async (mode, slotCount, expectedWarning) => {
  const formulas = [{ id: 'menger' }, { id: 'octahedron' }, { id: 'mandelbulb' }].slice(0, slotCount);
  const { warnings } = await exportPreset(createPreset('mandelbox', { formulas, hybrid: { mode } }), 'view.m3p');
  expect(warnings.find((warning) => warning.includes('Interpolate'))).toBe(expectedWarning);
});
