// The user's Mandelbulb3D directory: the formula files in M3Formulas, and the images in M3Maps.
import { partition, uniqBy } from 'es-toolkit';
import type { FormulaSource } from '../../formulas/3d/m3f/index.ts';
import type { FormulaSlot } from '../../formulas/3d/shape.ts';
import { decodeText } from '../decode-text.ts';

/** Names match without regard to case, as on Windows. */
export interface Mandelbulb3dDirectory {
  formulaNames: string[];
  readFormula(name: string): Promise<FormulaSource | undefined>;
  /** `source` is a map number, with which the file's name starts, or a whole file name. */
  readMap(source: number | string): Promise<Uint8Array | undefined>;
}

const FORMULA_FILE_PATTERN = /^(?!\.)(.+)\.m3f$/i;
const MAP_FILE_PATTERN = /^(?!\.).+\.(?:png|jpe?g|bmp)$/i;

/** A formula file is read up to this size, which is above the limit on its text in any encoding. */
export const MAX_FORMULA_FILE_BYTES = 2 ** 19;

/** The name of the formula in the file `fileName`, or undefined if that is no formula file. */
export const getFormulaName = (fileName: string): string | undefined => FORMULA_FILE_PATTERN.exec(fileName)?.[1];

export const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** The formula files and maps among `files`. Of formula files with one name, that in M3Formulas is kept. */
export function selectDirectoryFiles<File extends { name: string; parentName: string }>(files: File[]): File[] {
  const formulas = files.filter(({ name }) => getFormulaName(name));
  const maps = files.filter(({ name, parentName }) => isSameName(parentName, 'M3Maps') && MAP_FILE_PATTERN.test(name));
  const formulasByPriority = partition(formulas, ({ parentName }) => isSameName(parentName, 'M3Formulas')).flat();
  return uniqBy([...formulasByPriority, ...maps], ({ name }) => name.toLowerCase());
}

/** The text of a formula file, from its first section. A quotation in a forum post gives the same text. */
export async function decodeFormulaFile(bytes: Uint8Array): Promise<string> {
  const text = (await decodeText(bytes.subarray(0, MAX_FORMULA_FILE_BYTES))).replaceAll(/\r\n?/g, '\n');
  const start = Math.max(0, text.search(/\[OPTIONS\]/i));
  const isQuoted = />[ \t]*$/.test(text.slice(Math.max(0, start - 8), start));
  return isQuoted ? text.slice(start).replaceAll(/^>[> ]*/gm, '') : text.slice(start);
}

/** As in Mandelbulb3D, map 7 is "7.png", or else a file such as "7 marble.png". */
function findMapFile(fileNames: string[], source: number | string): string | undefined {
  const imageNames = fileNames.filter((name) => MAP_FILE_PATTERN.test(name));
  if (typeof source === 'string') return imageNames.find((name) => isSameName(name, source));
  const numberedNames = imageNames.filter((name) => Number(/^\d+/.exec(name)?.[0]) === source);
  return numberedNames.find((name) => /^\d+\.\w+$/.test(name)) ?? numberedNames[0];
}

/** `fileNames` are those of `selectDirectoryFiles`. */
export function createDirectory(
  fileNames: string[],
  readFile: (fileName: string) => Promise<Uint8Array>,
): Mandelbulb3dDirectory {
  return {
    formulaNames: fileNames.flatMap((fileName) => getFormulaName(fileName) ?? []),
    async readFormula(name) {
      const fileName = fileNames.find((candidate) => isSameName(candidate, `${name}.m3f`));
      if (fileName === undefined) return undefined;
      return { name: getFormulaName(fileName)!, code: await decodeFormulaFile(await readFile(fileName)) };
    },
    async readMap(source) {
      const fileName = findMapFile(fileNames, source);
      return fileName === undefined ? undefined : readFile(fileName);
    },
  };
}

/** The formula files that `slots` carry. */
export const listFormulaSources = (slots: FormulaSlot[]): FormulaSource[] =>
  slots.filter(({ id }) => id === 'm3f').map(({ name, code }) => ({ name, code }) as FormulaSource);

/** A directory that has only `sources`. */
export const createSourceDirectory = (sources: FormulaSource[]): Mandelbulb3dDirectory => ({
  formulaNames: sources.map(({ name }) => name),
  readFormula: async (name) => sources.find((source) => isSameName(source.name, name)),
  readMap: async () => undefined,
});
