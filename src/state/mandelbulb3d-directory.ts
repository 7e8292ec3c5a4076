// The page's copy of the user's Mandelbulb3D directory. Only Chromium can keep a handle to a directory, and it asks for
// permission again on each visit, so the formula files and the maps are copied into IndexedDB, by file name.
import { delMany, get, keys, setMany } from 'idb-keyval';
import { createDirectory, isSameName, type Mandelbulb3dDirectory } from '../formats/mandelbulb3d/directory.ts';
import { showNotification } from './notifications.ts';
import { directoryStore, requestPersistentStorage } from './storage.ts';

/** The files that the browser's storage rejected, which stay available until the page closes. */
const unsavedFiles = new Map<string, Uint8Array>();

/** Blocked storage has no files. */
const listStoredNames = (): Promise<string[]> => keys<string>(directoryStore).catch(() => []);

/** Resolves to undefined if no file has been added. */
export async function loadStoredDirectory(): Promise<Mandelbulb3dDirectory | undefined> {
  const fileNames = [...new Set([...unsavedFiles.keys(), ...(await listStoredNames())])];
  if (fileNames.length === 0) return undefined;
  return createDirectory(
    fileNames,
    async (name) => unsavedFiles.get(name) ?? (await get<Uint8Array>(name, directoryStore))!,
  );
}

/** Each of `files` replaces the stored file of its name. */
export async function addDirectoryFiles(files: [fileName: string, bytes: Uint8Array][]): Promise<void> {
  const differsInCase = (storedName: string): boolean =>
    files.some(([name]) => name !== storedName && isSameName(name, storedName));
  try {
    await setMany(files, directoryStore);
    await delMany((await listStoredNames()).filter(differsInCase), directoryStore);
    for (const [name] of files) unsavedFiles.delete(name);
    requestPersistentStorage();
  } catch {
    for (const [name, bytes] of files) unsavedFiles.set(name, bytes);
    showNotification(
      'The browser’s storage is full or blocked, so these files are remembered only until the page closes.',
    );
  }
}
