import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { cpuOperations, toNumber } from '../../src/formulas/3d/cpu-operations.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { compileFunction, packConstants } from '../../src/formulas/3d/js/compile.ts';
import { compileEstimator } from '../../src/formulas/3d/js/estimator.ts';
import { Random } from '../../src/math/random.ts';
import { loadDependencies } from '../../src/presets/dependencies.ts';
import { createFormulaPreview } from '../../src/presets/mandelbox/formula-preview.ts';
import { createFileSlot, createSourceFile } from '../m3f/formula-files.ts';

const slots = [
  ...Object.keys(formulas3D).map((id) => [id, { id }]),
  ['a formula file', createFileSlot('TestBulb')],
  ['a formula file that returns NaN', { id: 'm3f', code: createSourceFile('x := Sqrt(x) / (y - y)') }],
];

test.for(slots)('the compiled estimator of %s equals the interpreted one to the last bit', async ([, slot]) => {
  await loadDependencies({ formulas: [slot] });
  const preset = await createFormulaPreview(slot);
  const random = new Random(1);
  const inputs = range(8).map((index) => [
    range(3).map(() => random.nextFloat(-1.5, 1.5)),
    1e-3,
    index % 2 === 0 ? 'outside' : 'inside',
    index === 0 ? 2 : undefined,
  ]);
  const [actual, expected] = [compileEstimator(preset, 6), createCpuEstimator(preset, 6)].map((estimate) =>
    inputs.map((input) => estimate(...input)),
  );
  expect(actual).toEqual(expected);
});

test.for(['add', 'sub', 'mul', 'div', 'bitAnd', 'bitOr', 'bitXor', 'shiftLeft', 'shiftRight'])(
  'the compiled word operation %s equals the interpreted one',
  (method) => {
    const compute = ({ words }, a, b) => {
      const result = words.fromSingle(a)[method](words.fromInteger(b));
      return [words.toInteger(result), words.toSingle(result)];
    };
    const compiled = compileFunction([0, 0], compute);
    for (const operands of [
      [-1.5, 3],
      [0.1, -7],
      [2, 0],
    ]) {
      const expected = compute(cpuOperations, ...operands.map(cpuOperations.real)).map(toNumber);
      expect(compiled(...operands.map(packConstants))).toEqual(expected);
    }
  },
);
