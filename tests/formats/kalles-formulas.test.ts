// Compares escape counts with an independent implementation of Kalles Fraktaler's formulas and screen transform.
import { Decimal } from 'decimal.js';
import { expect, test } from 'vitest';
import { importFile, exportPreset } from '../../src/formats/files.ts';
import { formulas2D } from '../../src/formulas/2d/index.ts';
import { screenToComplex } from '../../src/camera/navigation.ts';
import { createPreset } from '../../src/presets/preset.ts';

const { abs, cos, sin, PI } = Math;
const multiply = ([a, b], [c, d]) => [a * c - b * d, a * d + b * c];
const raiseToPower = (z, power) => (power === 0 ? [1, 0] : multiply(z, raiseToPower(z, power - 1)));
const rotate = (z, degrees) => multiply(z, [cos((degrees * PI) / 180), sin((degrees * PI) / 180)]);

const SCREEN_POINTS = Array.from({ length: 144 }, (_, index) => [
  (index % 12) / 6 - 0.93,
  Math.floor(index / 12) / 6 - 0.91,
]);

function countIterations(step, [re, im]) {
  let [z, count] = [[0, 0], 0];
  for (; count < 25 && Math.hypot(...z) < 100; count++) z = step(z).map((part, axis) => part + [re, im][axis]);
  return count;
}

function createBuiltInStep({ FractalType, Power, Version }) {
  const [type, power] = [Number(FractalType), Number(Power)];
  if (type > 0 && power > 5) throw new Error(`FractalType ${type} has no power ${power}`);
  return ([x, y]) => {
    const [re, im] = raiseToPower([x, y], power);
    return [
      [re, im],
      raiseToPower([abs(x), abs(y)], power),
      [abs(re), power === 2 && Version < 2150100 ? -abs(im) : abs(im)],
      [abs(re), im],
      power === 3 ? [-re, im] : [re, -im],
    ][type];
  };
}

function createHybridStep({ HybridFormula }) {
  const lines = HybridFormula.split('|').slice(1);
  return (start) =>
    lines.reduce(([x, y], line) => {
      expect(line).toMatch(/,1,0;0,0,0,0,0,0,0;0$/);
      const [absX, absY, negX, negY, power] = line.split(',').map(Number);
      return raiseToPower([(absX ? abs(x) : x) * (negX ? -1 : 1), (absY ? abs(y) : y) * (negY ? -1 : 1)], power);
    }, start);
}

function computeKallesCounts(text) {
  const file = Object.fromEntries(text.split(/\r?\n/).map((line) => line.split(': ')));
  const step = file.UseHybridFormula === '1' ? createHybridStep(file) : createBuiltInStep(file);
  return SCREEN_POINTS.map(([u, v]) => {
    const rotated = file.ImagPointsUp === '1' ? rotate([u, v], -file.RotateAngle) : rotate([u, -v], file.RotateAngle);
    const [along, across] = rotate(rotated, -file.StretchAngle);
    const [re, im] = rotate([along * 2 ** file.StretchAmount, across / 2 ** file.StretchAmount], file.StretchAngle);
    return countIterations(step, [Number(file.Re) + (2 * re) / file.Zoom, Number(file.Im) + (2 * im) / file.Zoom]);
  });
}

const operations = {
  multiply,
  square: (z) => multiply(z, z),
  conjugate: ([re, im]) => [re, -im],
  absRe: ([re, im]) => [abs(re), im],
  absIm: ([re, im]) => [re, abs(im)],
};

const computeStudioCounts = ({ formula, view }) =>
  SCREEN_POINTS.map((point) => {
    const { re, im } = screenToComplex(view, point);
    return countIterations((z) => formulas2D[formula.id].map(operations, z, formula.power), [+re, +im]);
  });

const openPreset = async (content) => (await importFile(content)).preset;
const VIEW = 'Re: -0.3\nIm: 0.2\nZoom: 1.7\nRotateAngle: 20\nStretchAmount: 0.3\nStretchAngle: 70';

const builtInCases = [0, 1, 2, 3, 4].flatMap((type) =>
  [2, 3, 4, 5].flatMap((power) => [2140000, 2150200].map((version) => [type, power, version])),
);

test.each(builtInCases)(
  'FractalType %i, Power %i, Version %i opens with the same counts',
  async (type, power, version) => {
    const text = `${VIEW}\nFractalType: ${type}\nPower: ${power}\nVersion: ${version}`;
    expect(computeStudioCounts(await openPreset(text))).toEqual(computeKallesCounts(text));
  },
);

const exportCases = Object.keys(formulas2D).flatMap((id) => [2, 3, 4, 5, 6, 7, 8].map((power) => [id, power]));

test.each(exportCases)('%s of power %i exports with the same counts, and reopens', async (id, power) => {
  const view = {
    re: '-0.3',
    im: '0.2',
    radius: '1.25',
    rotation: 20,
    stretch: 0.3,
    stretchAngle: 70,
    mirror: power > 4,
  };
  const preset = createPreset('mandelbrot', { formula: { id, power }, view, maxIterations: 25 });
  const { bytes } = await exportPreset(preset, 'view.kfr');
  expect(computeKallesCounts(new TextDecoder().decode(bytes))).toEqual(computeStudioCounts(preset));
  expect(await openPreset(bytes)).toMatchObject({ formula: { id, power }, view });
});

test.each([
  ['', '-0.5'],
  ['Version: 2140900', '-0.5'],
  ['Version: 2150100', '0.5'],
  ['RotateAngle: 0', '0.5'],
  ['UseHybridFormula: 0', '0.5'],
])('a Buffalo at Im 0.5 with %j opens at %s', async (line, expected) => {
  expect((await openPreset(`Re: 0\nIm: 0.5\nZoom: 1\nFractalType: 2\n${line}`)).view.im).toBe(expected);
});

test('the centre of a cubic Mandelbar is rotated to the precision of its zoom', async () => {
  const { view } = await openPreset('Re: 0.5\nIm: 0.25\nZoom: 1e400\nFractalType: 4\nPower: 3');
  const Precise = Decimal.clone({ precision: 500 });
  const errors = [Precise.div(0.75, Precise.sqrt(2)).sub(view.re), Precise.div(-0.25, Precise.sqrt(2)).sub(view.im)];
  expect(errors.map((error) => error.abs().lt('1e-412'))).toEqual([true, true]);
});

const ZERO_OPERAND = '0,0,0,0,0,0,0;0';

test.each([
  [`0,0,0,0,2,1,0;${ZERO_OPERAND}|1,0,0,0,1,1,0;${ZERO_OPERAND}`, 'celtic', 2],
  [`0,0,0,0,3,1.000000,0.000000;${ZERO_OPERAND}|1,1,0,0,1,1,0;${ZERO_OPERAND}`, 'buffalo', 3],
  [`1,1,0,0,2,1,0;${ZERO_OPERAND}|0,0,0,0,3,1,0;${ZERO_OPERAND}`, 'burning-ship', 6],
  [`0,0,1,0,3,-1,0;${ZERO_OPERAND}`, 'tricorn', 3],
  ['0,0,0,0,2,1,0;0,0,0,0,3,1,0;2', 'mandelbrot', 5],
])('the hybrid %s is the %s of power %i', async (lines, id, power) => {
  const { formula } = await openPreset(`Power: 2\nFractalType: 0\nUseHybridFormula: 1\nHybridFormula: 0/1|${lines}`);
  expect(formula).toEqual({ id, power });
});

test.each([
  `0,0,0,0,2,1.001,0;${ZERO_OPERAND}`,
  '0,0,0,0,2,1,0;0,0,0,0,0,0,0;2',
  '0,0,0,0,2,1,0;0,0,0,0,0,0.1,0;0',
  `0,0,0,0,2,1,0;${ZERO_OPERAND}|1,0,0`,
])('the hybrid %s is rejected', async (lines) => {
  await expect(importFile(`FractalType: 0\nUseHybridFormula: 1\nHybridFormula: 0/1|${lines}`)).rejects.toThrow('lacks');
});

test('FractalType 52 and 69 open only with the default factor', async () => {
  expect((await openPreset('FractalType: 52')).formula.id).toBe('mandelbrot');
  expect((await openPreset('FractalType: 69\nFactorAR: 1\nFactorAI: 0')).formula.id).toBe('burning-ship');
  await expect(importFile('FractalType: 69\nFactorAI: 0.5')).rejects.toThrow('FractalType 69');
});
