import { expect, test } from 'vitest';
import { importFile, importPreset } from '../../src/formats/files.ts';
import { SAMPLE_TEXTS } from './samples.ts';

const listStops = ({ stops }) => stops.map(({ position, colour }) => [position, colour]);

test('importFile reads the first 256 colours of a Fractint map', async () => {
  const stops = listStops((await importFile(`${SAMPLE_TEXTS.map}1 2 3\nwords`)).palettes[0]);
  expect([stops.length, stops[0], stops[255]]).toEqual([256, [0, '#0007ff'], [255 / 256, '#ff0700']]);
});

test('importFile pads a short Fractint map with grey, with a warning', async () => {
  const { palettes, warnings } = await importFile('1 2 3\n');
  expect(palettes[0].stops.slice(0, 3).map(({ colour }) => colour)).toEqual(['#010203', '#282828', '#282828']);
  expect(warnings[0]).toContain('after 1 of 256');
});

test('importFile reads the name and stops of a GIMP palette', async () => {
  const [palette] = (await importFile(SAMPLE_TEXTS.gpl)).palettes;
  expect([palette.name, ...listStops(palette)]).toEqual(['Dusk', [0, '#ff8000'], [0.5, '#000040']]);
});

test('importFile returns every gradient of an Ultra Fractal file', async () => {
  expect((await importFile(SAMPLE_TEXTS.ugr)).palettes.map((palette) => [palette.name, ...listStops(palette)])).toEqual(
    [
      ['Red {and} blue', [0.25, '#0000ff'], [0.75, '#ff0000']],
      ['second', [0, '#00ff00']],
    ],
  );
  expect((await importPreset(SAMPLE_TEXTS.ugr)).warnings).toEqual(['This is the first of 2 palettes.']);
});

test('importFile ignores the location in a .kfp', async () => {
  const { palettes } = await importFile(`${SAMPLE_TEXTS.kfr}FractalType: 60`, 'Mine.KFP');
  expect(palettes).toEqual([(await importFile(SAMPLE_TEXTS.kfr)).preset.palette]);
  expect((await importFile('Colors: 1,2,3,')).palettes.map(listStops)).toEqual([[[0, '#030201']]]);
});

test.each([
  [SAMPLE_TEXTS.ugr.slice(0, 70), 'cut short'],
  [SAMPLE_TEXTS.ugr.replace('color=255', 'color=red'), 'is damaged'],
  [`${SAMPLE_TEXTS.gpl}12 34`, 'line 7'],
  ['GIMP Palette\n', 'no colours'],
  [`GIMP Palette\n${'1 2 3\n'.repeat(1025)}`, 'the maximum is 1024'],
])('importFile rejects an invalid palette with its cause (%#)', async (text, cause) => {
  await expect(importFile(text)).rejects.toThrow(cause);
});
