// The kernel releases these locks when their process ends, even by SIGKILL, so a lock file that is left behind never
// blocks a run. NFS and SMB enforce them across machines.
import { open, rm, type FileHandle } from 'node:fs/promises';
import { tryLock, waitForLock } from 'fs-native-extensions';
import { getFileStats, isSameFile } from './output-path.ts';

/** Takes an exclusive lock on `path`, or resolves to undefined if it is held. Disposal deletes the lock file. */
export async function tryAcquireLock(path: string): Promise<AsyncDisposable | undefined> {
  return lockFile(path, ({ fd }) => tryLock(fd));
}

/** As `tryAcquireLock`, but waits for the holder to release the lock. */
export async function acquireLock(path: string): Promise<AsyncDisposable> {
  return (await lockFile(path, ({ fd }) => waitForLock(fd).then(() => true)))!;
}

async function lockFile(
  path: string,
  requestLock: (handle: FileHandle) => boolean | Promise<boolean>,
): Promise<AsyncDisposable | undefined> {
  for (;;) {
    await using resources = new AsyncDisposableStack();
    const handle = resources.use(await open(path, 'a+'));
    try {
      if (!(await requestLock(handle))) return undefined;
    } catch (error) {
      // Windows reports a held lock as EBUSY.
      if ((error as NodeJS.ErrnoException).code === 'EBUSY') return undefined;
      throw new Error(`cannot lock ${path}: ${(error as Error).message}`, { cause: error });
    }
    // The previous holder may have deleted the file between `open` and the lock, which then excludes no one.
    if (!isSameFile(await handle.stat({ bigint: true }), await getFileStats(path))) continue;
    resources.defer(() => rm(path, { force: true }));
    return resources.move();
  }
}
