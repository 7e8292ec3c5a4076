import { deflateSync } from 'node:zlib';
import { encode as encodePng } from 'fast-png';
import { expect, test } from 'vitest';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { readBlobBytes, importFile, readRequiredBytes } from '../../src/formats/files.ts';
import { MAX_FILE_BYTES } from '../../src/formats/format.ts';
import { decodePng } from '../../src/formats/image/decode-png.ts';
import { writeChunk } from '../../src/formats/image/png-chunks.ts';
import { readGoldenFile, SAMPLE_TEXTS } from './samples.ts';

const importParameters = (parameters) => importFile(JSON.stringify({ version: 1, scene: 'mandelbrot', ...parameters }));
const createStops = (length) => Array.from({ length }, () => ({ position: 0, colour: '#000000' }));

test.each([
  ['view.re: has more than 200000 digits', 200_000, (n) => ({ view: { re: `-0.${'3'.repeat(n - 1)}` } })],
  ['view.im: has an exponent beyond ±200000', 200_000, (n) => ({ view: { im: `1e-${n}` } })],
  ['view.radius: expected a number from 1e-100000', 100_000, (n) => ({ view: { radius: `1e-${n}` } })],
  ['maxIterations: expected at most 2147483647', 2 ** 31 - 1, (n) => ({ maxIterations: n })],
  ['iterations: expected at most 5000', 5000, (n) => ({ scene: 'mandelbox', iterations: n })],
  ['image.height: expected at most 65535', 65_535, (n) => ({ image: { height: n } })],
  ['samples: expected at most 65536', 65_536, (n) => ({ samples: n })],
  ['palette.stops: expected at most 1024', 1024, (n) => ({ palette: { stops: createStops(n) } })],
  ['keyframes.0.time: expected at most 86400', 86_400, (n) => ({ animation: { keyframes: [{ time: n }] } })],
  [
    'animation.keyframes: expected at most 10000',
    10_000,
    (length) => ({ animation: { keyframes: Array.from({ length }, (_, time) => ({ time })) } }),
  ],
  ['formulas: expected at most 6', 6, (n) => ({ scene: 'mandelbox', formulas: Array(n).fill({ id: 'menger' }) })],
  [
    'distanceFunction.code: expected at most 20000',
    20_000,
    (n) => ({ scene: 'mandelbox', distanceFunction: { code: ' '.repeat(n) } }),
  ],
])(
  'importFile accepts the limit, and rejects limit + 1 with "%s"',
  async (expectedMessage, limit, createParameters) => {
    expect(await importParameters(createParameters(limit))).toHaveProperty('preset');
    await expect(importParameters(createParameters(limit + 1))).rejects.toThrow(expectedMessage);
  },
);

test.each([
  ['a preset', '{ "version": 1, "scene": "mandelbrot", "view": { "radius": "1e-999999999" } }'],
  ['a .kfr', 'Re: 0\nIm: 0\nZoom: 1e999999999'],
  ['a .f3.toml', 'location.real = "1e-999999999"'],
])('importFile rejects an exponent of 999999999 in %s', async (_, text) => {
  await expect(importFile(text)).rejects.toThrow('has an exponent beyond');
});

test('importFile accepts MAX_FILE_BYTES and rejects one byte more', async () => {
  const importPadded = async (length) => importFile(await readBlobBytes(new Blob([SAMPLE_TEXTS.kfr.padEnd(length)])));
  expect(await importPadded(MAX_FILE_BYTES)).toEqual(await importFile(SAMPLE_TEXTS.kfr));
  await expect(importPadded(MAX_FILE_BYTES + 1)).rejects.toThrow('at most 32 MB');
});

test('readRequiredBytes skips the pixel data of a 7 GB .m3i', async () => {
  const file = Buffer.from(readGoldenFile('inside.m3p'));
  for (const offset of [4, 8]) file.writeInt32LE(20_000, offset);
  const formulasOffset = 840 + 18 * 20_000 ** 2;
  const createReader = (formulas) => async (start, end) =>
    start === formulasOffset ? formulas : Buffer.concat([file.subarray(0, 840)], end - start);
  expect(Buffer.from(await readRequiredBytes(createReader(file.subarray(840))))).toEqual(file);
  await expect(readRequiredBytes(createReader(file.subarray(900)))).rejects.toThrow('cut short');
});

const smallPng = encodePng({ width: 1, height: 1, data: new Uint8Array(4) });
const compressedZeros = deflateSync(new Uint8Array(2 ** 25));

test.for([
  ['IDAT', compressedZeros, 'more data than 1 × 1 pixels need'],
  ['iCCP', Buffer.concat([Buffer.from('profile\0\0'), compressedZeros]), 'more data than 1 × 1 pixels need'],
  ['IHDR', Buffer.from(smallPng.subarray(16, 29)).fill(127, 1, 4), 'a second header'],
])('decodePng rejects a %s chunk that needs more memory than the first header declares', ([type, data, message]) => {
  const png = Buffer.concat([smallPng.subarray(0, 33), writeChunk(type, data), smallPng.subarray(33)]);
  expect(() => decodePng(png)).toThrow(message);
});

test.for(['\n', '"'])('importFile reads coordinates with a long run of %j between them', async (character) => {
  const { preset } = await importFile(`x = -0.75\ny = 0.1\n${character.repeat(500_000)} radius = 0.01`);
  expect(preset.view).toMatchObject({ re: '-0.75', im: '0.1', radius: '0.01' });
});

test('importFile accepts coordinates among 10,000 numbers, and rejects one more', async () => {
  const createText = (numberCount) => `x = -0.75, y = 0.1 ${'and 70 '.repeat(numberCount - 2)}`;
  expect((await importFile(createText(10_000))).preset.view).toMatchObject({ re: '-0.75', im: '0.1' });
  await expect(importFile(createText(10_001))).rejects.toThrow('more than 10000 numbers');
});

test('an animation pans between centres of 199,999 digits', async () => {
  const [from, to] = ['3', '7'].map((digit) => `0.${digit.repeat(199_998)}`);
  const keyframes = [{ time: 1, view: { re: to, im: to } }];
  const { preset } = await importParameters({ view: { re: from, im: from }, animation: { keyframes } });
  expect(Number(createAnimationSampler(preset)(0.5).view.re)).toBeCloseTo(5 / 9, 6);
});
