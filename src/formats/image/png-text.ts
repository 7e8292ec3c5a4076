import { strFromU8, strToU8, Unzlib } from 'fflate';
import { InputError } from '../../parameters/input-error.ts';
import { CHUNK_OVERHEAD_BYTES, pushBlocks } from '../../presets/png-bounds.ts';
import { concatenateBytes } from '../concatenate-bytes.ts';
import { MAX_FILE_BYTES, type ReadRange } from '../format.ts';
import { readChunks, writeChunk } from './png-chunks.ts';
import { PNG_SIGNATURE } from './signatures.ts';

const TEXT_CHUNK_TYPES = ['iTXt', 'tEXt', 'zTXt'];

export const writeTextChunk = (keyword: string, text: string): Uint8Array =>
  // After the keyword: its terminator, "not compressed", a compression method, no language, no translated keyword.
  writeChunk('iTXt', strToU8(`${keyword}\0\0\0\0\0${text}`));

/** Returns the first text stored under `keyword`, in any case. `png` may be truncated after its chunk. */
export function readPngText(png: Uint8Array, keyword: string): Uint8Array | undefined {
  const header = `${keyword.toLowerCase()}\0`;
  for (const type of TEXT_CHUNK_TYPES) {
    for (const data of readChunks(png, type)) {
      if (strFromU8(data.subarray(0, header.length), true).toLowerCase() !== header) continue;
      const content = data.subarray(header.length);
      if (type === 'tEXt') return content;
      if (type === 'zTXt') return inflateText(content.subarray(1));
      const text = content.subarray(content.indexOf(0, content.indexOf(0, 2) + 1) + 1);
      return content[0] ? inflateText(text) : text;
    }
  }
  return undefined;
}

function inflateText(compressed: Uint8Array): Uint8Array {
  const blocks: Uint8Array[] = [];
  let length = 0;
  const inflater = new Unzlib((block) => {
    blocks.push(block);
    length += block.length;
    if (length > MAX_FILE_BYTES) throw new InputError(`the text in this PNG exceeds ${MAX_FILE_BYTES / 2 ** 20} MB`);
  });
  try {
    pushBlocks(inflater, compressed);
    inflater.push(new Uint8Array(), true);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError('this PNG is damaged: its text cannot be decompressed');
  }
  return concatenateBytes(blocks);
}

/**
 * Reduces a large PNG, whose first bytes are `start`, to its signature and text chunks. The text may follow the pixel
 * data, which is scanned only if no view is stored before it.
 */
export async function readTextChunks(start: Uint8Array, read: ReadRange): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [PNG_SIGNATURE];
  let [block, blockOffset, remainingBytes, hasView] = [start, 0, MAX_FILE_BYTES, false];
  async function readBuffered(offset: number, length: number): Promise<Uint8Array> {
    if (offset + length > blockOffset + block.length)
      [block, blockOffset] = [await read(offset, offset + MAX_FILE_BYTES), offset];
    return new Uint8Array(block.subarray(offset - blockOffset, offset - blockOffset + length));
  }
  for (let offset = PNG_SIGNATURE.length; ;) {
    const header = await readBuffered(offset, 8);
    const type = strFromU8(header.subarray(4), true);
    if (!/^[a-z]{4}$/i.test(type) || type === 'IEND' || (type === 'IDAT' && hasView)) return concatenateBytes(chunks);
    const length = new DataView(header.buffer).getUint32(0) + CHUNK_OVERHEAD_BYTES;
    if (TEXT_CHUNK_TYPES.includes(type) && length <= remainingBytes) {
      const chunk = await readBuffered(offset, length);
      chunks.push(chunk);
      remainingBytes -= length;
      hasView ||= /^(Fractal Studio|Comment)/i.test(strFromU8(chunk.subarray(8, 32), true));
    }
    offset += length;
  }
}
