import { sha256 } from '@noble/hashes/sha2.js';
import { del, entries, setMany } from 'idb-keyval';
import { create } from 'zustand';
import { paletteSchema, type Palette } from '../presets/palette.ts';
import type { LibraryEntry } from './library-file.ts';
import { libraryStore, requestPersistentStorage } from './storage.ts';

type NewEntry = { kind: 'preset' | 'palette'; name: string; value: unknown; thumbnail?: string };

/** Newest first. */
export const useLibrary = create<{ entries: [id: string, entry: LibraryEntry][] }>(() => ({ entries: [] }));

/** Reads the library again, which another tab may have changed. */
export async function refreshLibrary(): Promise<void> {
  const stored = await entries<string, LibraryEntry>(libraryStore);
  useLibrary.setState({ entries: sortEntries(stored) });
}

/** Newest first, then by id, so that the order does not depend on that of `records`. */
export const sortEntries = (records: [id: string, entry: LibraryEntry][]): [id: string, entry: LibraryEntry][] =>
  records.toSorted(([idA, a], [idB, b]) => b.savedAt.localeCompare(a.savedAt) || (idA < idB ? -1 : 1));

/** Each entry is stored under the hash of its contents, so different entries never overwrite each other. */
export async function addEntries(newEntries: LibraryEntry[]): Promise<void> {
  const records = newEntries.map((entry): [string, LibraryEntry] => [computeEntryId(entry), entry]);
  await setMany(records, libraryStore);
  requestPersistentStorage();
  await refreshLibrary();
}

/** Insecure contexts lack `crypto.subtle`, so a library computes the SHA-256. */
function computeEntryId({ kind, name, value }: LibraryEntry): string {
  const hash = sha256(new TextEncoder().encode(JSON.stringify([kind, name, value])));
  return new BigUint64Array(hash.buffer).join('-');
}

export const saveToLibrary = (entry: NewEntry): Promise<void> =>
  addEntries([{ ...entry, savedAt: new Date().toISOString() }]);

export async function removeFromLibrary(id: string): Promise<void> {
  await del(id, libraryStore);
  await refreshLibrary();
}

export function getLibraryPalettes(library: [id: string, entry: LibraryEntry][]): Palette[] {
  return library.flatMap(([, { kind, value }]) => (kind === 'palette' && paletteSchema.safeParse(value).data) || []);
}
