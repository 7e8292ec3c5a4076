import { Deflate as Deflater } from 'fflate';
import { concatenateBytes } from '../concatenate-bytes.ts';
import type { Deflate } from './zlib.ts';

/** A hash table of 2¹⁶ entries. The default has 2²⁰, and is allocated for each row of an EXR. */
const MEMORY_LEVEL = 4;

/** For the browser, whose `CompressionStream` has no sync flush. */
export const deflateStrip: Deflate = (bytes) => {
  const blocks: Uint8Array[] = [];
  const deflater = new Deflater({ level: 1, mem: MEMORY_LEVEL }, (block) => blocks.push(block));
  deflater.push(bytes);
  deflater.flush(true);
  return concatenateBytes(blocks);
};
