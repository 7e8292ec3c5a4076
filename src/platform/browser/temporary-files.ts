// Files in the origin's private file system that hold large exports until the browser has downloaded them.

/** `createWritable` stages its writes, so the file is empty until `close`. */
export interface TemporaryFile {
  write(data: Blob | Uint8Array, position: number): Promise<void>;
  /** Returns the complete file, which is deleted after `RETENTION_MILLISECONDS`. */
  close(): Promise<Blob>;
  remove(): Promise<void>;
}

const DIRECTORY_NAME = 'fractal-studio.exports';

/** No event reports the end of a download, so a complete file is kept for longer than copying it takes. */
const RETENTION_MILLISECONDS = 10 * 60_000;

/**
 * The tab that writes a file holds this lock, and the browser releases it when the tab closes, reloads or crashes.
 * It also covers `NAME.crswap`, in which Chromium stages the writes.
 */
const getLockName = (fileName: string): string => `${DIRECTORY_NAME}/${fileName.split('.')[0]}`;

/** Resolves to `undefined` where the browser refuses storage, as in a private window. */
export async function openTemporaryDirectory(): Promise<FileSystemDirectoryHandle | undefined> {
  const root = await navigator.storage?.getDirectory().catch(() => undefined);
  return root?.getDirectoryHandle(DIRECTORY_NAME, { create: true });
}

/** Resolves to a function that releases the lock. */
function acquireLock(name: string): Promise<() => void> {
  return new Promise((resolve, reject) => {
    navigator.locks.request(name, () => new Promise<void>((release) => resolve(release))).catch(reject);
  });
}

export async function createTemporaryFile(directory: FileSystemDirectoryHandle): Promise<TemporaryFile> {
  await removeExpiredFiles();
  const name = crypto.randomUUID();
  const releaseLock = await acquireLock(getLockName(name));
  const handle = await directory.getFileHandle(name, { create: true });
  const stream = await handle.createWritable();
  return {
    write: (data, position) => stream.write({ type: 'write', data: data as Blob, position }),
    async close() {
      await stream.close().finally(releaseLock);
      setTimeout(() => removeWhenExpired(directory, name), RETENTION_MILLISECONDS);
      return handle.getFile();
    },
    async remove() {
      try {
        await stream.abort();
        await directory.removeEntry(name);
      } finally {
        releaseLock();
      }
    },
  };
}

/** Deletes the files that no tab is writing: incomplete and expired ones now, the others when they expire. */
export async function removeExpiredFiles(): Promise<void> {
  const directory = await openTemporaryDirectory();
  if (!directory) return;
  for (const name of await Array.fromAsync(directory.keys())) await removeWhenExpired(directory, name);
}

async function removeWhenExpired(directory: FileSystemDirectoryHandle, name: string): Promise<void> {
  async function checkFile(): Promise<void> {
    const { size, lastModified } = await (await directory.getFileHandle(name)).getFile();
    const remainingMilliseconds = lastModified + RETENTION_MILLISECONDS - Date.now();
    if (size === 0 || remainingMilliseconds <= 0) await directory.removeEntry(name);
    else setTimeout(() => removeWhenExpired(directory, name), remainingMilliseconds);
  }
  // This fails if another tab has already deleted the file.
  await navigator.locks
    .request(getLockName(name), { ifAvailable: true }, (lock) => lock && checkFile())
    .catch(console.warn);
}
