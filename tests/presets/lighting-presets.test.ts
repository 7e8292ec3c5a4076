import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { applyLightingPreset, lightingPresetTitles } from '../../src/presets/mandelbox/lighting-presets.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';

const names = Object.keys(lightingPresetTitles);
const readParameters = (name) => JSON.parse(readFileSync(`public/lighting/${name}.json`, 'utf8'));
const view = parsePreset(JSON.parse(readFileSync('public/gallery/reef.json', 'utf8')));

test('lightingPresetTitles lists every file in public/lighting', () => {
  expect(readdirSync('public/lighting').toSorted()).toEqual(
    names.flatMap((name) => [`${name}.json`, `${name}.webp`]).toSorted(),
  );
});

test.each(names)('%s path-traces a view and keeps its shape, camera and lens', (name) => {
  const preset = applyLightingPreset(view, readParameters(name));
  const { formulas, camera, lighting } = view;
  expect(parsePreset(preset)).toMatchObject({
    shading: 'path-traced',
    formulas,
    camera,
    lighting: { depthOfField: lighting.depthOfField },
  });
});

test('a lighting preset without a palette keeps the colours', () => {
  const { palette, lighting } = applyLightingPreset(view, readParameters('dusk'));
  expect([palette, lighting.surface.offset]).toEqual([view.palette, view.lighting.surface.offset]);
});

test('a lighting preset raises the default sample count, and keeps a chosen one', () => {
  const getSamples = (preset) => applyLightingPreset(preset, readParameters('clay')).samples;
  expect([getSamples(createPreset('mandelbox')), getSamples(view)]).toEqual([128, view.samples]);
});

test.for([
  ['keeps a placed lamp', undefined, true],
  ['removes a point light of a Mandelbulb3D file', 'mandelbulb3d', false],
])('a lighting preset %s', ([, model, expected]) => {
  const preset = createPreset('mandelbox', {
    lighting: { model, light3: { enabled: true, point: { position: [1, 2, 3] } } },
  });
  expect(Boolean(applyLightingPreset(preset, readParameters('gold')).lighting.light3?.point)).toBe(expected);
});
