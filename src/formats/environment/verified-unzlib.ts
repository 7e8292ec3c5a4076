import { unzlibSync } from 'fflate';
import { toDataView } from '../../math/data-view.ts';
import { adler32 } from '../image/checksums.ts';

/** Decompresses a zlib stream, and throws if its checksum differs, which fflate ignores. For three's EXR loader. */
export function unzlibAndVerify(stream: Uint8Array): Uint8Array {
  const bytes = unzlibSync(stream);
  if (adler32(bytes) !== toDataView(stream).getUint32(stream.length - 4))
    throw new Error('a chunk has the wrong checksum');
  return bytes;
}
