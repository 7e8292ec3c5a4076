import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportPreset, importFile } from '../../src/formats/files.ts';
import { formulas2D } from '../../src/formulas/2d/index.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { iterateOnce, listSteps } from '../support/mandelbrot-oracle.ts';
import { expectProperty } from '../support/random.ts';

const BITS = 160n;
const openPreset = async (content) => (await importFile(content)).preset;
const toFixed = (value) => BigInt(Math.round(value * 2 ** 40)) << (BITS - 40n);
const toNumber = (value) => Number(value) / 2 ** Number(BITS);

/** The step of `phase`, before c is added. */
function applyStep(preset, phase, z) {
  const steps = listSteps(preset);
  return iterateOnce(steps[phase % steps.length], z.map(toFixed), [0n, 0n], BITS).map(toNumber);
}

const POINTS = [
  [0.75, 0.5],
  [-0.25, 0.875],
  [-0.875, -0.375],
  [0.5, -0.625],
];
const closeTo = (pair) => pair.map((part) => expect.closeTo(part, 12));

const partOperation = fc.constantFrom('none', 'abs', 'negate', 'negate-abs');
const stepFields = { power: fc.integer({ min: 2, max: 12 }), count: fc.integer({ min: 1, max: 3 }) };
const hybrids = fc.array(
  fc.oneof(
    fc.record({ id: fc.constantFrom(...Object.keys(formulas2D)), ...stepFields }),
    fc.record({
      id: fc.constant('custom'),
      ...stepFields,
      reBefore: partOperation,
      imBefore: partOperation,
      reAfter: partOperation,
      imAfter: partOperation,
      rotation: fc.oneof(
        fc.constant(0),
        fc.integer({ min: -2880, max: 2880 }).map((eighths) => eighths / 8),
      ),
    }),
  ),
  { minLength: 1, maxLength: 4 },
);

test.each(['view.kfr', 'view.f3.toml'])('a round trip through %s preserves the map of every phase', async (name) => {
  const property = fc.property(hybrids, async (hybrid) => {
    const preset = createPreset('mandelbrot', { hybrid, view: { radius: '1e-50' }, maxIterations: 100 });
    const reopened = await openPreset((await exportPreset(preset, name)).bytes);
    for (let phase = 0; phase < 2 * listSteps(preset).length; phase++)
      for (const z of POINTS) expect(applyStep(reopened, phase, z)).toEqual(closeTo(applyStep(preset, phase, z)));
  });
  await expectProperty(property, 15);
});

const createF3 = (...tables) => `location.zoom = "1e20"\n${tables.map((table) => `[[formula]]\n${table}\n`).join('')}`;

test('equal consecutive Fraktaler 3 lines become a count, and a repeated cycle is shortened', async () => {
  const lines = ['', '', 'abs_x = true\nabs_y = true\npower = 3'];
  expect((await openPreset(createF3(...lines, ...lines))).hybrid).toEqual([
    { id: 'mandelbrot', power: 2, count: 2 },
    { id: 'burning-ship', power: 3, count: 1 },
  ]);
});

test('a Fraktaler 3 rotation keeps its angle', async () => {
  const { hybrid } = await openPreset(createF3('', 'opcodes = "sqr  rot{-271.2345} add"'));
  expect(hybrid[1]).toMatchObject({ id: 'custom', reBefore: 'none', imBefore: 'none', rotation: -271.2345 });
});

const { abs } = Math;

test.each([
  [5, (x, y) => [abs(x * x - y * y), -2 * x * y]],
  [6, (x, y) => [x * x - y * y, -2 * abs(x) * y]],
  [7, (x, y) => [x * x - y * y, -2 * x * abs(y)]],
  [8, (x, y) => [abs(x * x - y * y), -2 * abs(x) * y]],
  [9, (x, y) => [abs(x * x - y * y), -2 * x * abs(y)]],
  [10, (x, y) => [(x * x - 3 * y * y) * abs(x), -abs((3 * x * x - y * y) * y)]],
  [13, (x, y) => [(x * x - 3 * y * y) * x, abs((3 * x * x - y * y) * y)]],
  [21, (x, y) => [x ** 4 + y ** 4 - 6 * x * x * y * y, abs(4 * x * y * (x * x - y * y))]],
  [27, (x, y) => [abs(x) * (x ** 4 - 10 * x * x * y * y + 5 * y ** 4), y * (5 * x ** 4 - 10 * x * x * y * y + y ** 4)]],
])('FractalType %i opens as its polynomial', async (type, step) => {
  const preset = await openPreset(`FractalType: ${type}`);
  for (const z of POINTS) expect(applyStep(preset, 0, z)).toEqual(closeTo(step(...z)));
});

const createLine = (operand) => `${operand};0,0,0,0,0,0,0;0`;
const [SQUARE, SHIP, CUBE] = ['0,0,0,0,2,1,0', '1,1,0,0,2,1,0', '0,0,0,0,3,1,0'].map(createLine);
const createKfr = (hybrid, zoom = 1) => `Re: 0\nIm: 0\nZoom: ${zoom}\nUseHybridFormula: 1\nHybridFormula: ${hybrid}`;

test('a first stanza that runs once outside the loop shifts the cycle', async () => {
  expect((await openPreset(createKfr(`1/1|${CUBE}/2|${SQUARE}/1|${SHIP}`))).hybrid).toEqual([
    { id: 'burning-ship', power: 2, count: 1 },
    { id: 'mandelbrot', power: 2, count: 2 },
  ]);
});

const ROTATED_HYBRID = `0/1|${createLine('0,0,0,0,2,0.6,0.8')}`;

test('a factor of modulus 1 opens as a rotation in a shallow view', async () => {
  expect((await openPreset(createKfr(ROTATED_HYBRID))).hybrid[0].rotation).toBeCloseTo(53.1301, 4);
});

test.each([
  [createKfr(`1/3|${CUBE}/1|${SHIP}`), 'first 3 iterations are outside its loop'],
  [createKfr(`2/1|${CUBE}/1|${SHIP}`), 'no stanza "2"'],
  [createKfr(`0/64|${CUBE}/1|${SHIP}`), 'too long'],
  [createKfr(`0/99999999999|${CUBE}/1|${SHIP}`), 'too long'],
  [createKfr(ROTATED_HYBRID, 1e9), 'not an f32 angle'],
  [`FractalType: 33\n${createKfr('0/1|0,0,0,0,2,1,0;1,1,0,0,2,1,0;2')}`, /SimonBrot 4th.*two operands/],
])('%j is rejected with %s', async (text, cause) => {
  await expect(importFile(text)).rejects.toThrow(cause);
});
