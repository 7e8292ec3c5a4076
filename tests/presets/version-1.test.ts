// What users saved in format version 1. The files never change: every later version must open them as they were.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importPreset } from '../../src/formats/files.ts';
import { decodePng } from '../../src/formats/image/decode-png.ts';
import { parsePreset } from '../../src/presets/preset.ts';
import { readLibraryFile } from '../../src/state/library-file.ts';
import { getLibraryPalettes } from '../../src/state/library.ts';
import { readLink } from '../../src/state/link.ts';
import { computeMeanAbsoluteError } from '../support/exporter.ts';
import { renderOnDawn } from '../support/image.ts';

const readFrozenFile = (name) => readFileSync(`tests/fixtures/version-1/${name}`);
const importFrozenPreset = async (name) => (await importPreset(readFrozenFile(name))).preset;
const readFrozenLibrary = () => readLibraryFile(new Blob([readFrozenFile('library.json')]));

const presetLoaders = {
  plane: () => importFrozenPreset('plane.json'),
  space: () => importFrozenPreset('space.json'),
  'plane-defaults': () => importFrozenPreset('plane-defaults.json'),
  'space-defaults': () => importFrozenPreset('space-defaults.json'),
  link: async () => (await readLink(new URL(readFrozenFile('link.txt').toString()).hash)).preset,
  library: async () => parsePreset((await readFrozenLibrary())[0].value),
};

test.each(Object.keys(presetLoaders))('%s of version 1 renders its stored image', async (name) => {
  const { rgba, ...size } = decodePng(readFrozenFile(`${name}.png`));
  const { data } = await renderOnDawn(await presetLoaders[name](), size);
  expect(computeMeanAbsoluteError(data, rgba)).toBeLessThan(1.5);
});

test.each(['plane', 'space'])('%s of version 1 keeps every value', async (name) => {
  const { version: _, ...values } = JSON.parse(readFrozenFile(`${name}.json`));
  expect(await presetLoaders[name]()).toMatchObject(values);
});

test('a library of version 1 keeps its names and palettes', async () => {
  const entries = await readFrozenLibrary();
  expect(entries.map(({ name }) => name)).toEqual(['Woodblock waves', 'Evening']);
  expect(getLibraryPalettes([...entries.entries()])).toEqual([
    JSON.parse(readFrozenFile('library.json')).entries[1].value,
  ]);
});
