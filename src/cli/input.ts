import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { importFile, readRequiredBytes } from '../formats/files.ts';
import type { ImportOptions } from '../formats/format.ts';
import { MissingFormulasError } from '../formats/mandelbulb3d/missing-formulas-error.ts';
import { InputError } from '../parameters/input-error.ts';
import type { Preset } from '../presets/preset.ts';
import { replacePalette } from './palette.ts';
import { assertNotDirectory } from '../platform/node/partial-file.ts';

export interface Input {
  preset: Preset;
  warnings: string[];
  /** The file holds no view, so `preset` is the home view with its palette. */
  isPaletteOnly: boolean;
}

export interface InputFlags {
  /** A palette file, or any file that holds a view. */
  palette?: string;
  /** The name or number of one of the input's views or palettes. */
  entry?: string;
  mb3dDirectory?: string;
}

async function openDirectory(path: string): Promise<ImportOptions['directory']> {
  return (await import('../platform/node/mandelbulb3d-directory.ts')).openMandelbulb3dDirectory(path);
}

export async function readInput(path: string, { palette, entry, mb3dDirectory }: InputFlags): Promise<Input> {
  const directory = mb3dDirectory === undefined ? undefined : await openDirectory(mb3dDirectory);
  const { entryList, ...input } = await readPreset(path, { directory }, entry);
  input.warnings.push(...entryList);
  if (palette === undefined) return input;
  const paletteSource = await readPreset(palette, { directory, omitsMissingFormulas: true });
  const { preset, warnings } = replacePalette(input.preset, paletteSource.preset.palette);
  return { ...input, preset, warnings: [...input.warnings, ...paletteSource.warnings, ...warnings] };
}

/** Returns the lines that list a file's entries, if it has several. */
function formatEntryList(entries: { name: string; error?: string }[]): string[] {
  const lines = entries.map(({ name, error }, index) => `${index + 1}. ${name}${error ? ` (${error})` : ''}`);
  return lines.length > 1 ? ['--entry selects another by its name or number:', ...lines] : [];
}

async function readPreset(
  path: string,
  options: ImportOptions,
  entry?: string,
): Promise<Input & { entryList: string[] }> {
  const bytes = await readBytes(path);
  try {
    const { listEntries, selectView } = await import('../formats/select-view.ts');
    const result = await importFile(bytes, basename(path), options);
    const entryList = entry === undefined ? formatEntryList(listEntries(result)) : [];
    return { ...selectView(result, entry), isPaletteOnly: 'palettes' in result, entryList };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const needsDirectory = error instanceof MissingFormulasError && !options.directory;
    const advice = needsDirectory ? "; pass Mandelbulb3D's directory with --mb3d-directory" : '';
    throw new InputError(`${path}: ${error.message}${advice}`);
  }
}

/** Resolves to undefined if `path` is missing or cannot be opened. */
export async function tryReadPreset(path: string): Promise<Preset | undefined> {
  return (await readPreset(path, { omitsMissingFormulas: true }).catch(() => undefined))?.preset;
}

export async function readBytes(path: string): Promise<Uint8Array> {
  await assertNotDirectory(path);
  // A pipe can be read from its start, but not from a position of 0.
  return readRequiredBytes((start, end) => buffer(createReadStream(path, { start: start || undefined, end: end - 1 })));
}
