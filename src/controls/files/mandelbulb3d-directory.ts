// Choosing the Mandelbulb3D directory, by the picker or by a drop.
import {
  getFormulaName,
  MAX_FORMULA_FILE_BYTES,
  selectDirectoryFiles,
  type Mandelbulb3dDirectory,
} from '../../formats/mandelbulb3d/directory.ts';
import { InputError } from '../../parameters/input-error.ts';
import { listDroppedFiles, pickDirectoryFiles, type DirectoryFile } from '../../platform/browser/directories.ts';
import { addDirectoryFiles, loadStoredDirectory } from '../../state/mandelbulb3d-directory.ts';
import { showNotification } from '../../state/notifications.ts';

const formatCount = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

async function readFile({ name, getFile }: DirectoryFile): Promise<[string, Uint8Array]> {
  const file = await getFile();
  return [name, await file.slice(0, getFormulaName(name) ? MAX_FORMULA_FILE_BYTES : file.size).bytes()];
}

async function rememberFiles(allFiles: DirectoryFile[]): Promise<void> {
  const files = selectDirectoryFiles(allFiles);
  if (files.length === 0)
    throw new InputError(
      'This directory has no .m3f file and no map. Choose the one that holds M3Formulas and M3Maps.',
    );
  await addDirectoryFiles(await Promise.all(files.map(readFile)));
  const formulaCount = files.filter(({ name }) => getFormulaName(name)).length;
  showNotification(
    `Added ${formatCount(formulaCount, 'formula file')} and ${formatCount(files.length - formulaCount, 'map')}.`,
  );
}

/** Resolves to undefined if the user cancels. */
export async function pickDirectory(): Promise<Mandelbulb3dDirectory | undefined> {
  const files = await pickDirectoryFiles();
  if (!files) return undefined;
  await rememberFiles(files);
  return loadStoredDirectory();
}

export async function addDroppedDirectories(directories: FileSystemDirectoryEntry[]): Promise<void> {
  await rememberFiles((await Promise.all(directories.map((directory) => listDroppedFiles(directory)))).flat());
}

export const addFormulaFiles = (files: File[]): Promise<void> =>
  rememberFiles(files.map((file) => ({ name: file.name, parentName: '', getFile: async () => file })));
