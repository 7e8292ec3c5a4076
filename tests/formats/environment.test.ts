import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { range } from 'es-toolkit';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convertEnvironmentFile, loadEnvironmentImage } from '../../src/formats/environment/data-url.ts';
import { decodeEnvironment } from '../../src/formats/environment/decode.ts';
import { reduceImage } from '../../src/formats/environment/radiance-image.ts';
import { readExrHeader } from '../../src/formats/image/exr-attributes.ts';
import { encodeExrHeader } from '../../src/formats/image/exr.ts';
import { InputError } from '../../src/parameters/input-error.ts';
import { encodeRunLengthHdr, toDataUrl } from '../support/environment-files.ts';
import { isInstalled } from '../support/external-tools.ts';
import { expectProperty } from '../support/random.ts';

const [WIDTH, HEIGHT] = [16, 8];
const getColour = (x, y) => [1 + x, 2 + 4 * y, 8];

/** ffmpeg's encoder is independent of three's loader. */
function encodeExr(compression, format) {
  const planes = [1, 2, 0].flatMap((channel) =>
    Array.from({ length: WIDTH * HEIGHT }, (_, index) => getColour(index % WIDTH, Math.floor(index / WIDTH))[channel]),
  );
  const source = `-v error -f rawvideo -pix_fmt gbrpf32le -s ${WIDTH}x${HEIGHT} -i -`.split(' ');
  return execFileSync(
    'ffmpeg',
    [...source, '-c:v', 'exr', '-compression', compression, '-format', format, '-f', 'image2pipe', '-'],
    { input: Float32Array.from(planes) },
  );
}

function expectTestImage({ width, height, rgb }) {
  expect([width, height]).toEqual([WIDTH, HEIGHT]);
  const expected = Array.from({ length: WIDTH * HEIGHT }, (_, index) =>
    getColour(index % WIDTH, Math.floor(index / WIDTH)),
  ).flat();
  // RGBE has 8 bits relative to the largest channel, which is up to 32.
  expect(Math.max(...expected.map((value, index) => Math.abs(rgb[index] - value)))).toBeLessThan(0.2);
}

describe.skipIf(!isInstalled('ffmpeg')).each([
  ['a Radiance file', () => encodeRunLengthHdr(WIDTH, HEIGHT, getColour)],
  ['an uncompressed EXR', () => encodeExr('none', 'float')],
  ['a ZIP EXR of half floats', () => encodeExr('zip16', 'half')],
  ['a run-length EXR', () => encodeExr('rle', 'float')],
])('%s', (_, encodeFile) => {
  test('decodes with its top row first', async () => {
    expectTestImage(await decodeEnvironment(encodeFile()));
  });

  test('keeps its values in a preset', async () => {
    expectTestImage(await loadEnvironmentImage(await convertEnvironmentFile(new Blob([encodeFile()]))));
  });

  test('is rejected with an InputError wherever it is truncated', async () => {
    const bytes = encodeFile();
    for (let length = 0; length < bytes.length; length++)
      await expect(decodeEnvironment(bytes.subarray(0, length)), `${length} bytes`).rejects.toThrow(InputError);
  });
});

test.each([
  ['a PNG', '\x89PNG', 'not a Radiance (.hdr) or OpenEXR (.exr) image'],
  [
    'an oversized header',
    '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 50000 +X 100000\n',
    'it is 100000 × 50000; the limit is 8192 × 4096',
  ],
  ['an empty image', '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 0 +X 0\n', 'a size of 0 × 0'],
  ['rows from the bottom', '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+Y 1 +X 1\nabcd', 'its pixel order is "+Y 1 +X 1"'],
  ['missing pixels', '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\nabcd', 'it is truncated'],
])('decodeEnvironment names the cause for %s', async (_, text, message) => {
  await expect(decodeEnvironment(Buffer.from(text, 'latin1'))).rejects.toThrow(message);
});

test('loadEnvironmentImage names the parameter of a damaged image', async () => {
  const dataUrl = toDataUrl(encodeRunLengthHdr(WIDTH, HEIGHT, getColour).subarray(0, -1));
  await expect(loadEnvironmentImage(dataUrl)).rejects.toThrow(/^pathTracing\.environment\.image: .*truncated/);
});

test('reduceImage keeps the power of a single bright texel', async () => {
  const computePower = ({ width, height, rgb }) =>
    rgb.reduce(
      (sum, value, index) =>
        sum + (value * Math.sin((Math.PI * (Math.floor(index / 3 / width) + 0.5)) / height)) / (width * height),
      0,
    );
  await expectProperty(
    fc.asyncProperty(fc.nat(3 * 128 * 64 - 1), async (index) => {
      const image = { width: 128, height: 64, rgb: new Float32Array(3 * 128 * 64).with(index, 1e5) };
      expect(computePower(reduceImage(image, { width: 32, height: 16 })) / computePower(image)).toBeCloseTo(1, 2);
    }),
    20,
  );
});

test('decodeEnvironment does not quote a loader’s internal error', async () => {
  const exr = encodeExrHeader({ width: 1, height: 1 }, { R: new Float32Array(1) }, {});
  const emptyChunk = new Uint8Array(16);
  const withoutChannels = Buffer.from(
    Buffer.concat([exr, emptyChunk]).toString('latin1').replace('channels', 'channelz'),
    'latin1',
  );
  await expect(decodeEnvironment(withoutChannels)).rejects.toThrow(/^it is damaged or unsupported$/);
});

test.for([
  ['a value that is shorter than its type', 'compression\0compression\0', 'compression\0box2i\0'],
  ['a channel list that ends within a channel', /(chlist\0[^]{4})R\0/, '$1RR'],
  ['a second part that is truncated', /^([^]{5})\0([^]*)$/, '$1\u0010$2name'],
])('decodeEnvironment rejects an EXR header with %s', async ([, pattern, replacement]) => {
  const header = Buffer.from(encodeExrHeader({ width: 1, height: 1 }, { R: new Float32Array(1) }, {})).toString(
    'latin1',
  );
  await expect(decodeEnvironment(Buffer.from(header.replace(pattern, replacement), 'latin1'))).rejects.toThrow(
    'this EXR is damaged',
  );
});

/** The OpenEXR library wrote these files. Each has 48 × 40 pixels, in blocks of 16 × 16 of one colour. */
const readExrFixture = (name) => readFileSync(new URL(`../fixtures/exr/${name}.exr`, import.meta.url));

describe.for(['piz', 'dwaa', 'zip-float-depth', 'zip-mipmap'])('decodeEnvironment of %s.exr', (name) => {
  test('returns its colours', async () => {
    const { rgb } = await decodeEnvironment(readExrFixture(name));
    const expected = range(40).flatMap((y) => range(48).flatMap((x) => [1 + (x >> 4), 1 + (y >> 4), 2]));
    // DWA is lossy.
    expect(Math.max(...expected.map((value, index) => Math.abs(rgb[index] - value)))).toBeLessThan(0.05);
  });

  test('rejects a file that ends in its table or its first chunks', async () => {
    const exr = readExrFixture(name);
    const { end } = readExrHeader(exr);
    for (let length = end; length < end + 200; length++)
      await expect(decodeEnvironment(exr.subarray(0, length)), `${length} bytes`).rejects.toThrow('it is truncated');
  });
});

test.for([
  ['piz-float-depth', 'it mixes half and float channels with PIZ compression'],
  ['zip-integer-id', 'it has a channel of integers'],
  ['zip-float-red', 'its colour channels differ in type'],
])('decodeEnvironment rejects %s.exr, which the loader would misread', async ([name, message]) => {
  await expect(decodeEnvironment(readExrFixture(name))).rejects.toThrow(message);
});

test('decodeEnvironment rejects a ZIP EXR with a damaged byte, unless its pixels are unchanged', async () => {
  const exr = readExrFixture('zip-float-depth');
  const expected = await decodeEnvironment(exr);
  // After a table of three offsets, and the chunk's row and length.
  const start = readExrHeader(exr).end + 32;
  const errorMessages = [];
  for (const offset of range(start, start + exr.readUint32LE(start - 4))) {
    const image = await decodeEnvironment(exr.with(offset, exr[offset] ^ 1)).catch(({ message }) => {
      errorMessages.push(message);
      return expected;
    });
    expect(image, `offset ${offset}`).toEqual(expected);
  }
  expect(errorMessages).toContain('it is damaged or unsupported: a chunk has the wrong checksum');
});

/** After a table of two offsets. */
const findFirstChunk = (exr) => readExrHeader(exr).end + 16;

test.for([
  ['a chunk before the first row', 'piz', findFirstChunk, -32, 'chunk 0 has an invalid'],
  ['two chunks for one row', 'piz', findFirstChunk, 32, 'chunk 1 has an invalid'],
  ['a billion DWA coefficients', 'dwaa', (exr) => findFirstChunk(exr) + 8 + 64, 1e9, 'chunk 0 has an invalid'],
  ['a value per million pixels', 'piz', (exr) => exr.indexOf('chlist') + 21, 1e6, 'its subsampling is not supported'],
  ['more pixels than its width', 'piz', (exr) => exr.indexOf('dataWindow') + 29, 46, 'too many values'],
])('decodeEnvironment rejects an EXR with %s', async ([, name, findOffset, value, message]) => {
  const exr = readExrFixture(name);
  exr.writeInt32LE(value, findOffset(exr));
  await expect(decodeEnvironment(exr)).rejects.toThrow(message);
});
