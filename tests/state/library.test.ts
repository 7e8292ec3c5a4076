import { expect, test } from 'vitest';
import { isLibraryFile, MAX_LIBRARY_BYTES, readLibraryFile, writeLibraryFile } from '../../src/state/library-file.ts';

const entries = [{ kind: 'preset', name: 'Ĉielo', savedAt: '2027-01-01T00:00:00.000Z', value: { version: 99 } }];
const text = writeLibraryFile(entries);

test.each([
  ['as it was written', text],
  ['with a byte-order mark and CRLF', `\uFEFF${JSON.stringify(JSON.parse(text), null, 2).replaceAll('\n', '\r\n')}`],
  ['with its keys sorted', JSON.stringify({ entries, fractalStudioLibrary: 1 })],
])('readLibraryFile preserves an unreadable entry of a library %s', async (_, content) => {
  const file = new Blob([content]);
  expect(await isLibraryFile(file)).toBe(true);
  expect(await readLibraryFile(file)).toEqual(entries);
});

test.each([
  ['truncated or damaged', new Blob([text.slice(0, -9)])],
  ['from a newer Fractal Studio', new Blob([text.replace(':1,', ':2,')])],
  ['at most 500 MB', { size: MAX_LIBRARY_BYTES + 1 }],
])('readLibraryFile rejects an invalid library with "%s"', async (cause, file) => {
  await expect(readLibraryFile(file)).rejects.toThrow(cause);
});

test('writeLibraryFile rejects a library that readLibraryFile would refuse as too large', () => {
  const entry = { ...entries[0], value: 'x'.repeat(MAX_LIBRARY_BYTES / 100) };
  expect(() => writeLibraryFile(Array(100).fill(entry))).toThrow('at most 500 MB');
});
