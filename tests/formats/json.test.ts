import { expect, test } from 'vitest';
import { importFile, exportPreset } from '../../src/formats/files.ts';
import { createPreset } from '../../src/presets/preset.ts';

const createPresetJson = (re) => `{ "version": 1, "scene": "mandelbrot", "view": { "re": ${re} } }`;

test('a JSON round trip preserves 5000 digits of a coordinate', async () => {
  const preset = createPreset('mandelbrot', { view: { re: `-0.${'1234567890'.repeat(500)}`, radius: '1e-4990' } });
  const { bytes } = await exportPreset(preset, 'Deep.JSON');
  expect((await importFile(bytes)).preset).toEqual(preset);
});

test('a JSON round trip preserves a no-break space in the title', async () => {
  const preset = createPreset('mandelbrot', { title: 'No.\u00a01' });
  expect((await importFile((await exportPreset(preset, 'view.json')).bytes)).preset).toEqual(preset);
});

test('importFile ignores surrounding text and $schema', async () => {
  const expected = await importFile(createPresetJson(0.25));
  expect(await importFile(`Try this {deep} one: ${createPresetJson(0.25)} Cheers`)).toEqual(expected);
  expect(await importFile(createPresetJson(0.25).replace('{', '{ "$schema": "preset.schema.json",'))).toEqual(expected);
});

test('importFile ignores a byte-order mark and CRLF', async () => {
  expect(await importFile(`\uFEFF\r\n${createPresetJson(0.25)}\r\n`)).toEqual(await importFile(createPresetJson(0.25)));
});

test.each([
  createPreset('mandelbrot', { title: ' Linear ', animation: { keyframes: [{ time: 1, maxIterations: 9 }] } }),
  createPreset('mandelbox', { formulas: [{ id: 'mandelbulb' }, { id: 'amazing-surf' }], cut: { x: {} } }),
  createPreset('mandelbox', { distanceFunction: { code: 'Scale ', values: { SCALE: 1 } } }),
])('importFile normalises upper-case keys and padded values (%#)', async (preset) => {
  const upperCaseJson = JSON.stringify(preset).replaceAll(
    /"(title|name|code|values)":("[^"]*"|\{.*?\})|"([^"]*)"(:?)/g,
    (_, key, freeText, word, colon) => {
      if (key) return `"${key.toUpperCase()}":${freeText}`;
      if (colon) return `"${word.toUpperCase()}":`;
      return `" ${word.startsWith('mandel') ? word.toUpperCase() : word} "`;
    },
  );
  expect((await importFile(upperCaseJson)).preset).toEqual(preset);
});

test.each(['-0.75', '1e-30', '0.10000000000000001', '0.250000000000000000000'])(
  'importFile accepts the unquoted number %s, which an f64 preserves',
  async (re) => {
    expect(Number((await importFile(createPresetJson(re))).preset.view.re)).toBe(Number(re));
  },
);

test.each([
  [createPresetJson('-0.743643887037158704752'), 'view.re: this number has more digits than a double keeps'],
  [createPresetJson('1e-400'), 'view.re: this number has more digits'],
  [createPresetJson('1').slice(0, -3), 'not valid JSON: it is cut short'],
  [createPresetJson('1').slice(0, -1), 'not valid JSON: it is cut short'],
  [`\n\n${createPresetJson('NaN')}`, /not valid JSON: .* in line 3 near .*"re": NaN/],
  ['{ "entries": [], "fractalStudioLibrary": 1 }', 'this is a library'],
  [`{"a":${'['.repeat(1e5)}`, 'not valid JSON'],
  [createPresetJson('1, "RE": 2'), 'unknown key "view.RE"'],
  [' \n', 'empty'],
  ['Dear Sir', 'not a format that Fractal Studio opens'],
])('importFile rejects invalid JSON input with its cause (%#)', async (text, cause) => {
  await expect(importFile(text)).rejects.toThrow(cause);
});

test('exportPreset rejects an unknown extension and lists the supported ones', async () => {
  await expect(exportPreset(createPreset('mandelbrot'), 'view.doc')).rejects.toThrow(/must end in .*\.json/);
});
