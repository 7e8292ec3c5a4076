// The entry points for import and export, shared by the page and the CLI.
import { InputError } from '../parameters/input-error.ts';
import type { Preset } from '../presets/preset.ts';
import { matchExtension } from './extension.ts';
import {
  MAX_FILE_BYTES,
  decodeInput,
  type Format,
  type ImportedView,
  type ImportOptions,
  type ImportResult,
  type ReadRange,
  type WriteOptions,
  type ExportResult,
} from './format.ts';
import { isPng } from './image/signatures.ts';
import { isBinary } from './mandelbulb3d/detect.ts';

const loadFormats = async (): Promise<Format[]> => (await import('./registry.ts')).formats;

/** Returns only the bytes needed to import or reject a file of any size. */
export async function readRequiredBytes(read: ReadRange): Promise<Uint8Array> {
  const start = await read(0, MAX_FILE_BYTES + 1);
  if (start.length <= MAX_FILE_BYTES) return start;
  if (isPng(start)) return (await import('./image/png-text.ts')).readTextChunks(start, read);
  return isBinary(start) ? (await import('./mandelbulb3d/binary.ts')).readWithoutPixels(start, read) : start;
}

export const readBlobBytes = (file: Blob): Promise<Uint8Array> =>
  readRequiredBytes(async (start, end) => new Uint8Array(await file.slice(start, end).arrayBuffer()));

/** Imports a file's bytes or pasted text. The format is detected from `content`. */
export async function importFile(
  content: Uint8Array | string,
  fileName = '',
  options: ImportOptions = {},
): Promise<ImportResult> {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  const source = { ...(await decodeInput(bytes, fileName)), ...options };
  const formats = await loadFormats();
  for (const format of formats) if (await format.canRead(source)) return format.read(source);
  if (bytes.length > MAX_FILE_BYTES)
    throw new InputError(`a file other than an image or .m3i may have at most ${MAX_FILE_BYTES / 2 ** 20} MB`);
  if (source.text.trim() === '') throw new InputError('there is nothing to open: it is empty');
  const extensionList = formats.flatMap(({ extensions }) => extensions);
  throw new InputError(
    `this is not a format that Fractal Studio opens (${extensionList.join(', ')}), and has no coordinates`,
  );
}

/** Like `importFile`, with the result of `selectView`. */
export const importPreset = async (
  content: Uint8Array | string,
  fileName = '',
  options: ImportOptions = {},
): Promise<ImportedView> => (await import('./select-view.ts')).selectView(await importFile(content, fileName, options));

/** Encodes `preset` in the format that the extension of `fileName` selects. */
export async function exportPreset(
  preset: Preset,
  fileName: string,
  options: WriteOptions = {},
): Promise<ExportResult> {
  const writableFormats = (await loadFormats()).filter(({ write }) => write);
  const writableExtensions = writableFormats.map(({ extensions }) => extensions[0]!.slice(1));
  const formatIndex = writableExtensions.indexOf(matchExtension(fileName, writableExtensions));
  return writableFormats[formatIndex]!.write!(preset, options);
}
