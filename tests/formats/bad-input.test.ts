import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { importFile, importPreset, exportPreset } from '../../src/formats/files.ts';
import { encodeExrHeader } from '../../src/formats/image/exr.ts';
import { writeChunk } from '../../src/formats/image/png-chunks.ts';
import { InputError } from '../../src/parameters/input-error.ts';
import { parsePreset } from '../../src/presets/preset.ts';
import { expectProperty } from '../support/random.ts';
import { createJpegWithComment, createPngWithComment, readGoldenFile, SAMPLE_TEXTS } from './samples.ts';

const KEYS = /^[\w.]+(?=:| =)|\b(index|color|title)(?==)|^GIMP Palette/gm;

describe.each(Object.entries(SAMPLE_TEXTS))('%s', (format, text) => {
  test.each([
    ['a byte-order mark', `\uFEFF${text}`],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR alone', text.replaceAll('\n', '\r')],
    ['no-break spaces', text.replaceAll(' ', '\u00a0')],
    ['blank lines', `\n\n${text.replaceAll('\n', '\n\n')}`],
    ['spaces around values', text.replaceAll(/(:|=| =)/g, '$1  ').replaceAll(/(?<!\\)\n/g, '  \n')],
    ['no last line end', text.trimEnd()],
    ['keys in capitals', text.replaceAll(KEYS, (key) => key.toUpperCase())],
  ])('importFile gives the same result with %s, regardless of the file name', async (_, variant) => {
    expect(await importFile(variant, 'download.m3p')).toEqual(await importFile(text, `expected.${format}`));
  });
});

test.each(Object.keys(SAMPLE_TEXTS))('importFile ignores forum markup around a %s file', async (format) => {
  const expected = await importFile(SAMPLE_TEXTS[format]);
  expect(await importFile(`\`\`\`text\n${SAMPLE_TEXTS[format]}\`\`\`\n`)).toEqual(expected);
  expect(await importFile(`[code]\n${SAMPLE_TEXTS[format]}[/code]`)).toEqual(expected);
  expect(await importFile(`[CODE]${SAMPLE_TEXTS[format].trimEnd()}[/CODE]`)).toEqual(expected);
  expect(await importFile(SAMPLE_TEXTS[format].replaceAll(/^/gm, '> '))).toEqual(expected);
});

test('importFile joins the wrapped digits of a Kalles Fraktaler location', async () => {
  const expected = await importFile(SAMPLE_TEXTS.kfr);
  for (const separator of ['\n', ' ', ' \n\n'])
    expect(await importFile(SAMPLE_TEXTS.kfr.replaceAll(/[\d,]{20}/g, `$&${separator}`))).toEqual(expected);
  expect(await importFile(`${SAMPLE_TEXTS.kfr.replaceAll(/^(Re|Im): /gm, '$1:\n')}2019\n`)).toEqual(expected);
});

const FRAGMENTS = [
  '',
  '-',
  '0',
  '1e999',
  '9'.repeat(30),
  'NaN',
  '"',
  '{',
  '}',
  ':',
  '=',
  ',',
  '\n',
  '\0',
  '\xff\xff',
  '\xf0\x7f',
];
const editArbitrary = fc.record({
  position: fc.nat(),
  deleteCount: fc.constantFrom(0, 1, 1, 2, 8, 1e9),
  fragment: fc.oneof(
    fc.constantFrom(...FRAGMENTS).map((fragment) => Buffer.from(fragment, 'latin1')),
    fc.uint8Array({ maxLength: 8 }),
  ),
  overwrites: fc.constantFrom(true, true, true, false),
});

function applyEdit(bytes, { position, deleteCount, fragment, overwrites }) {
  const offset = position % (bytes.length + 1);
  return Buffer.concat([
    bytes.subarray(0, offset),
    fragment,
    bytes.subarray(offset + (overwrites ? fragment.length : deleteCount)),
  ]);
}

/** Resolves to the value of `promise`, or to undefined if it rejects with a one-line `InputError`. */
async function catchInputError(promise) {
  try {
    return await promise;
  } catch (error) {
    if (error instanceof InputError && /^.{1,500}$/.test(error.message)) return undefined;
    throw error;
  }
}

const oldFile = Buffer.from(readGoldenFile('inside.m3p')).fill(27, 0, 1).fill(2, 841, 842);
const files = Object.entries({
  ...SAMPLE_TEXTS,
  m3p: readGoldenFile('julia-asymmetric.m3p'),
  'old m3p': oldFile,
  exr: encodeExrHeader({ width: 1, height: 1 }, {}, { Fraktaler3: SAMPLE_TEXTS.f3 }),
  jpg: createJpegWithComment(SAMPLE_TEXTS.kfr),
  png: createPngWithComment(writeChunk('tEXt', Buffer.from(`Comment\0${SAMPLE_TEXTS.f3}`))),
});

test.each(files)(
  'importPreset returns a valid preset or a one-line InputError for each mutation of a %s file',
  async (_, original) => {
    const counts = { imported: 0, rejected: 0 };
    const property = fc.property(fc.array(editArbitrary, { minLength: 1, maxLength: 4 }), async (edits) => {
      const result = await catchInputError(importPreset(edits.reduce(applyEdit, Buffer.from(original))));
      counts[result ? 'imported' : 'rejected']++;
      if (!result) return;
      const { preset } = result;
      expect(JSON.stringify(parsePreset(JSON.parse(JSON.stringify(preset))))).toBe(JSON.stringify(preset));
      // A fixed limit, because the search for an automatic one takes seconds.
      const [exported, fileName] =
        preset.scene === 'mandelbox' ? [preset, 'again.txt'] : [{ ...preset, maxIterations: 100 }, 'again.kfr'];
      await catchInputError(exportPreset(exported, fileName));
    });
    await expectProperty(property, 150);
    // An importer that rejected every input would satisfy the property.
    expect(counts.imported).toBeGreaterThan(0);
    expect(counts.rejected).toBeGreaterThan(0);
  },
);
