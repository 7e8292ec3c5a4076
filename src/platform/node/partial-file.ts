import { open, rm, stat, truncate, type FileHandle } from 'node:fs/promises';
import { InputError } from '../../parameters/input-error.ts';
import { assertReplaceable, getFileStats, isSameFile, replaceFile, resolveOutputPath } from './output-path.ts';

const DEFAULT_MODE = 0o666;
const OWNER_READ_WRITE = 0o600;

/** A large file is flushed in the background after this many bytes, so that little remains to be flushed at its end. */
const BACKGROUND_FLUSH_BYTES = 2 ** 25;

export const getPartialPath = (path: string): string => `${path}.partial`;

export const getJournalPath = (path: string): string => `${path}.progress`;

export const getFileSize = async (path: string): Promise<number | undefined> =>
  (await stat(path).catch(() => undefined))?.size;

/**
 * A file that is written under a temporary name and renamed on `commit`, so a failure leaves an existing file intact.
 */
export class PartialFile {
  readonly path: string;
  private readonly handle: FileHandle;
  length: number;
  /** Cleared when it succeeds. A rejected one stays for `flush`, because the system reports a write error only once. */
  private backgroundFlush?: Promise<void>;
  /** `length` at the start of the last background flush. */
  private backgroundFlushLength = 0;

  private constructor(path: string, handle: FileHandle, length: number) {
    this.path = path;
    this.handle = handle;
    this.length = length;
  }

  /** Starts an empty file, or appends after the first `resumeOffset` bytes of an earlier run's partial file. */
  static async open(path: string, resumeOffset = 0): Promise<PartialFile> {
    const target = await resolveOutputPath(path);
    const replaced = await assertReplaceable(target);
    const partialPath = getPartialPath(target);
    await (resumeOffset === 0 ? rm(partialPath, { force: true }) : truncate(partialPath, resumeOffset));
    // A private file's new content stays private while it is written.
    const mode = replaced ? (Number(replaced.mode) & DEFAULT_MODE) | OWNER_READ_WRITE : DEFAULT_MODE;
    return new PartialFile(target, await open(partialPath, resumeOffset === 0 ? 'w' : 'r+', mode), resumeOffset);
  }

  async append(parts: Uint8Array[]): Promise<void> {
    for (const part of parts) {
      await this.write(part, this.length);
      this.length += part.length;
    }
    if (this.length - this.backgroundFlushLength >= BACKGROUND_FLUSH_BYTES) this.startBackgroundFlush();
  }

  /** Writes `bytes` at `position`, without changing `length`. */
  async write(bytes: Uint8Array, position: number): Promise<void> {
    for (let offset = 0; offset < bytes.length;)
      offset += (await this.handle.write(bytes, offset, bytes.length - offset, position + offset)).bytesWritten;
  }

  /** Waits until the appended bytes are on stable storage. */
  async flush(): Promise<void> {
    await this.backgroundFlush;
    await this.handle.datasync();
  }

  async commit(): Promise<void> {
    await this.flush();
    if (!(await this.close())) throw new Error(`${this.path}: another run has taken over this file`);
    await replaceFile(getPartialPath(this.path), this.path);
  }

  async discard(): Promise<void> {
    if (await this.close()) await rm(getPartialPath(this.path));
  }

  /** Keeps the partial file for a later run. Resolves to whether the partial path still refers to this file. */
  async close(): Promise<boolean> {
    if (this.handle.fd < 0) return false;
    const isStillLinked = isSameFile(
      await this.handle.stat({ bigint: true }),
      await getFileStats(getPartialPath(this.path)),
    );
    await this.handle.close();
    return isStillLinked;
  }

  private startBackgroundFlush(): void {
    if (this.backgroundFlush) return;
    this.backgroundFlushLength = this.length;
    this.backgroundFlush = this.handle.datasync().then(() => (this.backgroundFlush = undefined));
    this.backgroundFlush.catch(() => {});
  }
}

export async function assertNotDirectory(path: string): Promise<void> {
  if ((await stat(path).catch(() => undefined))?.isDirectory()) throw new InputError(`${path} is a directory`);
}

/** Replaces `path` with what `write` writes, unless that fails. */
export async function withPartialFile<Result>(
  path: string,
  write: (file: PartialFile) => Promise<Result>,
): Promise<Result> {
  const file = await PartialFile.open(path);
  try {
    const result = await write(file);
    await file.commit();
    return result;
  } finally {
    await file.discard();
  }
}

export const writeFileAtomic = (path: string, parts: (Uint8Array | string)[]): Promise<void> =>
  withPartialFile(path, (file) =>
    file.append(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part))),
  );
