import { strToU8 } from 'fflate';
import { toDataView } from '../../math/data-view.ts';
import { InputError } from '../../parameters/input-error.ts';
import { CHUNK_OVERHEAD_BYTES, iterateChunks } from '../../presets/png-bounds.ts';
import { crc32 } from './checksums.ts';

export const toBigEndianBytes = (word: number): number[] => [24, 16, 8, 0].map((shift) => (word >>> shift) & 255);

export function writeChunk(type: string, data: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  const chunk = new Uint8Array(data.length + CHUNK_OVERHEAD_BYTES);
  chunk.set(toBigEndianBytes(data.length));
  chunk.set(strToU8(type), 4);
  chunk.set(data, 8);
  chunk.set(toBigEndianBytes(crc32(chunk.subarray(4, -4))), chunk.length - 4);
  return chunk;
}

/** Yields the data of each chunk of `type`. Throws if its CRC does not match. */
export function* readChunks(png: Uint8Array, type: string): Generator<Uint8Array> {
  for (const { start, data } of iterateChunks(png).filter((chunk) => chunk.type === type)) {
    const end = start + 8 + data.length;
    if (end + 4 > png.length || crc32(png.subarray(start + 4, end)) !== toDataView(png).getUint32(end))
      throw new InputError('this PNG is damaged or cut short');
    yield data;
  }
}
