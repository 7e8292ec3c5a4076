// Encodes a PNG in strips of rows. Each strip is compressed independently, so strips can be encoded in parallel, and
// writing can resume after any strip.
import type { Size } from '../../math/geometry.ts';
import { adler32 } from './checksums.ts';
import { METRES_PER_INCH, type BitDepth, type Pixels, type Raster } from './pixels.ts';
import { toBigEndianBytes, writeChunk } from './png-chunks.ts';
import { PNG_SIGNATURE } from './signatures.ts';
import { writeTextChunk } from './png-text.ts';
import { createZlibFooter, ZLIB_HEADER, type Deflate } from './zlib.ts';

export interface PngStrip {
  chunk: Uint8Array<ArrayBuffer>;
  /** The Adler-32 and the length of the strip before compression. */
  checksum: number;
  length: number;
}

const COLOUR_TYPES = { grey: 0, rgb: 2, rgba: 6 };
export type ColourType = keyof typeof COLOUR_TYPES;

const PERCEPTUAL_INTENT = 0;
const UNIT_METRE = 1;
const AVERAGE_FILTER = 3;
const SUB_FILTER = 1;

/** A grey image holds data, and is not tagged as sRGB. */
export function encodePngHeader(
  size: Size,
  depth: BitDepth,
  dpi: number,
  texts: Record<string, string>,
  colourType: ColourType = 'rgb',
): Uint8Array[] {
  const density = toBigEndianBytes(Math.round(dpi / METRES_PER_INCH));
  return [
    PNG_SIGNATURE,
    writeChunk('IHDR', [
      ...toBigEndianBytes(size.width),
      ...toBigEndianBytes(size.height),
      depth,
      COLOUR_TYPES[colourType],
      0,
      0,
      0,
    ]),
    ...(colourType === 'grey' ? [] : [writeChunk('sRGB', [PERCEPTUAL_INTENT])]),
    writeChunk('pHYs', [...density, ...density, UNIT_METRE]),
    ...Object.entries(texts).map(([keyword, text]) => writeTextChunk(keyword, text)),
    writeChunk('IDAT', ZLIB_HEADER),
  ];
}

/** `Pixels` are stored as RGB. A `Raster` holds the samples of any colour type, big-endian. */
export function encodePngStrip(strip: Pixels | Raster, deflate: Deflate): PngStrip {
  const rows = 'rgba' in strip ? filterRows(strip) : filterRaster(strip);
  return { chunk: writeChunk('IDAT', deflate(rows)), checksum: adler32(rows), length: rows.length };
}

/** `checksum` is the combined Adler-32 of all strips. */
export function encodePngFooter(checksum: number): Uint8Array[] {
  return [writeChunk('IDAT', createZlibFooter(checksum)), writeChunk('IEND', [])];
}

/** Applies PNG's Average filter. The first row uses the Sub filter, so that strips are independent. */
function filterRaster({ width, height, bytes }: Raster): Uint8Array {
  const stride = bytes.length / height;
  const pixelBytes = stride / width;
  const rows = new Uint8Array(bytes.length + height);
  for (let y = 0, index = 0; y < height; y++) {
    rows[index + y] = y === 0 ? SUB_FILTER : AVERAGE_FILTER;
    for (let x = 0; x < stride; x++, index++) {
      const left = x < pixelBytes ? 0 : bytes[index - pixelBytes]!;
      rows[index + y + 1] = bytes[index]! - (y === 0 ? left : (left + bytes[index - stride]!) >> 1);
    }
  }
  return rows;
}

/** Like `filterRaster`, but drops alpha, and filters four bytes at a time. */
function filterRows({ width, height, depth, rgba }: Pixels): Uint8Array {
  const wordsPerPixel = depth / 8;
  const stride = width * wordsPerPixel;
  const words = new Uint32Array(rgba.buffer, rgba.byteOffset, height * stride);
  const rowBytes = 1 + 3 * stride;
  // Whole words are stored, and each pixel overwrites the previous alpha. The last pixel needs `wordsPerPixel` spare
  // bytes.
  const rows = new DataView(new ArrayBuffer(height * rowBytes + wordsPerPixel));
  for (let y = 0; y < height; y++) {
    rows.setUint8(y * rowBytes, y === 0 ? SUB_FILTER : AVERAGE_FILTER);
    for (let x = 0; x < stride; x++) {
      const wordIndex = y * stride + x;
      const left = x < wordsPerPixel ? 0 : words[wordIndex - wordsPerPixel]!;
      const residual = subtractBytes(
        words[wordIndex]!,
        y === 0 ? left : averageBytes(left, words[wordIndex - stride]!),
      );
      rows.setInt32(
        y * rowBytes + 1 + 3 * x + (x & (wordsPerPixel - 1)),
        depth === 8 ? residual : swapBytePairs(residual),
        true,
      );
    }
  }
  return new Uint8Array(rows.buffer, 0, height * rowBytes);
}

// SWAR: each function operates on the four bytes of a word, with no carry between them.
const averageBytes = (a: number, b: number): number => ((a & b) + (((a ^ b) & 0xfefefefe) >>> 1)) | 0;
const subtractBytes = (a: number, b: number): number => ((a | 0x80808080) - (b & 0x7f7f7f7f)) ^ ((a ^ ~b) & 0x80808080);
const swapBytePairs = (word: number): number => ((word & 0x00ff00ff) << 8) | ((word >>> 8) & 0x00ff00ff);
