import { expect, test } from 'vitest';
import { createDistanceFunction, exportPreset, importPreset, parsePreset } from '../../src/library/core/index.ts';
import { createFileSlot } from '../m3f/formula-files.ts';

const parse3D = (parameters) => parsePreset({ version: 1, scene: 'mandelbox', ...parameters });

test('the distance to a Mandelbox of scale 2 is a lower bound on that to its cube of half-side 6', () => {
  const getDistance = createDistanceFunction(parse3D({ iterations: 30 }));
  expect(getDistance([8, 0, 0])).toBeGreaterThan(0.5);
  expect(getDistance([8, 0, 0])).toBeLessThanOrEqual(2);
  expect(getDistance([6, 6, 6])).toBeLessThan(1e-6);
});

test('a cutting plane removes the solid above it', () => {
  const bulb = { formulas: [{ id: 'mandelbulb' }], iterations: 10 };
  expect(createDistanceFunction(parse3D(bulb))([0, 0.25, 0])).toBe(0);
  expect(createDistanceFunction(parse3D({ ...bulb, cut: { y: { position: 0 } } }))([0, 0.25, 0])).toBe(0.25);
});

test('parsePreset moves a default camera out of the solid, as importPreset does', async () => {
  const input = { version: 1, scene: 'mandelbox', formulas: [{ id: 'kali-box' }] };
  expect(parsePreset(input).camera).not.toEqual(parse3D({}).camera);
  expect(parsePreset(input)).toEqual((await importPreset(JSON.stringify(input))).preset);
});

test('a 2D preset has no distance function', () => {
  expect(() => createDistanceFunction(parsePreset({ version: 1, scene: 'mandelbrot' }))).toThrow(/only a 3D preset/);
});

test('a location converts to a Kalles Fraktaler file and back', async () => {
  const preset = parsePreset({ version: 1, scene: 'mandelbrot', view: { re: '-0.125' }, maxIterations: 500 });
  const { bytes } = await exportPreset(preset, 'view.kfr');
  expect((await importPreset(bytes)).preset).toMatchObject({ view: { re: '-0.125' }, maxIterations: 500 });
});

test('parsePreset accepts a slot that carries a formula file', () => {
  const preset = parsePreset({ version: 1, scene: 'mandelbox', formulas: [createFileSlot('TestBall')] });
  expect(createDistanceFunction(preset)([3, 0, 0])).toBe(2);
});
