import type { Size } from '../math/geometry.ts';
import type { Palette } from '../presets/palette.ts';
import type { Preset } from '../presets/preset.ts';
import { decodeText } from './decode-text.ts';
import { isBinary } from './mandelbulb3d/detect.ts';
import type { Mandelbulb3dDirectory } from './mandelbulb3d/directory.ts';
import { isExr, isJpeg, isPng } from './image/signatures.ts';

export interface ImportOptions {
  /** Mandelbulb3D only: the source of the formulas that are not built in, and of maps. */
  directory?: Mandelbulb3dDirectory;
  /** Mandelbulb3D only: opens a file without the slots whose formulas are missing, instead of rejecting it. */
  omitsMissingFormulas?: boolean;
}

/** A file or pasted text, as bytes and as decoded text. */
export interface InputFile extends ImportOptions {
  bytes: Uint8Array;
  /** Normalised: no BOM or forum markup, LF line endings, ASCII spaces. Empty if binary or above `MAX_FILE_BYTES`. */
  text: string;
  /** Used only when the content is ambiguous. Empty for pasted text. */
  fileName: string;
}

/** Excludes the pixel data of an image or an .m3i, which is never kept. */
export const MAX_FILE_BYTES = 2 ** 25;

/** Code and quotation markup. It matches only at line boundaries, because a title may contain the same characters. */
const FORUM_MARKUP = /^>[> ]*|^```\w*|^\[code\]|\[\/code\]$/gim;

export async function decodeInput(bytes: Uint8Array, fileName = ''): Promise<InputFile> {
  const hasText =
    bytes.length <= MAX_FILE_BYTES && ![isPng, isJpeg, isExr, isBinary].some((hasSignature) => hasSignature(bytes));
  const text = hasText ? await decodeText(bytes) : '';
  // Text copied from a web page has no-break spaces.
  const normalisedText = text.replaceAll(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  return { bytes, text: normalisedText.replaceAll(FORUM_MARKUP, ''), fileName };
}

/** Reads the bytes in [start, end), or fewer at the end of the file. */
export type ReadRange = (start: number, end: number) => Promise<Uint8Array>;

export interface ImportedView {
  preset: Preset;
  /** Each warning is one line that names something lost in the import. */
  warnings: string[];
}

/** One view of a file that has several, or the reason why it does not open. */
export interface ImportEntry {
  name: string;
  view?: ImportedView;
  error?: string;
}

/** A file with several views gives the first that opens, and lists all in `entries`. */
export type ImportResult = (ImportedView & { entries?: ImportEntry[] }) | { palettes: Palette[]; warnings: string[] };

export interface WriteOptions {
  /** Defaults to `preset.image`. */
  size?: Size;
  /** Mandelbulb3D only: exports a single Mandelbox's limit set, not its surface at the preset's iteration count. */
  fullDetail?: boolean;
  /** Mandelbulb3D only: a file to copy the lighting from. */
  lightingFrom?: Uint8Array;
  /** Mandelbulb3D only: awaited between units of CPU work. It can yield to the event loop, or throw to cancel. */
  checkpoint?: () => Promise<void>;
}

export interface ExportResult {
  bytes: Uint8Array<ArrayBuffer>;
  /** Each warning is one line that names something lost in the export. */
  warnings: string[];
}

/** A file format. Its functions load their modules on first use. */
export interface Format {
  name: string;
  /** In lower case. The first selects `write`. */
  extensions: string[];
  canRead(source: InputFile): boolean | Promise<boolean>;
  read(source: InputFile): Promise<ImportResult>;
  write?(preset: Preset, options: WriteOptions): Promise<ExportResult>;
}
