// Validates and locks a command's outputs before any work is done.
import { mkdir, opendir, rmdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../parameters/input-error.ts';
import { acquireLock, tryAcquireLock } from './file-lock.ts';
import { assertFramesWritable, type FrameRange } from './frame-files.ts';
import { assertNotInput, assertReplaceable, resolveOutputPath } from './output-path.ts';
import { getJournalPath, getPartialPath } from './partial-file.ts';

const FRAME_LOCK_PATTERN = /^\.(\w{64})-(\d+)-(\d+)\.partial\.lock$/;

const getLockPath = (path: string): string => `${getPartialPath(path)}.lock`;

/** The locks of one run. Disposal releases them. */
export class OutputLocks extends AsyncDisposableStack {
  /** The files that the run reads, which no output may overwrite. */
  private readonly inputPaths: string[];

  constructor(inputPaths: (string | undefined)[]) {
    super();
    this.inputPaths = inputPaths.filter((path) => path !== undefined);
  }

  async lockFile(path: string): Promise<void> {
    await assertNotInput(path, this.inputPaths);
    await assertReplaceable(path);
    const target = await resolveOutputPath(path);
    const temporaryPaths = [target, getJournalPath(target)].map(getPartialPath);
    for (const sidecar of [...temporaryPaths, getJournalPath(target), getLockPath(target)]) {
      await assertNotInput(sidecar, this.inputPaths);
    }
    if (!this.use(await tryAcquireLock(getLockPath(target)))) throw new InputError(`another run is writing ${path}`);
  }

  /** Creates `directory` and locks files in it. Disposal removes each created directory that is still empty. */
  async lockFilesInDirectory(directory: string, paths: string[]): Promise<void> {
    const firstCreated = await mkdir(directory, { recursive: true });
    if (firstCreated) this.defer(() => removeEmptyDirectories(resolve(directory), resolve(firstCreated)));
    for (const path of paths) await this.lockFile(path);
  }

  /**
   * Locks one range of frames, so that shards can share a directory. Each run holds a lock file that names its
   * fingerprint and range, because macOS has no byte-range form of these locks.
   */
  async lockFrames(directory: string, fingerprint: string, range: FrameRange): Promise<void> {
    await mkdir(directory, { recursive: true });
    await assertFramesWritable(directory, fingerprint, range, this.inputPaths);
    // This makes the search for conflicts and the new lock one atomic step.
    await using _directoryLock = await acquireLock(getLockPath(join(directory, '.frames')));
    await assertNoConflictingRun(directory, fingerprint, range);
    this.use(await acquireLock(getLockPath(join(directory, `.${fingerprint}-${range.start}-${range.end}`))));
  }
}

/** Also deletes the lock files of runs that were killed. */
async function assertNoConflictingRun(directory: string, fingerprint: string, range: FrameRange): Promise<void> {
  for await (const { name } of await opendir(directory)) {
    const match = FRAME_LOCK_PATTERN.exec(name);
    if (!match) continue;
    await using staleLock = await tryAcquireLock(join(directory, name));
    if (staleLock) continue;
    const [start, end] = [Number(match[2]), Number(match[3])];
    if (match[1] !== fingerprint) {
      throw new InputError(`another run is writing frames of another preset, size, setting or version in ${directory}`);
    }
    if (start < range.end && range.start < end) {
      throw new InputError(`another run is writing frames ${start} to ${end - 1} in ${directory}`);
    }
  }
}

async function removeEmptyDirectories(innermost: string, outermost: string): Promise<void> {
  await rmdir(innermost).catch(() => {});
  if (innermost.length > outermost.length) await removeEmptyDirectories(dirname(innermost), outermost);
}
