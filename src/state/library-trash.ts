// Deleted library entries, which stay restorable across reloads and tabs.
import { delMany, entries, set } from 'idb-keyval';
import { create } from 'zustand';
import type { LibraryEntry } from './library-file.ts';
import { addEntries, removeFromLibrary } from './library.ts';
import { showNotification } from './notifications.ts';
import { trashStore } from './storage.ts';

export const TRASH_RETENTION_DAYS = 30;
const MILLISECONDS_PER_DAY = 86_400_000;

export interface TrashRecord {
  entry: LibraryEntry;
  /** In milliseconds since the epoch. */
  deletedAt: number;
}

/** Keyed by library id, most recently deleted first. */
export const useTrash = create<{ records: [id: string, record: TrashRecord][] }>(() => ({ records: [] }));

/** Records that exceeded the storage quota. They are kept in memory until the tab closes. */
const unstoredRecords = new Map<string, TrashRecord>();

/** Reads the trash again, and erases the records older than `TRASH_RETENTION_DAYS`. */
export async function refreshTrash(): Promise<void> {
  const records = [...new Map([...(await entries<string, TrashRecord>(trashStore)), ...unstoredRecords])];
  const isExpired = ([, { deletedAt }]: [string, TrashRecord]): boolean =>
    Date.now() - deletedAt > TRASH_RETENTION_DAYS * MILLISECONDS_PER_DAY;
  const expiredIds = records.filter(isExpired).map(([id]) => id);
  if (expiredIds.length > 0) await delMany(expiredIds, trashStore);
  useTrash.setState({
    records: records.filter((record) => !isExpired(record)).toSorted(([, a], [, b]) => b.deletedAt - a.deletedAt),
  });
}

export async function moveToTrash(id: string, entry: LibraryEntry): Promise<void> {
  const record = { entry, deletedAt: Date.now() };
  // Deleting is how the user frees storage, so it must succeed when the trash cannot be written.
  await set(id, record, trashStore).catch(() => {
    unstoredRecords.set(id, record);
    showNotification(
      `The browser’s storage is full, so “${entry.name}” can be put back only until this tab is closed or reloaded.`,
    );
  });
  await removeFromLibrary(id);
  await refreshTrash();
}

export async function restoreFromTrash(records: [id: string, entry: LibraryEntry][]): Promise<void> {
  await addEntries(records.map(([, entry]) => entry));
  await eraseFromTrash(records.map(([id]) => id));
}

export async function eraseFromTrash(ids: string[]): Promise<void> {
  for (const id of ids) unstoredRecords.delete(id);
  await delMany(ids, trashStore);
  await refreshTrash();
}
