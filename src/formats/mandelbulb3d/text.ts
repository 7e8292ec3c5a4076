// The text form used in forums: the binary file in base 64, with a custom alphabet and the least significant bits
// first.
import { InputError } from '../../parameters/input-error.ts';
import { FILE_BYTES, HYBRID_START, hybridStruct, SLOT_BYTES, slotsStruct, SLOTS_START } from './layout.ts';
import { MODES } from './shape.ts';

const DIGITS = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const MIN_TEXT_VERSION = 16;
const MAX_TITLE_LENGTH = 48;

export function encodeBytes(bytes: Uint8Array): string {
  let digits = '';
  for (let offset = 0; offset < bytes.length; offset += 3) {
    const group = bytes[offset]! | ((bytes[offset + 1] ?? 0) << 8) | ((bytes[offset + 2] ?? 0) << 16);
    for (const shift of [0, 6, 12, 18]) digits += DIGITS[(group >> shift) & 63];
  }
  return digits;
}

export function decodeBytes(digits: string): Uint8Array {
  const groups = digits.match(/..../g) ?? [];
  const numbers = groups.map((quartet) =>
    Array.from(quartet).reduceRight((sum, digit) => 64 * sum + DIGITS.indexOf(digit), 0),
  );
  return Uint8Array.from(numbers.flatMap((group) => [group, group >> 8, group >> 16]));
}

const sanitiseTitle = (title: string): string =>
  Array.from(title.replaceAll(/[{}\p{Cc}\s]+/gu, ' ').trim())
    .slice(0, MAX_TITLE_LENGTH)
    .join('')
    .trim();

export function encodeTextBlock(file: Uint8Array, title = 'Fractal Studio'): string {
  const slotCount =
    MODES[hybridStruct.get(file).mode] === 'interpolate'
      ? 2
      : slotsStruct.get(file).findLastIndex(({ count }) => count !== 0) + 1;
  const copy = file.slice();
  hybridStruct.set(copy, { slotsInText: slotCount });
  const end = HYBRID_START + 3 * Math.ceil((SLOTS_START - HYBRID_START + SLOT_BYTES * slotCount) / 3);
  const lines = encodeBytes(copy.subarray(0, end)).match(/.{1,80}/g)!;
  return `Mandelbulb3Dv18{\r\n${lines.join('\r\n')}}\r\n{Titel: ${sanitiseTitle(title)}}\r\n`;
}

/** Decodes the first parameter block in `text`, ignoring surrounding text, line wrapping and quotation marks. */
export function decodeTextBlock(text: string): { bytes: Uint8Array; title?: string } {
  const { version, body, end, title } =
    /Mandelbulb3Dv(?<version>\d+)\s*\{(?<body>[^{}]*)(?<end>\}?)(?:[\s>]*\{\s*Titel\s*:(?<title>[^}\r\n]*))?/i.exec(
      text,
    )!.groups!;
  if (Number(version) < MIN_TEXT_VERSION) {
    throw new InputError(`this Mandelbulb3D text is of version ${version}, whose layout is too old to read`);
  }
  if (!end) throw new InputError('this Mandelbulb3D text is cut short: its closing } is missing');
  // Forums turn three dots into an ellipsis, which a program that misreads the encoding replaces with U+FFFD.
  const digits = body!.replaceAll(/[…\ufffd]/g, '...').replaceAll(/[\s>\p{Cf}]/gu, '');
  const invalidCharacter = /[^./0-9A-Za-z]/u.exec(digits);
  if (invalidCharacter)
    throw new InputError(`this Mandelbulb3D text is damaged: it contains ${JSON.stringify(invalidCharacter[0])}`);

  const slotCount = Math.floor(((3 * digits.length) / 4 - SLOTS_START) / SLOT_BYTES);
  const length = SLOTS_START + SLOT_BYTES * slotCount;
  if (slotCount < 1 || length > FILE_BYTES || digits.length !== 4 * Math.ceil(length / 3)) {
    throw new InputError('this Mandelbulb3D text is damaged: characters have been lost or added');
  }
  const bytes = new Uint8Array(FILE_BYTES);
  slotsStruct.set(
    bytes,
    slotsStruct.get(bytes).map((slot) => ({ ...slot, number: -1 })),
  );
  bytes.set(decodeBytes(digits).subarray(0, length));
  return { bytes, title: sanitiseTitle(title ?? '') || undefined };
}
