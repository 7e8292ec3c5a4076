import type { Size } from '../../math/geometry.ts';

const HEADER_BYTES = 128;
const MAGIC_AND_VERSION = [0x93, ...new TextEncoder().encode('NUMPY'), 1, 0];

/** Encodes the .npy header of a little-endian f64 array of shape (height, width), or (height, width, channelCount). */
export function encodeNpyHeader({ width, height }: Size, channelCount = 1): Uint8Array {
  const length = HEADER_BYTES - MAGIC_AND_VERSION.length - 2;
  const shape = channelCount > 1 ? [height, width, channelCount] : [height, width];
  const description = `{'descr': '<f8', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`;
  const text = new TextEncoder().encode(`${description.padEnd(length - 1)}\n`);
  return Uint8Array.of(...MAGIC_AND_VERSION, length, 0, ...text);
}
