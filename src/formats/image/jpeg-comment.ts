import { InputError } from '../../parameters/input-error.ts';
import { concatenateBytes } from '../concatenate-bytes.ts';

const MARKER_PREFIX = 0xff;
const START_OF_SCAN = 0xda;
const END_OF_IMAGE = 0xd9;
const COMMENT = 0xfe;

/** Joins the comment segments before the pixel data. A long text spans several, as each holds under 64 kB. */
export function readJpegComment(jpeg: Uint8Array): Uint8Array {
  const segments: Uint8Array[] = [];
  for (let offset = 2; ;) {
    const [prefix, marker, lengthHigh, lengthLow] = jpeg.subarray(offset, offset + 4);
    if (prefix === MARKER_PREFIX && (marker === START_OF_SCAN || marker === END_OF_IMAGE)) break;
    if (prefix !== MARKER_PREFIX || lengthLow === undefined) throw new InputError('this JPEG is damaged or cut short');
    // A repeated prefix is padding. The length includes its own two bytes.
    const end = marker === MARKER_PREFIX ? offset + 1 : offset + 2 + 256 * lengthHigh! + lengthLow;
    if (marker === COMMENT) segments.push(jpeg.subarray(offset + 4, jpeg[end - 1] === 0 ? end - 1 : end));
    offset = end;
  }
  return concatenateBytes(segments);
}
