import { readFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { importFile } from '../../src/formats/files.ts';
import { builtInPalettes } from '../../src/presets/palettes.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openMandelboxRenderer } from '../support/mandelbox-renderer.ts';

const harness = openMandelboxRenderer();
const FRAME = { width: 16, height: 9 };
const MAP_NUMBER = 1001;

const greenPng = encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(0, 255, 0) });

/** Imports a file that has the colour map `MAP_NUMBER`, from a directory whose file of that number is `mapBytes`. */
function importWithColourMap(mapBytes, projection = 0) {
  const file = readFileSync('tests/fixtures/mandelbulb3d-shading/default.m3p');
  Object.assign(file, { 435: MAP_NUMBER % 256, 548: MAP_NUMBER >> 8, 556: projection });
  const directory = { formulaNames: [], readMap: async (mapNumber) => mapNumber === MAP_NUMBER && mapBytes };
  return importFile(file, 'view.m3p', { directory });
}

/** Of the centre pixel, which is on the surface. */
async function renderGreenFraction(preset) {
  const pixels = await harness.renderPixels(preset, createFullViewport(FRAME, 1));
  const [red, green, blue] = pixels.slice(4 * (4 * FRAME.width + 8));
  return green / (red + green + blue);
}

test.for([0, 1, 2, 3])('a green colour map with projection %i makes the surface green', async (projection) => {
  const { preset } = await importWithColourMap(greenPng, projection);
  expect(await renderGreenFraction(preset)).toBeGreaterThan(0.7);
});

test('an edited palette replaces the colour map', async () => {
  const { preset } = await importWithColourMap(greenPng);
  expect(await renderGreenFraction({ ...preset, palette: builtInPalettes.ember })).toBeLessThan(0.5);
});

test.for([
  [undefined, 'it needs the image 1001 from M3Maps'],
  [greenPng.subarray(0, 40), 'not a readable PNG or JPEG'],
])('a preset opens without its missing or damaged colour map, with the cause (%#)', async ([bytes, cause]) => {
  const { preset, warnings } = await importWithColourMap(bytes);
  expect([preset.maps, warnings]).toEqual([undefined, [expect.stringContaining(cause)]]);
});
