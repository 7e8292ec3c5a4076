import { toDataView } from '../../math/data-view.ts';
import { InputError } from '../../parameters/input-error.ts';
import { concatenateBytes } from '../concatenate-bytes.ts';

/** The signature and the version. */
const PREFIX_BYTES = 8;

/** An attribute of ours, first in the header: the length of the complete file, which shows if a copy is truncated. */
export const LENGTH_ATTRIBUTE = 'fileLength';
export const LENGTH_VALUE_OFFSET: number = PREFIX_BYTES + `${LENGTH_ATTRIBUTE}\0double\0`.length + 4;

const DAMAGE_MESSAGE = 'this EXR is damaged or cut short';

/** In the second byte of the version. */
const FLAGS = { tiled: 0x02, deep: 0x08, multipart: 0x10 };

/** The length of a value of each fixed-size type. */
const VALUE_BYTES = new Map(
  Object.entries({
    compression: 1,
    envmap: 1,
    lineOrder: 1,
    float: 4,
    int: 4,
    rational: 8,
    timecode: 8,
    v2f: 8,
    tiledesc: 9,
    v3f: 12,
    box2i: 16,
    chromaticities: 32,
  }),
);
/** Each channel is a name and 16 bytes. */
const CHANNEL_LIST = /^(?:[^\0]+\0[^]{16})*\0$/;

/** three's loader reads a value by its type alone, and loops forever if that takes it past the end of the file. */
const hasValidLength = (type: string, value: Uint8Array): boolean =>
  type === 'chlist'
    ? CHANNEL_LIST.test(new TextDecoder('latin1').decode(value))
    : value.length === (VALUE_BYTES.get(type) ?? value.length);

function readPartHeader(exr: Uint8Array, headerStart: number): { attributes: Map<string, Uint8Array>; end: number } {
  const attributes = new Map<string, Uint8Array>();
  const words = toDataView(exr);
  const readText = (start: number, end: number): string => new TextDecoder().decode(exr.subarray(start, end));
  let offset = headerStart;
  while (exr[offset] !== 0) {
    const nameEnd = exr.indexOf(0, offset);
    const typeEnd = exr.indexOf(0, nameEnd + 1);
    const start = typeEnd + 5;
    if (nameEnd < 0 || typeEnd < 0 || start > exr.length) throw new InputError(DAMAGE_MESSAGE);
    const end = start + words.getUint32(start - 4, true);
    const value = exr.subarray(start, end);
    if (!hasValidLength(readText(nameEnd + 1, typeEnd), value)) throw new InputError(DAMAGE_MESSAGE);
    attributes.set(readText(offset, nameEnd), value);
    offset = end;
  }
  return { attributes, end: offset + 1 };
}

export interface ExrHeader {
  /** The value of each attribute of the first part. */
  attributes: Map<string, Uint8Array>;
  /** The offset after the headers of all parts. */
  end: number;
  isTiled: boolean;
  isDeep: boolean;
  isMultipart: boolean;
}

/** `exr` may be truncated after its headers. */
export function readExrHeader(exr: Uint8Array): ExrHeader {
  const hasFlag = (flag: keyof typeof FLAGS): boolean => (exr[5]! & FLAGS[flag]) !== 0;
  const isMultipart = hasFlag('multipart');
  const firstPart = readPartHeader(exr, PREFIX_BYTES);
  let { end } = firstPart;
  if (isMultipart) {
    // The headers of the other parts are only validated. An empty one ends the list.
    while (exr[end] !== 0) end = readPartHeader(exr, end).end;
    end++;
  }
  return { ...firstPart, end, isTiled: hasFlag('tiled'), isDeep: hasFlag('deep'), isMultipart };
}

export const readExrAttributes = (exr: Uint8Array): Map<string, Uint8Array> => readExrHeader(exr).attributes;

/** ffmpeg 5 cannot open a file with a longer attribute. */
const MAX_TEXT_BYTES = 255;

const getPartName = (keyword: string, index: number): string => (index === 0 ? keyword : `${keyword} ${index + 1}`);
const isUtf8Continuation = (byte = 0): boolean => byte >> 6 === 0b10;

/** Splits each text between characters, into attributes named `keyword`, `keyword 2` and so on. */
export function splitTexts(texts: Record<string, string>): Record<string, string> {
  const attributes: Record<string, string> = {};
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  for (const [keyword, text] of Object.entries(texts)) {
    const bytes = new TextEncoder().encode(text);
    for (let index = 0, start = 0; start < bytes.length; index++) {
      let end = start + MAX_TEXT_BYTES;
      while (isUtf8Continuation(bytes[end])) end--;
      attributes[getPartName(keyword, index)] = decoder.decode(bytes.subarray(start, end));
      start = end;
    }
  }
  return attributes;
}

/** The inverse of `splitTexts` for one keyword. */
export function joinText(attributes: Map<string, Uint8Array>, keyword: string): Uint8Array | undefined {
  const parts: Uint8Array[] = [];
  while (attributes.has(getPartName(keyword, parts.length)))
    parts.push(attributes.get(getPartName(keyword, parts.length))!);
  return parts.length > 0 ? concatenateBytes(parts) : undefined;
}
