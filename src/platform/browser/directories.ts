// Lists the files of a directory that the user picks or drops. Nothing is read until a file's `getFile` is called.
import { pickFiles } from './files.ts';

export interface DirectoryFile {
  name: string;
  parentName: string;
  getFile(): Promise<File>;
}

/** The levels of subdirectories that a drop lists. */
const MAX_DEPTH = 3;

/** Resolves to undefined if the user cancels. */
export async function pickDirectoryFiles(): Promise<DirectoryFile[] | undefined> {
  return (await pickFiles({ webkitdirectory: true }))?.map((file) => ({
    name: file.name,
    parentName: file.webkitRelativePath.split('/').at(-2) ?? '',
    getFile: async () => file,
  }));
}

async function readAllEntries(reader: FileSystemDirectoryReader): Promise<FileSystemEntry[]> {
  // Each call returns one batch, and an empty one at the end.
  const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  return entries.length === 0 ? [] : [...entries, ...(await readAllEntries(reader))];
}

export async function listDroppedFiles(directory: FileSystemDirectoryEntry, depth = 0): Promise<DirectoryFile[]> {
  const entries = await readAllEntries(directory.createReader());
  const lists = entries.map(async (entry): Promise<DirectoryFile[]> => {
    if (entry.isDirectory)
      return depth < MAX_DEPTH ? listDroppedFiles(entry as FileSystemDirectoryEntry, depth + 1) : [];
    const getFile = (): Promise<File> =>
      new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.name, parentName: directory.name, getFile }];
  });
  return (await Promise.all(lists)).flat();
}
