import { InputError } from '../../parameters/input-error.ts';
import { downloadFile } from './files.ts';
import { createTemporaryFile, openTemporaryDirectory, type TemporaryFile } from './temporary-files.ts';

/** An output file. `commit` delivers it to the user, and `discard` deletes what was written. */
export interface Destination {
  name: string;
  write(data: Uint8Array, position: number): Promise<void>;
  commit(): Promise<void>;
  discard(): Promise<void>;
}

declare global {
  var showDirectoryPicker:
    ((options: { id: string; mode: 'readwrite' }) => Promise<FileSystemDirectoryHandle>) | undefined;

  interface FileSystemFileHandle {
    move(name: string): Promise<void>;
  }
}

export const canPickDirectory = (): boolean => globalThis.showDirectoryPicker !== undefined;

export const pickDirectory = (): Promise<FileSystemDirectoryHandle> =>
  showDirectoryPicker!({ id: 'exports', mode: 'readwrite' });

/** Creates the next numbered file in `directory`, or a download if there is none. Neither overwrites a file. */
export async function openDestination(
  baseName: string,
  extension: string,
  directory?: FileSystemDirectoryHandle,
): Promise<Destination> {
  if (directory) return createFileDestination(directory, await findNextFileName(directory, baseName, extension));
  // Chromium, which alone has the picker, moves large blobs to disk itself. Firefox keeps them in RAM.
  return createDownloadDestination(
    baseName + extension,
    canPickDirectory() ? undefined : await openTemporaryDirectory(),
  );
}

async function findNextFileName(
  directory: FileSystemDirectoryHandle,
  baseName: string,
  extension: string,
): Promise<string> {
  let maxIndex = 0;
  for await (const name of (directory as unknown as { keys(): AsyncIterable<string> }).keys()) {
    const [, otherBaseName, index] = /^(.*)-(\d+)\.[\w.]+$/.exec(name) ?? [];
    // Many file systems are case-insensitive.
    if (otherBaseName?.toLowerCase() === baseName.toLowerCase()) maxIndex = Math.max(maxIndex, Number(index));
  }
  return `${baseName}-${String(maxIndex + 1).padStart(4, '0')}${extension}`;
}

async function createFileDestination(directory: FileSystemDirectoryHandle, name: string): Promise<Destination> {
  const handle = await directory.getFileHandle(`${name}.partial`, { create: true });
  const file = await handle.createWritable();
  return {
    name,
    write: (data, position) => file.write({ type: 'write', data: data as Uint8Array<ArrayBuffer>, position }),
    async commit() {
      await file.close();
      await handle.move(name);
    },
    async discard() {
      await file.abort();
      await directory.removeEntry(handle.name);
    },
  };
}

/** Returns `blob` with `data` written at `position`. */
export const spliceBlob = (blob: Blob, data: Uint8Array, position: number): Blob =>
  new Blob([blob.slice(0, position), data as BlobPart, blob.slice(position + data.length)]);

/** A download longer than this moves from its blob to a temporary file. */
const MAX_BLOB_BYTES = 2 ** 21;

/** Accumulates the bytes in a blob, or in a file in `temporaryDirectory` once they exceed `MAX_BLOB_BYTES`. */
function createDownloadDestination(name: string, temporaryDirectory?: FileSystemDirectoryHandle): Destination {
  let blob = new Blob();
  let file: TemporaryFile | undefined;

  async function write(data: Uint8Array, position: number): Promise<void> {
    if (temporaryDirectory && !file && position + data.length > MAX_BLOB_BYTES) {
      file = await createTemporaryFile(temporaryDirectory);
      await file.write(blob, 0);
      blob = new Blob();
    }
    if (file) await file.write(data, position);
    else blob = spliceBlob(blob, data, position);
  }

  return {
    name,
    write: (data, position) =>
      write(data, position).catch((error: Error) => {
        if (error.name !== 'QuotaExceededError') throw error;
        throw new InputError(
          `${name} exceeds this site’s storage quota at ${Math.ceil(position / 2 ** 20)} MB. Free disk space, or export it with the command.`,
        );
      }),
    async commit() {
      const contents = file ? await file.close() : blob;
      // A blob that exceeded the browser's storage throws only when it is read.
      await contents.slice(-1).arrayBuffer();
      downloadFile(name, contents);
    },
    async discard() {
      blob = new Blob();
      await file?.remove();
    },
  };
}
