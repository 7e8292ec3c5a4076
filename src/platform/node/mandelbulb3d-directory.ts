import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import {
  createDirectory,
  selectDirectoryFiles,
  type Mandelbulb3dDirectory,
} from '../../formats/mandelbulb3d/directory.ts';
import { InputError } from '../../parameters/input-error.ts';

const SUBDIRECTORY_PATTERN = /^M3(Formulas|Maps)$/i;

async function listFiles(directory: string): Promise<{ name: string; parentName: string; path: string }[]> {
  const names = await readdir(directory);
  return names.toSorted().map((name) => ({ name, parentName: basename(directory), path: join(directory, name) }));
}

/** `path` is the directory that holds M3Formulas and M3Maps, or any directory of formula files. */
export async function openMandelbulb3dDirectory(path: string): Promise<Mandelbulb3dDirectory> {
  const entries = await listFiles(path);
  const subdirectories = entries.filter(({ name }) => SUBDIRECTORY_PATTERN.test(name));
  const nestedEntries = await Promise.all(subdirectories.map((subdirectory) => listFiles(subdirectory.path)));
  const files = selectDirectoryFiles([...entries, ...nestedEntries.flat()]);
  if (files.length === 0 && subdirectories.length === 0)
    throw new InputError(`${path} has no M3Formulas directory and no .m3f file`);
  const paths = new Map(files.map((file) => [file.name, file.path]));
  return createDirectory([...paths.keys()], (fileName) => readFile(paths.get(fileName)!));
}
