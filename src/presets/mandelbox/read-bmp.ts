// Reads uncompressed Windows bitmaps. The npm decoders either need Node's Buffer or ignore the colour table.
import { toDataView } from '../../math/data-view.ts';
import type { Size } from '../../math/geometry.ts';
import { InputError } from '../../parameters/input-error.ts';

const FILE_HEADER_BYTES = 14;
const BIT_DEPTHS = [1, 4, 8, 24, 32];
const COMPRESSION = { none: 0, bitFields: 3 };
/** The red mask of BGRA pixels. */
const RED_MASK = 0xff_00_00;

export const hasBmpSignature = (bytes: Uint8Array): boolean => bytes[0] === 0x42 && bytes[1] === 0x4d;

/** Returns 8-bit RGB pixels, top row first. `assertSize` is called before they are allocated. */
export function readBmp(bytes: Uint8Array, assertSize: (size: Size) => void): Size & { data: Uint8Array } {
  const view = toDataView(bytes);
  const [pixelOffset, tableOffset] = [view.getUint32(10, true), FILE_HEADER_BYTES + view.getUint32(14, true)];
  const [width, signedHeight] = [view.getUint32(18, true), view.getInt32(22, true)];
  const [bitDepth, compression] = [view.getUint16(28, true), view.getUint32(30, true)];
  const isBgra = compression === COMPRESSION.bitFields && view.getUint32(54, true) === RED_MASK;
  if (!BIT_DEPTHS.includes(bitDepth) || !(compression === COMPRESSION.none || isBgra))
    throw new InputError(`the BMP image must be uncompressed, with ${BIT_DEPTHS.join(', ')} bits per pixel`);
  const height = Math.abs(signedHeight);
  assertSize({ width, height });

  const rowBytes = 4 * Math.ceil((width * bitDepth) / 32);
  const getColourOffset = (row: number, column: number): number => {
    const bitOffset = column * bitDepth;
    const offset = pixelOffset + rowBytes * (signedHeight < 0 ? row : height - 1 - row) + (bitOffset >> 3);
    if (bitDepth > 8) return offset;
    return tableOffset + 4 * ((view.getUint8(offset) >> (8 - bitDepth - (bitOffset % 8))) % 2 ** bitDepth);
  };
  const data = new Uint8Array(3 * width * height).map((_, index) => {
    const pixel = Math.floor(index / 3);
    return view.getUint8(getColourOffset(Math.floor(pixel / width), pixel % width) + 2 - (index % 3));
  });
  return { width, height, data };
}
