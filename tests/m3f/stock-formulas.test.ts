// Mandelbulb3D's files cannot be redistributed. These tests run only when $MB3D_DIRECTORY names its directory, and
// $ARTISTS_FILES the directory that has the recorded results of its formulas.
import { readdirSync, readFileSync } from 'node:fs';
import { zipObject } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { importPreset } from '../../src/formats/files.ts';
import { readSlots } from '../../src/formats/mandelbulb3d/slots.ts';
import { loadFormulasById } from '../../src/formulas/3d/registry.ts';
import { openMandelbulb3dDirectory } from '../../src/platform/node/mandelbulb3d-directory.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { expectLoopRows } from '../formulas/difs-loop.ts';
import { computeRelativeError, runStepOnCpu } from './run-step.ts';

await loadFormulasById(['m3f']);

const { MB3D_DIRECTORY, ARTISTS_FILES } = process.env;
const directory = MB3D_DIRECTORY && (await openMandelbulb3dDirectory(MB3D_DIRECTORY));
const reference =
  directory && ARTISTS_FILES && JSON.parse(readFileSync(`${ARTISTS_FILES}/mandelbulb3d/formula-steps.json`, 'utf8'));

describe.skipIf(!reference)('the stock formulas', () => {
  const formulas = Object.entries({ ...reference?.formulas, ...reference?.sourceFormulas });

  test.for(formulas.filter(([name]) => directory.formulaNames.includes(name)))(
    '%s matches Mandelbulb3D',
    async ([name, { columns, cases }]) => {
      const { code } = await directory.readFormula(name);
      const states = reference.inputs.map((row) => zipObject(reference.inputColumns, row));
      for (const { options, rows } of cases) {
        const errors = runStepOnCpu(code, states, options).flatMap((actual, index) =>
          Object.entries({ ...states[index], ...zipObject(columns, rows[index]) })
            .filter(([, expected]) => expected !== null)
            .map(([column, expected]) => computeRelativeError(actual[column], expected)),
        );
        expect(Math.max(...errors)).toBeLessThan(1e-5);
      }
    },
  );

  test.for(reference?.difsLoops ?? [])('dIFS loop %# matches Mandelbulb3D with every slot translated', async (loop) => {
    // Under their own names, some of the slots would resolve to built-in formulas.
    const slots = loop.slots.map(({ count, options }, index) => ({
      name: `slot ${index}`,
      number: 20,
      count,
      options,
      optionCount: options.length,
    }));
    const files = await Promise.all(loop.slots.map(({ formula }) => directory.readFormula(formula)));
    const formulas = readSlots(
      slots,
      files.map(({ code }, index) => ({ name: slots[index].name, code })),
    );
    expectLoopRows({
      ...loop,
      shape: createPreset('mandelbox', {
        formulas,
        iterations: loop.maxIterations,
        hybrid: { repeatFrom: loop.repeatFrom + 1 },
      }),
    });
  });
});

describe.skipIf(!directory)('the sample presets', () => {
  const names = directory ? readdirSync(`${MB3D_DIRECTORY}/M3Parameter`, { recursive: true }) : [];

  // Test8 is of format version 45, which no release of Mandelbulb3D writes.
  test.for(names.filter((name) => name.endsWith('.m3p') && name !== 'Test8.m3p'))('%s opens', async (name) => {
    const { preset } = await importPreset(readFileSync(`${MB3D_DIRECTORY}/M3Parameter/${name}`), name, { directory });
    expect(preset.scene).toBe('mandelbox');
  });
});
