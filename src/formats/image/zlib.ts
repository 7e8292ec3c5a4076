import { toBigEndianBytes } from './png-chunks.ts';

/** Compresses into raw DEFLATE blocks that end on a byte boundary, none of them marked as the last. */
export type Deflate = (bytes: Uint8Array) => Uint8Array;

export const ZLIB_HEADER: Uint8Array = Uint8Array.of(0x78, 0x01);

const EMPTY_LAST_BLOCK = [0x03, 0x00];

/** Ends a zlib stream whose uncompressed bytes have the Adler-32 `checksum`. */
export const createZlibFooter = (checksum: number): Uint8Array =>
  Uint8Array.of(...EMPTY_LAST_BLOCK, ...toBigEndianBytes(checksum));
