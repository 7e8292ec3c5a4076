import { LosslessNumber, parse } from 'lossless-json';
import { ExactDecimal } from '../bignum/decimal.ts';
import { assertPhaseCount } from '../formulas/2d/iteration-spec.ts';
import { InputError } from '../parameters/input-error.ts';
import { formatValue } from '../parameters/validate.ts';
import { parsePresetWithDefaultView } from '../camera/default-view.ts';
import { loadDependencies } from '../presets/dependencies.ts';
import { sceneFields, type Preset } from '../presets/preset.ts';
import { MAX_FILE_BYTES } from './format.ts';
import { describeIgnoredKeys, validateIgnoredKeys } from './keyframe-warnings.ts';

const ERROR_CONTEXT_LENGTH = 24;

/** A key with the start of its value: any key in quotes, or a top-level key of a preset before a number. */
const TOP_LEVEL_KEYS = Object.values(sceneFields).flatMap((fields) => Object.keys(fields));
const STRAY_KEY = new RegExp(
  String.raw`"([^"\n]{1,80})"\s*:\s*(?:[-\d"[{]|true|false|null)|^[ \t,]*(${TOP_LEVEL_KEYS.join('|')})\s*[:=]\s*[-\d]`,
  'm',
);

/** Ignores the text around the preset, as in a forum post. */
export async function readJsonPreset(text: string): Promise<{ preset: Preset; warnings: string[] }> {
  const [start, end] = [Math.max(0, text.search(/^\s*\{|\{\s*"/)), text.lastIndexOf('}') + 1 || text.length];
  const value = parseJson(text, start, end);
  if (Object.hasOwn(Object(value), 'fractalStudioLibrary'))
    throw new InputError('this is a library, not a preset: open its file in the studio');
  const strayKey = STRAY_KEY.exec(text.slice(0, start)) ?? STRAY_KEY.exec(text.slice(end));
  if (strayKey)
    throw new InputError(
      `the key ${formatValue(strayKey[1] ?? strayKey[2])} is outside the preset’s braces: move it inside`,
    );
  const preset = await parseCaseInsensitive(value);
  if (preset.scene === 'mandelbrot' && preset.hybrid) assertPhaseCount(preset.hybrid);
  if (!isSavedPreset(value)) validateIgnoredKeys(preset);
  return { preset, warnings: describeIgnoredKeys(preset) };
}

async function parseCaseInsensitive(value: unknown): Promise<Preset> {
  await loadDependencies(value);
  try {
    return parsePresetWithDefaultView(value);
  } catch {
    // This is a fallback because building the keyword map takes longer than parsing a preset.
    const normalised = (await import('./normalise-keys.ts')).normaliseKeyCase(value);
    await loadDependencies(normalised);
    return parsePresetWithDefaultView(normalised);
  }
}

/** The studio writes every default. A preset that it saved must open even with an invalid value in an ignored key. */
const isSavedPreset = (value: unknown): boolean =>
  ['samples', 'palette'].every((key) => Object.hasOwn(Object(value), key));

/** Reading normalises no-break spaces and the text after a line separator, so these characters are escaped. */
function encodeJson(preset: Preset, indent: number): Uint8Array<ArrayBuffer> {
  const escapeCharacter = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const json = JSON.stringify(preset, null, indent).replaceAll(/[\u00a0\u2028\u2029]/g, escapeCharacter);
  return new TextEncoder().encode(`${json}\n`);
}

/** Indented, unless that would pass `MAX_FILE_BYTES`. Throws if the file could not be opened either way. */
export function writeJsonPreset(preset: Preset): Uint8Array<ArrayBuffer> {
  const compact = encodeJson(preset, 0);
  if (compact.length > MAX_FILE_BYTES) {
    const sizes = `${Math.ceil(compact.length / 2 ** 20)} MB, and a file may have at most ${MAX_FILE_BYTES / 2 ** 20} MB`;
    throw new InputError(`cannot export: this preset has ${sizes}; remove some keyframes`);
  }
  const indented = encodeJson(preset, 2);
  return indented.length > MAX_FILE_BYTES ? compact : indented;
}

function parseJson(text: string, start: number, end: number): unknown {
  try {
    return convertNumbers(parse(text.slice(start, end)), []);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (error instanceof RangeError) throw new InputError('this is not valid JSON: it is nested too deeply');
    const [, cause, position] = /^(.*) at position (\d+)$/s.exec((error as Error).message) ?? [];
    const offset = start + Number(position);
    const reason = offset < end ? `${cause!.slice(0, 80)}, ${describeLocation(text, offset)}` : 'it is cut short';
    throw new InputError(`this is not valid JSON: ${reason.replaceAll(/\s+/g, ' ')}`);
  }
}

function describeLocation(text: string, offset: number): string {
  const line = text.slice(0, offset).split('\n').length;
  return `in line ${line} near ${text.slice(Math.max(0, offset - ERROR_CONTEXT_LENGTH), offset + ERROR_CONTEXT_LENGTH).trim()}`;
}

/** Converts each `LosslessNumber` to an f64. Throws if that loses digits, which would move a deep view. */
function convertNumbers(value: unknown, path: string[]): unknown {
  if (value instanceof LosslessNumber) {
    if (fitsDouble(value.value)) return Number(value.value);
    throw new InputError(`${path.join('.')}: this number has more digits than a double keeps; put it in quotes`);
  }
  if (Array.isArray(value)) return value.map((item, index) => convertNumbers(item, [...path, String(index)]));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, convertNumbers(item, [...path, key])]));
}

/** Other programs print a double with 17 digits, which is more than its shortest form but loses nothing. */
function fitsDouble(literal: string): boolean {
  const double = Number(literal);
  const equalsLiteral = (form: string): boolean => form === literal || new ExactDecimal(form).eq(literal);
  return Number.isFinite(double) && (equalsLiteral(String(double)) || equalsLiteral(double.toPrecision(17)));
}
