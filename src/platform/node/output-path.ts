// An output is replaced by renaming a complete file over it. A rename ignores the permissions of the file that it
// replaces, and replaces a symlink itself, so this module restores the semantics of an ordinary write.
import type { BigIntStats } from 'node:fs';
import { access, chmod, chown, constants, lstat, readlink, realpath, rename, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { retry } from 'es-toolkit';
import { InputError } from '../../parameters/input-error.ts';

const WRITE_BITS = 0o222n;
const PERMISSION_BITS = 0o777n;

/** Windows refuses a rename with these codes while a virus scanner, indexer or viewer has either file open. */
const SHARING_VIOLATION_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const RENAME_RETRIES = 30;
const RENAME_RETRY_MILLISECONDS = 100;

/** Resolves to undefined if no file is at `path`. The fields are bigints because Windows file IDs have 64 bits. */
export async function getFileStats(path: string): Promise<BigIntStats | undefined> {
  try {
    return await stat(path, { bigint: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

export function isSameFile(first: BigIntStats, second: BigIntStats | undefined): boolean {
  return first.dev === second?.dev && first.ino === second.ino;
}

/** Follows symlinks to the path that a write to `path` reaches, which need not exist. */
export async function resolveOutputPath(path: string): Promise<string> {
  if (!(await lstat(path).catch(() => undefined))?.isSymbolicLink()) return path;
  if (await getFileStats(path)) return realpath(path);
  const link = await readlink(path);
  // `join` would cancel a `..` against a directory that is itself a symlink.
  const target = isAbsolute(link) ? link : `${dirname(path)}${sep}${link}`;
  return resolveOutputPath(join(await realpath(dirname(target)), basename(target)));
}

/** Throws unless `path` is absent or a writable regular file, and returns its stats. */
export async function assertReplaceable(path: string): Promise<BigIntStats | undefined> {
  const stats = await getFileStats(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new InputError(`${path} is ${stats.isDirectory() ? 'a directory' : 'not a regular file'}`);
  // `access` always succeeds for root.
  if (!(stats.mode & WRITE_BITS)) throw new InputError(`${path} is write-protected`);
  await access(path, constants.W_OK);
  return stats;
}

/** Throws if `path` is one of `inputPaths`, under any name. */
export async function assertNotInput(path: string, inputPaths: string[]): Promise<void> {
  const stats = await getFileStats(path);
  for (const inputPath of inputPaths) {
    if (stats && isSameFile(stats, await getFileStats(inputPath))) {
      throw new InputError(`writing ${path} would overwrite the input ${inputPath}: choose another output name`);
    }
  }
}

/** Renames `temporaryPath` to the resolved `path`, with the mode and owner of the file that it replaces. */
export async function replaceFile(temporaryPath: string, path: string): Promise<void> {
  const replaced = await assertReplaceable(path);
  if (replaced) await copyPermissions(replaced, temporaryPath);
  await retry(() => rename(temporaryPath, path), {
    retries: RENAME_RETRIES,
    delay: RENAME_RETRY_MILLISECONDS,
    shouldRetry: (error) => SHARING_VIOLATION_CODES.includes((error as NodeJS.ErrnoException).code ?? ''),
  });
}

async function copyPermissions({ mode, uid, gid }: BigIntStats, path: string): Promise<void> {
  // Some file systems, such as FAT, give every file one mode and refuse `chmod`.
  if ((await getFileStats(path))?.mode !== mode) await chmod(path, Number(mode & PERMISSION_BITS));
  // Only a member may set the group, and only root the owner.
  await Promise.allSettled([chown(path, -1, Number(gid)), chown(path, Number(uid), -1)]);
}
