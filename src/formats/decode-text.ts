import { attempt } from 'es-toolkit';

/** Encoding detection takes time linear in its input, and this many bytes suffice. */
const SAMPLE_BYTES = 2 ** 16;

/** The detector gives this confidence to any encoding in which the bytes are merely valid. */
const BASELINE_CONFIDENCE = 10;

/** Encodings that the detector knows and `TextDecoder` does not. */
const UNSUPPORTED_ENCODINGS = /^(UTF-32|ISO-2022)/;

/** Decodes a text file of any common encoding, without its byte-order mark. */
export async function decodeText(bytes: Uint8Array): Promise<string> {
  // Valid UTF-8 bypasses the detector, which ranks Latin-1 above it in English text with few accents.
  const [, utf8] = attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  if (utf8 !== null && !utf8.includes('\0')) return utf8;
  const { analyse } = await import('chardet');
  const match = analyse(bytes.subarray(0, SAMPLE_BYTES)).find(
    ({ name, confidence }) => confidence > BASELINE_CONFIDENCE && !UNSUPPORTED_ENCODINGS.test(name),
  );
  return new TextDecoder(match?.name ?? 'windows-1252').decode(bytes);
}
