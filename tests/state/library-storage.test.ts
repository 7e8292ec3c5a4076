// oxlint-disable-next-line import/no-unassigned-import
import 'fake-indexeddb/auto';
import { clear } from 'idb-keyval';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { moveToTrash, refreshTrash, restoreFromTrash, useTrash } from '../../src/state/library-trash.ts';
import { addEntries, useLibrary } from '../../src/state/library.ts';
import { saveView } from '../../src/state/saved-view.ts';
import { libraryStore, trashStore } from '../../src/state/storage.ts';

const entry = { kind: 'preset', name: 'Ĉielo', savedAt: '2027-01-01T00:00:00.000Z', value: { version: 99 } };

const getLibraryRecords = () => useLibrary.getState().entries;
const getTrashRecords = () => useTrash.getState().records.map(([id, record]) => [id, record.entry]);

async function addRecord() {
  await addEntries([entry]);
  return getLibraryRecords()[0];
}

beforeEach(() => Promise.all([clear(libraryStore), clear(trashStore)]));
afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test('without crypto.subtle, a record has the id that version 0.2.0 computed with it', async () => {
  const digest = await crypto.subtle.digest('SHA-256', Buffer.from('["preset","Ĉielo",{"version":99}]'));
  vi.stubGlobal('crypto', {});
  expect(await addRecord()).toEqual([new BigUint64Array(digest).join('-'), entry]);
});

test.each([
  ['addEntries', addRecord],
  ['saveView', saveView],
])('%s requests persistent storage, and does not wait for the answer', async (_, save) => {
  const persist = vi.fn(() => new Promise(() => {}));
  vi.stubGlobal('navigator', { storage: { persist } });
  await save();
  expect(persist).toHaveBeenCalledOnce();
});

test('the library lists its newest entry first', async () => {
  const createEntry = (day) => ({ ...entry, name: `Day ${day}`, savedAt: `2027-01-0${day}T00:00:00.000Z` });
  await addEntries([2, 3, 1].map(createEntry));
  expect(getLibraryRecords().map(([, { name }]) => name)).toEqual(['Day 3', 'Day 2', 'Day 1']);
});

test('a deleted entry is restored from the stored trash, unchanged', async () => {
  const record = await addRecord();
  await moveToTrash(...record);
  expect(getLibraryRecords()).toEqual([]);
  useTrash.setState({ records: [] });
  await refreshTrash();
  await restoreFromTrash(getTrashRecords());
  expect([getLibraryRecords(), getTrashRecords()]).toEqual([[record], []]);
});

test('with full storage, an entry is deleted and stays restorable', async () => {
  const record = await addRecord();
  vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementationOnce(() => {
    throw new DOMException('', 'QuotaExceededError');
  });
  await moveToTrash(...record);
  expect(getLibraryRecords()).toEqual([]);
  await restoreFromTrash(getTrashRecords());
  expect([getLibraryRecords(), getTrashRecords()]).toEqual([[record], []]);
});

test.each([
  [29, 1],
  [31, 0],
])('after %i days the trash has %i records', async (dayCount, expectedCount) => {
  await moveToTrash(...(await addRecord()));
  vi.setSystemTime(Date.now() + dayCount * 86_400_000);
  await refreshTrash();
  expect(getTrashRecords()).toHaveLength(expectedCount);
});
