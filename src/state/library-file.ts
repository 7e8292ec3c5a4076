// The library's entries, and the file that holds them.
import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { InputError } from '../parameters/input-error.ts';
import { validate } from '../parameters/validate.ts';

const LIBRARY_VERSION = 1;

/** Just below V8's maximum string length of 512 MB. */
export const MAX_LIBRARY_BYTES = 500 * 2 ** 20;

/** `value` is validated only when the entry is opened, so an entry that this version cannot parse is preserved. */
const entrySchema = z.looseObject({
  kind: z.string(),
  name: z.string(),
  savedAt: z.iso.datetime({ offset: true }),
  thumbnail: z.string().startsWith('data:image/').optional(),
  value: z.unknown(),
});

export type LibraryEntry = z.output<typeof entrySchema>;

export function writeLibraryFile(libraryEntries: LibraryEntry[]): string {
  const serialise = (fileEntries: LibraryEntry[]): string =>
    `${JSON.stringify({ fractalStudioLibrary: LIBRARY_VERSION, entries: fileEntries })}\n`;
  // Measured per entry, with its comma, because the whole text could exceed the maximum string length.
  const entryByteCount = sumBy(libraryEntries, (entry) => new TextEncoder().encode(JSON.stringify(entry)).length + 1);
  if (serialise([]).length + entryByteCount > MAX_LIBRARY_BYTES) {
    throw new InputError(`A library file holds at most ${MAX_LIBRARY_BYTES / 2 ** 20} MB. Delete some entries first.`);
  }
  return serialise(libraryEntries);
}

/** Looks for the `fractalStudioLibrary` key, which is the first, or the last if a tool has sorted the keys. */
export const isLibraryFile = async (file: Blob): Promise<boolean> =>
  /[{,]\s*"fractalStudioLibrary"\s*:/.test(await new Blob([file.slice(0, 200), file.slice(-200)]).text());

export async function readLibraryFile(file: Blob): Promise<LibraryEntry[]> {
  if (file.size > MAX_LIBRARY_BYTES)
    throw new InputError(`a library may have at most ${MAX_LIBRARY_BYTES / 2 ** 20} MB`);
  const version = z.int().max(LIBRARY_VERSION, 'this library is from a newer Fractal Studio; update to open it');
  const schema = z.object({ fractalStudioLibrary: version, entries: z.array(entrySchema) });
  try {
    return validate(schema, JSON.parse(await file.text())).entries;
  } catch (error) {
    throw error instanceof SyntaxError ? new InputError('this library is truncated or damaged') : error;
  }
}
