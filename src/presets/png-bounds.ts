import { strFromU8, Unzlib } from 'fflate';
import { toDataView } from '../math/data-view.ts';
import type { Size } from '../math/geometry.ts';
import { InputError } from '../parameters/input-error.ts';

const SIGNATURE_BYTES = 8;
/** The length, the type and the CRC. */
export const CHUNK_OVERHEAD_BYTES = 12;
/** 16-bit RGBA, and a filter byte. */
const MAX_BYTES_PER_PIXEL = 9;
const MAX_PROFILE_BYTES = 2 ** 24;
/** DEFLATE expands by at most 1032 times, so one block of input gives at most 4 MB. */
const INFLATE_BLOCK_BYTES = 4096;

export function readPngSize(png: Uint8Array): Size {
  const words = toDataView(png);
  return { width: words.getUint32(16), height: words.getUint32(20) };
}

/** Yields each chunk. `start` is the offset of its length field, and `data` is shorter than that if `png` is truncated. */
export function* iterateChunks(png: Uint8Array): Generator<{ type: string; start: number; data: Uint8Array }> {
  const words = toDataView(png);
  for (let start = SIGNATURE_BYTES; start + CHUNK_OVERHEAD_BYTES <= png.length;) {
    const data = png.subarray(start + 8, start + 8 + words.getUint32(start));
    yield { type: strFromU8(png.subarray(start + 4, start + 8), true), start, data };
    start += CHUNK_OVERHEAD_BYTES + data.length;
  }
}

/** Throws if a PNG would decompress to more than the size in its header needs. fast-png allocates without a limit. */
export function assertPngIsBounded(png: Uint8Array): void {
  const { width, height } = readPngSize(png);
  let remainingBytes = MAX_BYTES_PER_PIXEL * width * height + MAX_PROFILE_BYTES;
  function countBytes({ length }: Uint8Array): void {
    remainingBytes -= length;
    if (remainingBytes < 0) throw new InputError(`the PNG holds more data than ${width} × ${height} pixels need`);
  }
  const pixelInflater = new Unzlib(countBytes);
  for (const { type, start, data } of iterateChunks(png)) {
    if (type === 'IEND') return;
    if (type === 'IHDR' && start > SIGNATURE_BYTES) throw new InputError('the PNG has a second header');
    if (type === 'IDAT') pushBlocks(pixelInflater, data);
    // A profile follows its name, a terminator and a compression method.
    if (type === 'iCCP') pushBlocks(new Unzlib(countBytes), data.subarray(data.indexOf(0) + 2));
  }
}

/** Passes `compressed` to `inflater` in blocks, between which its callback can throw. */
export function pushBlocks(inflater: Unzlib, compressed: Uint8Array): void {
  for (let start = 0; start < compressed.length; start += INFLATE_BLOCK_BYTES)
    inflater.push(compressed.subarray(start, start + INFLATE_BLOCK_BYTES));
}
