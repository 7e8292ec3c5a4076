// Encodes a scanline OpenEXR file in strips of rows. Each row is compressed alone (ZIPS), so strips can be encoded in
// parallel, and writing can resume after any row.
import { sumBy } from 'es-toolkit';
import type { Size } from '../../math/geometry.ts';
import { concatenateBytes } from '../concatenate-bytes.ts';
import { adler32 } from './checksums.ts';
import type { Raster } from './pixels.ts';
import { EXR_SIGNATURE } from './signatures.ts';
import { createZlibFooter, ZLIB_HEADER, type Deflate } from './zlib.ts';

/** Values of one channel. The array's type is the channel's. */
type ChannelValues = Uint32Array | Float16Array | Float32Array;
export type Channels = Record<string, ChannelValues>;

/** A number is stored as a double, and a BigInt as a 32-bit integer. */
export type Attributes = Record<string, string | number | bigint>;

export interface ExrStrip {
  bytes: Uint8Array<ArrayBuffer>;
  /** The length of each row's chunk in `bytes`. */
  chunkLengths: number[];
}

/** The size of an entry in the table of chunk offsets, which follows the header. */
export const OFFSET_BYTES = 8;

const VERSION = 2;
const ZIPS_COMPRESSION = 2;
const INCREASING_Y = 0;
/** In the order of their type numbers. */
const CHANNEL_TYPES = [Uint32Array, Float16Array, Float32Array];

const toBytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);
const encodeText = (text: string): Uint8Array => new TextEncoder().encode(text);
const encodeIntegers = (...values: number[]): Uint8Array => toBytes(Int32Array.from(values));
const encodeFloats = (...values: number[]): Uint8Array => toBytes(Float32Array.from(values));
export const encodeDouble = (value: number): Uint8Array => toBytes(Float64Array.of(value));

/** The format requires channels in the order of their names' bytes. */
const sortChannels = (channels: Channels): [string, ChannelValues][] =>
  Object.entries(channels).toSorted(([a], [b]) => (a < b ? -1 : 1));

const encodeAttribute = (name: string, type: string, value: Uint8Array): Uint8Array =>
  concatenateBytes([encodeText(`${name}\0${type}\0`), encodeIntegers(value.length), value]);

/** `attributes` come first, in their order. Only the names and types of `channels` are used. */
export function encodeExrHeader({ width, height }: Size, channels: Channels, attributes: Attributes): Uint8Array {
  const channelList = sortChannels(channels).flatMap(([name, values]) => [
    encodeText(`${name}\0`),
    // The type, "not perceptually linear" with padding, and no subsampling in x or y.
    encodeIntegers(
      CHANNEL_TYPES.findIndex((type) => values instanceof type),
      0,
      1,
      1,
    ),
  ]);
  const window = encodeIntegers(0, 0, width - 1, height - 1);
  return concatenateBytes([
    EXR_SIGNATURE,
    encodeIntegers(VERSION),
    ...Object.entries(attributes).map(([name, value]) => {
      if (typeof value === 'string') return encodeAttribute(name, 'string', encodeText(value));
      if (typeof value === 'number') return encodeAttribute(name, 'double', encodeDouble(value));
      return encodeAttribute(name, 'int', encodeIntegers(Number(value)));
    }),
    encodeAttribute('channels', 'chlist', concatenateBytes([...channelList, Uint8Array.of(0)])),
    encodeAttribute('compression', 'compression', Uint8Array.of(ZIPS_COMPRESSION)),
    encodeAttribute('dataWindow', 'box2i', window),
    encodeAttribute('displayWindow', 'box2i', window),
    encodeAttribute('lineOrder', 'lineOrder', Uint8Array.of(INCREASING_Y)),
    encodeAttribute('pixelAspectRatio', 'float', encodeFloats(1)),
    encodeAttribute('screenWindowCenter', 'v2f', encodeFloats(0, 0)),
    encodeAttribute('screenWindowWidth', 'float', encodeFloats(1)),
    Uint8Array.of(0),
  ]);
}

/**
 * Lays out uncompressed scanlines: in each row, all the values of one channel and then of the next. `fillRow` writes
 * row `y` into `row`, which is one row long.
 */
export function packScanlines({ width, height }: Size, row: Channels, fillRow: (y: number) => void): Raster {
  const planes = sortChannels(row).map(([, values]) => toBytes(values));
  const bytes = new Uint8Array(height * sumBy(planes, ({ length }) => length));
  for (let y = 0, offset = 0; y < height; y++) {
    fillRow(y);
    for (const plane of planes) {
      bytes.set(plane, offset);
      offset += plane.length;
    }
  }
  return { width, height, bytes };
}

/** Compresses the result of `packScanlines`, whose first row is `firstRow` of the image. */
export function encodeExrStrip({ height, bytes }: Raster, firstRow: number, deflate: Deflate): ExrStrip {
  const rowLength = bytes.length / height;
  const chunks = Array.from({ length: height }, (_, y) => {
    const row = bytes.subarray(y * rowLength, (y + 1) * rowLength);
    const residuals = computeResiduals(row);
    const compressed = concatenateBytes([ZLIB_HEADER, deflate(residuals), createZlibFooter(adler32(residuals))]);
    // A reader takes a chunk of the row's full length as uncompressed.
    const data = compressed.length < rowLength ? compressed : row;
    return concatenateBytes([encodeIntegers(firstRow + y, data.length), data]);
  });
  return { bytes: concatenateBytes(chunks), chunkLengths: chunks.map(({ length }) => length) };
}

/** ZIP's predictor: the even bytes and then the odd bytes, each as its difference from the previous one plus 128. */
function computeResiduals(row: Uint8Array): Uint8Array {
  const residuals = new Uint8Array(row.length);
  let [previous, length] = [128, 0];
  for (const start of [0, 1]) {
    for (let index = start; index < row.length; index += 2) {
      residuals[length++] = row[index]! - previous + 128;
      previous = row[index]!;
    }
  }
  return residuals;
}

/** Encodes the table entries of consecutive chunks, the first of which is at `position` in the file. */
export function encodeChunkOffsets(position: number, chunkLengths: number[]): Uint8Array {
  let end = position;
  return toBytes(BigUint64Array.from(chunkLengths, (length) => BigInt((end += length) - length)));
}
