import { create } from 'zustand';
import { readBlobBytes, importFile } from '../../formats/files.ts';
import type { ImportedView, ImportEntry, ImportOptions } from '../../formats/format.ts';
import { MissingFormulasError } from '../../formats/mandelbulb3d/missing-formulas-error.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { Palette } from '../../presets/palette.ts';
import type { Preset } from '../../presets/preset.ts';
import { isLibraryFile, readLibraryFile } from '../../state/library-file.ts';
import { addEntries } from '../../state/library.ts';
import { extractLink, openLink } from '../../state/link.ts';
import { showNotification } from '../../state/notifications.ts';
import { replacePreset } from '../../state/replace-preset.ts';
import { getScenePreset, setParameter, setPreset } from '../../state/store.ts';
import { pickFile } from '../../platform/browser/files.ts';

const MAX_FILE_TITLE_LENGTH = 100;

/** The palettes or views of a file that has several, until the user selects one. */
export const usePendingChoice = create<{ palettes?: Palette[]; entries?: ImportEntry[] }>(() => ({}));

/** A Mandelbulb3D file whose formulas or maps are missing, until the user adds them or decides. */
export const useIncompleteFile = create<{
  file?: { content: Uint8Array | string; fileName?: string; error: MissingFormulasError };
}>(() => ({}));

export async function pickAndOpenFile(): Promise<void> {
  const file = await pickFile();
  if (file) await openUserFile(file);
}

export async function retryIncompleteFile(options?: ImportOptions): Promise<void> {
  const { file } = useIncompleteFile.getState();
  if (file)
    await runWithSourceName(file.fileName ?? 'the pasted text', () =>
      openContent(file.content, file.fileName, options),
    );
}

export function openUserFile(file: File): Promise<void> {
  return runWithSourceName(file.name, async () => {
    if (await isLibraryFile(file)) await importLibrary(file);
    else if (await isEnvironmentFile(file)) await openEnvironment(file);
    else await openContent(await readBlobBytes(file), file.name);
  });
}

export function openPastedText(text: string): Promise<void> {
  const fragment = extractLink(text);
  return runWithSourceName('the pasted text', async () => {
    if (fragment) await openLink(fragment);
    else await openContent(text);
  });
}

/** Runs `open`, and prefixes the message of an `InputError` with `name`. */
async function runWithSourceName(name: string, open: () => Promise<void>): Promise<void> {
  try {
    await open();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`Cannot open ${name}: ${error.message}`) : error;
  }
}

/** An EXR that holds a view opens as that view. */
async function isEnvironmentFile(file: File): Promise<boolean> {
  if (!/\.exr$/i.test(file.name)) return /\.hdr$/i.test(file.name);
  const { hasExrView } = await import('../../formats/image/embedded-view.ts');
  return !hasExrView(await readBlobBytes(file));
}

export async function pickAndOpenEnvironment(): Promise<void> {
  const file = await pickFile('.hdr,.exr');
  if (file) await runWithSourceName(file.name, () => openEnvironment(file));
}

async function openEnvironment(file: File): Promise<void> {
  const { withEnvironmentFile } = await import('../../formats/environment/data-url.ts');
  setPreset(await withEnvironmentFile(getScenePreset('mandelbox'), file));
  showNotification(`Opened ${file.name} as the environment.`);
}

async function importLibrary(file: File): Promise<void> {
  const entries = await readLibraryFile(file);
  await addEntries(entries);
  showNotification(`The library now holds the file’s ${entries.length === 1 ? 'entry' : `${entries.length} entries`}.`);
}

/** A binary Mandelbulb3D file stores no title, so its name becomes the title, which names later exports. */
function withFileTitle(preset: Preset, fileName: string): Preset {
  const title = fileName.match(/^(.+)\.m3[pi]$/i)?.[1];
  return title && !preset.title ? { ...preset, title: title.slice(0, MAX_FILE_TITLE_LENGTH) } : preset;
}

export const isFormulaFileName = (fileName: string): boolean => /\.m3f$/i.test(fileName);

const reportOpened = (name: string, warnings: string[]): void =>
  void showNotification(`Opened ${name}.`, { details: warnings, isAboutEdit: true });

export function openView({ preset, warnings }: ImportedView, name: string): void {
  replacePreset(withFileTitle(preset, name));
  reportOpened(name, warnings);
}

async function openContent(content: Uint8Array | string, fileName?: string, options?: ImportOptions): Promise<void> {
  const { addDirectoryFiles, loadStoredDirectory } = await import('../../state/mandelbulb3d-directory.ts');
  const result = await importFile(content, fileName, { ...options, directory: await loadStoredDirectory() }).catch(
    (error: unknown) => {
      if (!(error instanceof MissingFormulasError)) throw error;
      useIncompleteFile.setState({ file: { content, fileName, error } });
    },
  );
  if (!result) return;
  useIncompleteFile.setState({ file: undefined });
  // An opened formula file is then available to presets and in the formula browser.
  if (fileName && isFormulaFileName(fileName)) await addDirectoryFiles([[fileName, content as Uint8Array]]);
  const name = fileName ?? 'the pasted text';
  if ('palettes' in result) {
    if (result.palettes.length > 1) usePendingChoice.setState({ palettes: result.palettes });
    else setParameter(['palette'], result.palettes[0]);
    reportOpened(name, result.warnings);
  } else if (result.entries) usePendingChoice.setState({ entries: result.entries });
  else openView(result, name);
}
