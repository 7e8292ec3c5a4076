import type { Size } from '../../math/geometry.ts';
import { METRES_PER_INCH, type Pixels } from './pixels.ts';

const FILE_HEADER_BYTES = 14;
const HEADER_BYTES = FILE_HEADER_BYTES + 40;

export const MAX_BMP_BYTES = 2 ** 32 - 1;

const getRowStride = (width: number): number => 4 * Math.ceil((3 * width) / 4);

export const getBmpLength = ({ width, height }: Size): number => HEADER_BYTES + getRowStride(width) * height;

export function encodeBmpHeader(size: Size, dpi: number): Uint8Array {
  const header = new DataView(new ArrayBuffer(HEADER_BYTES));
  const density = Math.round(dpi / METRES_PER_INCH);
  header.setUint16(0, 0x424d); // "BM"
  header.setUint32(2, getBmpLength(size), true);
  header.setUint32(10, HEADER_BYTES, true);
  header.setUint32(14, HEADER_BYTES - FILE_HEADER_BYTES, true);
  header.setInt32(18, size.width, true);
  header.setInt32(22, -size.height, true); // Top row first, which is the order of rendering.
  header.setUint16(26, 1, true); // Planes.
  header.setUint16(28, 24, true); // Bits per pixel.
  header.setUint32(34, getBmpLength(size) - HEADER_BYTES, true);
  header.setInt32(38, density, true);
  header.setInt32(42, density, true);
  return new Uint8Array(header.buffer);
}

export function encodeBmpRows({ width, height, rgba }: Pixels): Uint8Array {
  const stride = getRowStride(width);
  const rows = new Uint8Array(stride * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const sourceOffset = 4 * (y * width + x);
      const targetOffset = y * stride + 3 * x;
      rows[targetOffset] = rgba[sourceOffset + 2]!;
      rows[targetOffset + 1] = rgba[sourceOffset + 1]!;
      rows[targetOffset + 2] = rgba[sourceOffset]!;
    }
  }
  return rows;
}
