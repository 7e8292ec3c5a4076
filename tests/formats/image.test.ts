import { writeFileSync } from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { importFile } from '../../src/formats/files.ts';
import { encodeBmpHeader, encodeBmpRows } from '../../src/formats/image/bmp.ts';
import { adler32, combineAdler32 } from '../../src/formats/image/checksums.ts';
import { decodePng } from '../../src/formats/image/decode-png.ts';
import { deflateStrip } from '../../src/formats/image/deflate.ts';
import { splitTexts } from '../../src/formats/image/exr-attributes.ts';
import { toBigEndianBytes, readChunks, writeChunk } from '../../src/formats/image/png-chunks.ts';
import { PNG_SIGNATURE } from '../../src/formats/image/signatures.ts';
import { createPresetMetadata } from '../../src/formats/image/png-preset.ts';
import { encodePngStrip, encodePngFooter, encodePngHeader } from '../../src/formats/image/png.ts';
import { InputError } from '../../src/parameters/input-error.ts';
import { getDefaultSize } from '../../src/presets/panorama.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createTempDirectory } from '../support/temp-directory.ts';
import { decodeWithFfmpeg, isInstalled } from '../support/external-tools.ts';
import { readImagePreset } from '../support/image-files.ts';
import { expectProperty, sampleWithSeed } from '../support/random.ts';

const createNoise = async (length) =>
  (await sampleWithSeed(fc.uint8Array({ minLength: length, maxLength: length }), 1))[0];
const dropAlpha = (channels) => [...channels].filter((_, index) => index % 4 < 3);

function encodePng({ width, height, depth, rgba }, stripRows, texts = {}) {
  const strips = [];
  for (let y = 0; y < height; y += stripRows) {
    const strip = {
      width,
      height: Math.min(stripRows, height - y),
      depth,
      rgba: rgba.subarray((y * width * depth) / 2),
    };
    strips.push(encodePngStrip(strip, deflateStrip));
  }
  const checksum = strips.reduce((sum, strip) => combineAdler32(sum, strip.checksum, strip.length), 1);
  return Buffer.concat([
    ...encodePngHeader({ width, height }, depth, 254, texts),
    ...strips.map(({ chunk }) => chunk),
    ...encodePngFooter(checksum),
  ]);
}

const SINGLE_PIXEL = { width: 1, height: 1, depth: 8, rgba: new Uint8Array(4) };

test('encodePngStrip output decodes to its pixels at 8 and 16 bits', async () => {
  const sizeArbitrary = fc.integer({ min: 1, max: 24 });
  await expectProperty(
    fc.property(
      sizeArbitrary,
      sizeArbitrary,
      sizeArbitrary,
      fc.constantFrom(8, 16),
      async (width, height, stripRows, depth) => {
        const rgba = await createNoise((width * height * depth) / 2);
        const png = encodePng({ width, height, depth, rgba }, stripRows);
        const decoded = decode(png, { checkCrc: true });
        expect([...decoded.data]).toEqual(dropAlpha(depth === 8 ? rgba : new Uint16Array(rgba.buffer)));
        expect(decoded.resolution).toEqual({ x: 10_000, y: 10_000, unit: 1 });
        // zlib checks the combined checksum.
        expect(inflateSync(Buffer.concat([...readChunks(png, 'IDAT')]))).toHaveLength(
          height * (1 + (3 * width * depth) / 8),
        );
      },
    ),
    40,
  );
});

test("combineAdler32 equals zlib's checksum for the bytes that maximise its sums", () => {
  const bytes = new Uint8Array(200_000).fill(255);
  const combined = combineAdler32(adler32(bytes.subarray(0, 70_001)), adler32(bytes.subarray(70_001)), 129_999);
  expect(toBigEndianBytes(combined)).toEqual([...deflateSync(bytes).subarray(-4)]);
});

test.runIf(isInstalled('ffmpeg'))('ffmpeg reads a BMP whose rows need padding', async () => {
  const pixels = { width: 5, height: 3, depth: 8, rgba: await createNoise(60) };
  const path = createTempDirectory()('image.bmp');
  writeFileSync(path, Buffer.concat([encodeBmpHeader(pixels, 300), encodeBmpRows(pixels)]));
  expect([...decodeWithFfmpeg(path)]).toEqual(dropAlpha(pixels.rgba));
});

test('importFile returns the preset of a PNG, and rejects a PNG without one', async () => {
  const preset = createPreset('mandelbrot', { title: 'Größe\0 ∞ 🐚', view: { re: `0.${'3'.repeat(500)}` } });
  expect(await importFile(encodePng(SINGLE_PIXEL, 1, createPresetMetadata(preset)))).toEqual({ preset, warnings: [] });
  await expect(importFile(encodePng(SINGLE_PIXEL, 1))).rejects.toThrow(/holds no preset/);
});

test('importFile returns the original preset or throws an InputError for a damaged PNG', async () => {
  const preset = createPreset('mandelbrot');
  const png = encodePng(SINGLE_PIXEL, 1, createPresetMetadata(preset));
  expect(await readImagePreset(png)).toEqual(preset);
  const offsetArbitrary = fc.nat(png.length - 1);
  const tryReadPreset = (bytes) => readImagePreset(bytes).catch((error) => error);
  await expectProperty(
    fc.property(
      offsetArbitrary,
      fc.nat(255),
      fc.option(offsetArbitrary, { nil: undefined, freq: 2 }),
      async (offset, byte, end) => {
        expect(await tryReadPreset(png.with(offset, byte).subarray(0, end))).toBeOneOf([
          preset,
          expect.any(InputError),
        ]);
      },
    ),
  );
});

test.for([
  ['1-bit grey', [1, 0], [0b01000000], {}, [0, 0, 0, 255, 255, 255, 255, 255]],
  ['grey with a transparent value', [8, 0], [7, 9], { tRNS: [0, 9] }, [7, 7, 7, 255, 9, 9, 9, 0]],
  ['grey with alpha', [8, 4], [1, 2, 3, 4], {}, [1, 1, 1, 2, 3, 3, 3, 4]],
  ['16-bit colour', [16, 2], [1, 1, 2, 2, 3, 3, 255, 255, 0, 0, 128, 128], {}, [1, 2, 3, 255, 255, 0, 128, 255]],
  ['a 4-bit palette', [4, 3], [0x10], { PLTE: [1, 2, 3, 4, 5, 6], tRNS: [99] }, [4, 5, 6, 255, 1, 2, 3, 99]],
])('decodePng converts %s to RGBA', ([, depthAndType, row, chunks, rgba]) => {
  const header = [...toBigEndianBytes(2), ...toBigEndianBytes(1), ...depthAndType, 0, 0, 0];
  const allChunks = { IHDR: header, ...chunks, IDAT: deflateSync(Uint8Array.of(0, ...row)), IEND: [] };
  const png = Buffer.concat([
    PNG_SIGNATURE,
    ...Object.entries(allChunks).map(([type, data]) => writeChunk(type, data)),
  ]);
  expect([...decodePng(png).rgba]).toEqual(rgba);
});

test('a panorama has a 2:1 default size, and only its PNG has the GPano tag', () => {
  const panorama = createPreset('mandelbox', { camera: { lens: 'panorama' } });
  expect(getDefaultSize(panorama)).toEqual({ width: 2160, height: 1080 });
  const getXmp = (preset) => createPresetMetadata({ ...preset, image: { width: 64, height: 32 } })['XML:com.adobe.xmp'];
  expect(getXmp(panorama)).toMatch(/ProjectionType>equirectangular<.*FullPanoWidthPixels>64</);
  expect(getXmp(createPreset('mandelbox'))).toBeUndefined();
});

test('splitTexts fits each EXR attribute in 255 bytes, and splits no character', () => {
  const text = 'é€😀'.repeat(100);
  const parts = Object.values(splitTexts({ title: text }));
  expect(parts.join('')).toBe(text);
  expect(Math.max(...parts.map((part) => Buffer.byteLength(part)))).toBeLessThanOrEqual(255);
});
