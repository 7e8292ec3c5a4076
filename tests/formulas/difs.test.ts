import { expect, test } from 'vitest';
import { exportPreset, importFile } from '../../src/formats/files.ts';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { cpuOperations, toCpuValue, toNumber } from '../../src/formulas/3d/cpu-operations.ts';
import { getHybridError, isDifsSlot } from '../../src/formulas/3d/hybrid-rules.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { mapLeaves } from '../../src/formulas/3d/operations.ts';
import { addSlot, moveSlot, removeSlot } from '../../src/presets/mandelbox/slots.ts';
import { createPreset } from '../../src/presets/preset.ts';
import reference from '../fixtures/mandelbulb3d/difs.json' with { type: 'json' };
import { analyticMaps } from './analytic-maps.ts';
import { difsLoops, readSlot } from './difs-cases.ts';
import { estimatePoint, expectClose, expectLoopRows } from './difs-loop.ts';

const { real, vector } = cpuOperations;
const createShape = (parameters) => createPreset('mandelbox', parameters);
const toRecord = (columns, values) => Object.fromEntries(columns.map((column, index) => [column, values[index]]));

test.for(reference.steps)('the step of $formula matches Mandelbulb3D (case %#)', (step) => {
  const slot = readSlot(step);
  const formula = formulas3D[slot.id];
  expect(formula.mandelbulb3d.types).toEqual(step.types);
  for (const [index, row] of step.rows.entries()) {
    const input = toRecord(reference.inputColumns, reference.inputs[index]);
    const state = {
      v: vector(input.x, input.y, input.z),
      scale: real(input.scale),
      distance: real(input.rho),
      trap: real(input.free1),
      count: real(input.n),
      stopDistance: real(input.stop),
    };
    const change = formula.step(state, mapLeaves(formula.constants(slot), toCpuValue), cpuOperations, {
      maps: analyticMaps,
    });
    const { v = state.v, scale = state.scale, distance = state.distance, trap = state.trap } = change;
    const expected = { ...input, ...toRecord(step.columns, row) };
    for (const [column, actual] of Object.entries({ x: v.x, y: v.y, z: v.z, scale, rho: distance, free1: trap }))
      expectClose(toNumber(actual), expected[column], `input ${index}, ${column}`);
  }
});

test('the reference steps cover every dIFS formula that Mandelbulb3D has', () => {
  const ids = Object.keys(formulas3D).filter((id) => isDifsSlot({ id }) && formulas3D[id].mandelbulb3d);
  expect(new Set(reference.steps.map((step) => readSlot(step).id))).toEqual(new Set(ids));
});

test.for(difsLoops)('the dIFS loop matches Mandelbulb3D on $name', (loop) => expectLoopRows(loop));

/** The unit sphere, with the colour value 3. */
const unitSphere = { id: 'difs-sphere', scale: 1, addX: 0, trapOffset: 3, trapScale: 0 };
const createCombination = (first, hybrid, parameters) =>
  createShape({
    formulas: [first, unitSphere],
    iterations: 2,
    hybrid: { mode: 'combine', secondPart: { iterations: 1 }, ...hybrid },
    ...parameters,
  });

test('a dIFS distance is signed, is never solid, and is inverted as 2·epsilon − distance', () => {
  const estimate = createCpuEstimator(createShape({ formulas: [unitSphere] }), 1);
  expect(estimate([0.5, 0, 0], 0.125)).toMatchObject({ distance: -0.5, isSolid: false });
  expect(estimate([0.5, 0, 0], 0.125, 'inside').distance).toBe(0.75);
});

test('a dIFS loop repeats from its last shape if only transforms follow hybrid.repeatFrom', () => {
  const formulas = [unitSphere, { id: 'difs-transform', add: [-2, 0, 0] }];
  expect(estimatePoint(createShape({ formulas, iterations: 3, hybrid: { repeatFrom: 2 } }), [9, 0, 0]).distance).toBe(
    4,
  );
});

test('difference removes a dIFS part as 2·epsilon − distance', () => {
  const shape = createCombination({ ...unitSphere, radius: 2 }, { operator: 'difference' });
  expect(estimatePoint(shape, [0.5, 0, 0], 0.125).distance).toBe(0.75);
});

test('blend weights the colour values by the distances', () => {
  const shape = createCombination({ ...unitSphere, radius: 2, trapOffset: 7 }, { operator: 'blend' });
  expectClose(estimatePoint(shape, [3, 0, 0]).trap, (3 * 1 + 7 * 2) / (1 + 2), 'trap');
});

test('mix divides by the derivative of an analytic first part', () => {
  const shape = createCombination({ id: 'scaling', scale: 3 }, { operator: 'mix' });
  expectClose(estimatePoint(shape, [1, 0, 0]).distance, 8 / 9, 'distance');
});

test('mix divides by mix.power to the count plus 1 for a numeric first part', () => {
  const hybrid = { operator: 'mix', mix: { power: 4 } };
  const shape = createCombination({ id: 'scaling', scale: 3 }, hybrid, { numericEstimate: true });
  expectClose(estimatePoint(shape, [1, 0, 0]).distance, 8 / 4 ** 3, 'distance');
});

test('mix counts the first slot of a part that has only transforms', () => {
  const shape = createCombination({ id: 'rotate-point', rotation: [0, 0, 90] }, { operator: 'mix' });
  expectClose(estimatePoint(shape, [3, 0, 0]).distance, 2 / 2 ** 3, 'distance');
});

test.for([
  ['both', 6],
  ['first', 9],
  ['second', 3],
])('mix.colourSource %s gives the colour value %d', ([colourSource, expected]) => {
  const shape = createCombination({ id: 'scaling', scale: 3 }, { operator: 'mix', mix: { colourSource } });
  expectClose(estimatePoint(shape, [1, 0, 0]).trap, expected, 'trap');
});

test('a mix round-trips through an .m3p', async () => {
  const preset = createCombination({ id: 'menger' }, { operator: 'mix', mix: { power: 3, colourSource: 'second' } });
  const imported = (await importFile((await exportPreset(preset, 'mix.m3p')).bytes)).preset;
  expect([imported.formulas, imported.hybrid]).toEqual([preset.formulas, preset.hybrid]);
});

test('readSlots moves the last option of a cylinderIFS with 8 options to apply', () => {
  const slot = readSlot({ formula: 'cylinderIFS', options: [1, 1, 2, 0, 0, 3, 0.5, 1] });
  expect(slot).toMatchObject({ barrel: 0.5, tip: 0, apply: true, trapOffset: 1, innerRadius: -1 });
});

test.for([
  [['menger', 'difs-box'], {}, 'dIFS box cannot share a loop with Menger'],
  [['difs-box', 'difs-sphere'], { mode: 'interpolate' }, 'dIFS box cannot be interpolated'],
  [['menger', 'difs-fern'], { mode: 'combine' }, 'dIFS fern needs a dIFS shape'],
  [['difs-box', 'menger'], { mode: 'combine', operator: 'mix' }, 'Mix operator needs a second shape of dIFS'],
])('getHybridError and the .m3p export reject %j with %j', async ([ids, hybrid, message]) => {
  const shape = createShape({ formulas: ids.map((id) => ({ id })), hybrid });
  expect(getHybridError(shape)).toContain(message);
  await expect(exportPreset(shape, 'invalid.m3p')).rejects.toThrow(message);
});

test('slot edits keep the dIFS and the escape-time slots in separate parts, or throw', () => {
  const combined = addSlot(addSlot(createShape(), { id: 'menger' }), { id: 'difs-box' });
  expect(combined.hybrid).toMatchObject({ mode: 'combine', secondPart: { from: 3 } });
  expect(moveSlot(combined, 2, 0).hybrid.secondPart.from).toBe(2);
  expect(() => moveSlot(combined, 2, 1)).toThrow('cannot share a loop');
  expect(removeSlot({ ...combined, hybrid: { ...combined.hybrid, operator: 'mix' } }, 2).hybrid.operator).toBe('union');
});
