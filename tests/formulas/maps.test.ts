import { readFileSync } from 'node:fs';
import { encode as encodePng } from 'fast-png';
import { encode as encodeJpeg } from 'jpeg-js';
import { expect, test } from 'vitest';
import { exportPreset, importFile } from '../../src/formats/files.ts';
import { cpuOperations, toTuple } from '../../src/formulas/3d/cpu-operations.ts';
import { decodedMaps, getMapAtlas } from '../../src/formulas/3d/maps/map-images.ts';
import { createCpuMapSampler } from '../../src/formulas/3d/maps/map-sampler.ts';
import { importMap } from '../../src/presets/mandelbox/decode-map.ts';
import { embedMaps, listMissingMaps } from '../../src/presets/mandelbox/embed-maps.ts';
import { removeSlot } from '../../src/presets/mandelbox/slots.ts';
import { createPreset } from '../../src/presets/preset.ts';

const { real, vector } = cpuOperations;
const closeTo = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));

/** An 8 × 4 image that is black, except for one red pixel. */
const createImpulsePng = (column, row) =>
  encodePng({ width: 8, height: 4, channels: 3, data: new Uint8Array(96).with(3 * (8 * row + column), 255) });

const createShape = (mapNumbers) =>
  createPreset('mandelbox', { formulas: [...mapNumbers.map((map) => ({ id: 'map-translate', map })), {}] });

/** Returns the sampler's methods on tuples, for the image files in `files`, by map number. */
async function createSampler(files) {
  const shape = await embedMaps(createShape(Object.keys(files).map(Number)), async (mapNumber) => files[mapNumber]);
  const { sampleFlat, sampleSphere } = createCpuMapSampler(getMapAtlas(shape));
  return {
    sampleFlat: (mapNumber, u, v) => toTuple(sampleFlat(real(mapNumber), vector(u, v, 0))),
    sampleSphere: (mapNumber, direction) => toTuple(sampleSphere(real(mapNumber), vector(...direction))),
  };
}

// The uniform cubic B-spline is 2/3 at 0, 23/48 at 1/2, 1/6 at 1 and 1/48 at 3/2.
test.for([
  [0, 0, (2 / 3) * (2 / 3)],
  [0.5 / 8, 0, (23 / 48) * (2 / 3)],
  [-1.5 / 8, 0, (1 / 48) * (2 / 3)],
  [3 + 1 / 8, -2.25, (1 / 6) * (1 / 6)],
  [2 / 8, 0, 0],
])('sampleFlat at (%f, %f) filters pixel (0, 0) with a wrapping B-spline', async ([u, v, expected]) => {
  const { sampleFlat } = await createSampler({ 1: createImpulsePng(0, 0) });
  expect(sampleFlat(1, u, v)).toEqual(closeTo([expected, 0, 0]));
});

test.for([
  [[0, 1, 0], 4, 2],
  [[3, 0, 0], 2, 2],
  [[-1, 0, 1], 6, 1],
])('sampleSphere maps the direction %j to column %i and row %i', async ([direction, column, row]) => {
  const { sampleSphere } = await createSampler({ 1: createImpulsePng(column, row) });
  expect(sampleSphere(1, direction)[0]).toBeCloseTo(4 / 9, 6);
});

const SIZE = { width: 2, height: 2 };
test.for([
  [
    'a 16-bit grey PNG',
    encodePng({ ...SIZE, channels: 1, depth: 16, data: new Uint16Array(4).fill(300) }),
    Array(3).fill(300 / 65_535),
    6,
  ],
  [
    'a 2-bit grey PNG',
    encodePng({ ...SIZE, channels: 1, depth: 2, data: Uint8Array.of(0x50, 0x50) }),
    Array(3).fill(1 / 3),
    6,
  ],
  [
    'an indexed PNG',
    encodePng({ ...SIZE, channels: 1, data: new Uint8Array(4), palette: [[51, 102, 255]] }),
    [0.2, 0.4, 1],
    6,
  ],
  ['a JPEG', encodeJpeg({ ...SIZE, data: Array(4).fill([51, 102, 255, 255]).flat() }, 100).data, [0.2, 0.4, 1], 1],
])(
  '%s is sampled beside a map of another size, and an unknown number gives zeros',
  async ([, bytes, expected, digits]) => {
    const { sampleFlat } = await createSampler({ 1: createImpulsePng(0, 3), 7: bytes });
    expect(sampleFlat(7, 0.3, 0.1)).toEqual(closeTo(expected, digits));
    expect(sampleFlat(2, 0, 0.75)).toEqual([0, 0, 0]);
  },
);

const readBitmap = (name) => readFileSync(`tests/fixtures/bitmaps/${name}`);

// ImageMagick and ffmpeg wrote these files from one image, whose width of 5 needs padding at every bit depth.
test.for(['4-bit.bmp', '8-bit.bmp', '24-bit.bmp', '32-bit.bmp'])('%s has the pixels of the PNG', (name) => {
  const [actual, expected] = [name, 'source.png'].map((file) => decodedMaps.get(importMap(1, readBitmap(file))));
  expect(actual).toEqual(expected);
});

/** A JPEG whose frame header claims 4096 × 4096 pixels. */
const largeJpeg = encodeJpeg({ ...SIZE, data: new Uint8Array(16) }).data;
largeJpeg.set([16, 0, 16, 0], largeJpeg.indexOf('ffc0', 0, 'hex') + 5);

test.for([
  [largeJpeg, 'the limit is 2048 a side'],
  [Uint8Array.from(readBitmap('24-bit.bmp')).with(18, 0), 'has no pixels'],
  [Buffer.concat([createImpulsePng(0, 0).subarray(0, 33), createImpulsePng(0, 0).subarray(8)]), 'a second header'],
  [readBitmap('24-bit.bmp').subarray(0, 70), 'not a readable BMP image'],
  [Uint8Array.from(readBitmap('8-bit.bmp')).with(30, 1), 'must be uncompressed'],
  [new TextEncoder().encode('not an image'), 'not a readable PNG or JPEG image'],
  [createImpulsePng(0, 0).subarray(0, 50), 'not a readable PNG or JPEG image'],
  [encodePng({ width: 2049, height: 1, channels: 1, data: new Uint8Array(2049) }), 'the limit is 2048 a side'],
])('importMap rejects invalid file %#, and names the map', ([bytes, reason]) => {
  expect(() => importMap(12, bytes)).toThrow(new RegExp(`^maps.12: .*${reason}`));
});

test('a preset file carries its maps, and importFile decodes them', async () => {
  const preset = await embedMaps(createShape([3]), async () => createImpulsePng(5, 1));
  const { bytes } = await exportPreset(preset, 'view.json');
  decodedMaps.clear();
  expect((await importFile(bytes)).preset).toEqual(preset);
  expect(decodedMaps.get(preset.maps[3])).toMatchObject({ width: 8, height: 4 });
});

test('embedMaps leaves an unavailable map missing, and removeSlot removes an unused one', async () => {
  const preset = await embedMaps(createShape([3, 4]), async (mapNumber) => mapNumber === 3 && createImpulsePng(0, 0));
  expect(listMissingMaps(preset)).toEqual([4]);
  expect(removeSlot(preset, 0)).not.toHaveProperty('maps');
});
