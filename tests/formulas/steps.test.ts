import { expect, test } from 'vitest';
import { cpuOperations, toCpuValue, toNumber } from '../../src/formulas/3d/cpu-operations.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { mapLeaves } from '../../src/formulas/3d/operations.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { analyticMaps } from './analytic-maps.ts';
import { inputs, stepCases } from './step-cases.ts';

const { real, vector } = cpuOperations;
const createSlot = (slot) => createPreset('mandelbox', { formulas: [slot, { id: 'menger' }] }).formulas[0];

/** Returns the state after one step, under the column names of `input`. */
function applyStep({ id, count: _count, ...values }, input) {
  const formula = formulas3D[id];
  const before = {
    v: vector(input.x, input.y, input.z),
    w: real(input.w),
    c: vector(input.cx, input.cy, input.cz),
    cw: real(input.cw),
    derivative: real(input.d1),
    // Mandelbulb3D initialises the varying scale in the first step, and the studio before it.
    varyingScale: real('vary' in values && input.first <= 0 ? values.scale : input.scale),
    radius2: real(input.rho),
  };
  const constants = mapLeaves(formula.constants?.(values) ?? values, toCpuValue);
  const change = formula.step(before, constants, cpuOperations, { isAnalytic: true, maps: analyticMaps });
  const { v, w, c, derivative, varyingScale } = { ...before, ...change };
  const state = { x: v.x, y: v.y, z: v.z, w, cx: c.x, cy: c.y, cz: c.z, d1: derivative, scale: varyingScale };
  return Object.fromEntries(Object.entries(state).map(([column, value]) => [column, toNumber(value)]));
}

test.for(stepCases)('one step of $name matches Mandelbulb3D', ({ slot, columns, rows }) => {
  for (const [index, row] of rows.entries()) {
    const expected = { ...inputs[index], ...Object.fromEntries(columns.map((column, at) => [column, row[at]])) };
    for (const [column, actual] of Object.entries(applyStep(slot, inputs[index]))) {
      const label = `${column} of input ${index}`;
      expect(Math.abs(actual - expected[column]) / Math.max(1, Math.abs(expected[column])), label).toBeLessThan(1e-5);
    }
  }
});

test.for(stepCases.filter(({ isDefault }) => isDefault))(
  '$name has Mandelbulb3D’s defaults and option types',
  ({ slot, types }) => {
    const roundNumbers = (values) =>
      JSON.stringify(values, (_, value) => (typeof value === 'number' ? value.toFixed(8) : value));
    expect(roundNumbers(createSlot({ id: slot.id }))).toBe(roundNumbers(createSlot(slot)));
    expect(formulas3D[slot.id].mandelbulb3d.types).toEqual(types);
  },
);

// There is no recorded output for Aexion C. At power 1, v = (0, 1, 0) maps to (1, 0, 0) + c, and each expected constant
// follows from the angles of c = (1, 2, −2), whose length is 3.
const ROOT_5 = Math.sqrt(5);
test.for([
  [{ rotatesConstant: false }, [1, 2, -2]],
  [{}, [2 / ROOT_5, -4 / ROOT_5, ROOT_5]],
  [{ mirrorsPhi: true, czMultiplier: 2 }, [2 / ROOT_5, 4 / ROOT_5, 2 * ROOT_5]],
  [{ flags: 1 }, [1, -2, 2]],
  [{ flags: 2, mirrorsPhi: true }, [-4 / ROOT_5, 2 / ROOT_5, ROOT_5]],
  [{ flags: 4, mirrorsPhi: true }, [2 / ROOT_5, -1, -6 / ROOT_5]],
  [{ flags: 8 }, [-2 / ROOT_5, -4 / ROOT_5, ROOT_5]],
  [{ flags: 16 }, [0, 0, 3]],
])('Aexion C with %j maps the constant to %j', ([values, expected]) => {
  const slot = createSlot({ id: 'aexion', power: 1, constantPower: 1, mirrorsPhi: false, ...values });
  const { x, y, z, cx, cy, cz } = applyStep(slot, { ...inputs[0], x: 0, y: 1, z: 0, cx: 1, cy: 2, cz: -2 });
  expect([x, y, z, cx, cy, cz]).toEqual([2, 2, -2, ...expected].map((value) => expect.closeTo(value, 9)));
});

test.for([2, 3, 4, 5, 6, 7, 8])('the Mandelbulb of power %i multiplies longitude and latitude by it', (power) => {
  const [radius, longitude, latitude] = [1.1, 2.3, -0.4];
  const toCartesian = (r, phi, theta) => ({
    x: r * Math.cos(theta) * Math.cos(phi),
    y: r * Math.cos(theta) * Math.sin(phi),
    z: r * Math.sin(theta),
  });
  const input = { ...inputs[0], ...toCartesian(radius, longitude, latitude), cx: 0, cy: 0, cz: 0 };
  const { x, y, z } = applyStep(createSlot({ id: 'mandelbulb', power, zMultiplier: 1 }), input);
  const expected = toCartesian(radius ** power, power * longitude, power * latitude);
  expect([x, y, z]).toEqual(Object.values(expected).map((value) => expect.closeTo(value, 12)));
});
