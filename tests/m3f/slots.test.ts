import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPresetTrack } from '../../src/animation/preset-track.ts';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { getMaxStepsPerEstimate, getShapeKey } from '../../src/formulas/3d/distance.ts';
import { getFormula, loadFormulasById } from '../../src/formulas/3d/registry.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { sampleWithSeed } from '../support/random.ts';
import { createFileSlot, createSourceFile } from './formula-files.ts';

await loadFormulasById(['m3f']);

const coordinate = fc.double({ min: -1.5, max: 1.5, noNaN: true }).map((value) => value + 0.01);
const points = await sampleWithSeed(fc.tuple(coordinate, coordinate, coordinate), 50);
const createShape = (formulas, parameters) => createPreset('mandelbox', { formulas, iterations: 5, ...parameters });

function estimateDistances(shape) {
  const estimate = createCpuEstimator(shape, shape.iterations);
  return points.map((point) => estimate(point, 1e-3).distance);
}

const expectDistances = (shape, expected) =>
  expect(estimateDistances(shape)).toEqual(expected.map((distance) => expect.closeTo(distance, 6)));

test.for([
  [
    'a box',
    [createFileSlot('TestBox', { option1: -1.7, option2: 0.4 })],
    [{ id: 'amazing-box', scale: -1.7, minRadius: 0.4 }],
  ],
  ['a bulb', [createFileSlot('TestBulb', { option1: 3 })], [{ id: 'real-power', power: 3, zMultiplier: 1 }]],
  ['a hybrid', [createFileSlot('TestBox'), { id: 'menger' }], [{ id: 'amazing-box' }, { id: 'menger' }]],
])('%s from a file has the distances of the built-in formula', ([, translated, builtIn]) => {
  expectDistances(createShape(translated), estimateDistances(createShape(builtIn)));
});

test('an integer option selects the code of a dIFS formula', () => {
  const distances = points.map((point) => Math.hypot(...point) - 1.2);
  expectDistances(createShape([createFileSlot('TestBall', { option1: 1.2 })]), distances);
  expectDistances(createShape([createFileSlot('TestBall', { option1: 1.2, option2: 1 })]), distances.map(Math.abs));
});

test('a formula reads the number of finished iterations', () => {
  const box = { id: 'amazing-box' };
  const shift = (x) => ({ id: 'translate', offset: [x, 0, 0] });
  const expected = estimateDistances(createShape([box, shift(0.25), box, shift(0.5), box], { iterations: 3 }));
  expectDistances(createShape([createFileSlot('TestShift'), box], { iterations: 3 }), expected);
});

test('a spare field of the record keeps its value between iterations', () => {
  const accumulate = 'PIteration3D^.Dfree1 := PIteration3D^.Dfree1 + 0.25; x := x + PIteration3D^.Dfree1 - 0.25';
  const code = createSourceFile(accumulate).replace('.Version', '.DEoption = -1\n.Version');
  const expected = estimateDistances(createShape([createFileSlot('TestShift'), { id: 'amazing-box' }]));
  expectDistances(createShape([{ id: 'm3f', code }, { id: 'amazing-box' }]), expected);
});

test('getShapeKey depends on an integer option, and not on a real one', () => {
  const getKey = (values) => getShapeKey(createShape([createFileSlot('TestBall', values)]));
  expect(getKey({ option1: 2 })).toBe(getKey());
  expect(getKey({ option2: 1 })).not.toBe(getKey());
});

test('keyframes interpolate a real option and round an integer one', () => {
  const keyframes = [{ time: 1, formulas: [{ option1: 2, option2: 3 }] }];
  const track = createPresetTrack(createShape([createFileSlot('TestBall')], { animation: { ease: 0, keyframes } }));
  expect(track(0.25).formulas[0]).toMatchObject({ name: 'TestBall', option1: 1.25, option2: 1 });
});

test.for([2, 8, 20])('the measured degree of a bulb of power %d is its power', (power) => {
  const slot = createFileSlot('TestBulb', { option1: power });
  expect(getFormula(slot).degree(slot) / power).toBeCloseTo(1, 1);
});

test('a result that is NaN gives a finite distance', () => {
  const shape = createShape([{ id: 'm3f', code: createSourceFile('x := Sqrt(x) / (y - y)') }]);
  expect(estimateDistances(shape).every(Number.isFinite)).toBe(true);
});

test('options have their labels, defaults and type bytes', () => {
  const options = `.doubleangle Turn by = pi/2
.3SingleAngles Tilt = 30
.ScalesRot Spin = 2 45
.INTEGER <i>Mode</i> = 2,5
.DReci2 Limit = 1e30`;
  const { fields, mandelbulb3d } = getFormula({
    id: 'm3f',
    name: 'Test',
    code: createSourceFile('').replace('.Double Scale = 3', options),
  });
  expect(Object.entries(fields).map(([key, { label, schema }]) => [key, label, schema.parse(undefined)])).toEqual([
    ['option1', 'Turn by', 2 / Math.PI],
    ['option2', 'Tilt', [30, 30, 30]],
    ['option5', 'Scale Spin', 2],
    ['option6', 'Rotation Spin', 45],
    ['option7', '<i>Mode</i>', 2],
    ['option8', 'Limit', 1e30],
  ]);
  expect(mandelbulb3d.types).toEqual([3, 6, 6, 6, 19, 6, 2, 22]);
});

test('getMaxStepsPerEstimate grows with the size of a formula', () => {
  const getStepCount = (statementCount) =>
    getMaxStepsPerEstimate(
      createShape([{ id: 'm3f', code: createSourceFile('x := Sin(x);'.repeat(statementCount)) }]),
      5,
    );
  expect(getStepCount(2000)).toBe(20 * getStepCount(1));
});
