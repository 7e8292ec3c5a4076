// The syntax of Mandelbulb3D's formula files (.m3f).
import { InputError } from '../../../parameters/input-error.ts';
import { formatValue } from '../../../parameters/validate.ts';
import type { EstimatorKind } from '../estimators/kinds.ts';
import { assertWithinLimit } from './limits.ts';
import { OPTION_TYPES, type FormulaOption } from './options.ts';

interface FormulaConstant {
  /** Empty in the older syntax. */
  name: string;
  /** 8 bytes, whatever the constant's type. */
  view: DataView;
  value: number;
}

export interface FormulaFile {
  kind: EstimatorKind;
  factors: { numeric: number; analytic: number };
  bailout: number;
  options: FormulaOption[];
  constants: FormulaConstant[];
  /** 32-bit x86 machine code, or the text of a Pascal procedure. */
  body: Uint8Array | string;
}

/** By the value of `.DEoption`. */
const ESTIMATOR_KINDS: Record<number, EstimatorKind> = {
  [-1]: 'transform',
  0: 'numeric',
  1: 'numeric',
  2: 'analytic',
  4: 'numeric4d',
  5: 'box4d',
  6: 'analytic4d',
  11: 'box',
  20: 'difs',
  21: 'difsTransform',
  22: 'difsTransform',
};

/** Mandelbulb3D identifies a setting by its first five characters. */
const SETTING_PATTERN = /^\.(VERS|DEOP|DESC|ADES|RSTO|SIPO|DIFS|SSE[234]|SSSE)/i;
const [MIN_VERSION, MAX_VERSION] = [2, 9];
const MAX_LABEL_LENGTH = 80;

const getValueWords = (line: string): string[] => line.split('=').at(-1)!.trim().split(/\s+/);

/** `pi` or `phi` multiplies the number beside it, or divides it after a `/`. A word that is no number is 0. */
function parseValue(word: string): number {
  const factor = /pi/i.test(word) ? Math.PI : /phi/i.test(word) ? 1.6180339887 : undefined;
  const digits = word.replaceAll(/[*/]|ph?i/gi, '').replaceAll(',', '.');
  if (digits === '') return factor ?? 0;
  const value = /^[-+\d.e]+$/i.test(digits) ? Number(digits) : 0;
  if (!Number.isFinite(value)) return 0;
  return word.includes('/') ? value / (factor ?? 1) : value * (factor ?? 1);
}

const parseLineValue = (line: string): number => parseValue(getValueWords(line).at(-1)!);

/** The text between a line's keyword and its first `=`. */
const getLabel = (line: string): string => line.split('=')[0]!.replace(/^\S*/, '').trim().slice(0, MAX_LABEL_LENGTH);

function parseOption(line: string): FormulaOption {
  const word = line.split(/[\s=]/)[0]!.toUpperCase();
  // A keyword may be abbreviated.
  const typeByte = OPTION_TYPES.findIndex(({ keyword }) => word.length > 1 && `.${keyword}`.startsWith(word));
  if (typeByte < 0) throw new InputError(`the line ${formatValue(line)} is neither a setting nor an option`);
  const { keyword, valueCount } = OPTION_TYPES[typeByte]!;
  const value = parseLineValue(line);
  const defaults = {
    '3SCALESANGLES': [value, 0, 0, 0],
    SCALESROT: [parseValue(getValueWords(line)[0]!), value],
  }[keyword];
  return { label: getLabel(line), typeByte, defaults: defaults ?? Array<number>(valueCount).fill(value) };
}

/** Returns no constant for a line that Mandelbulb3D skips. */
function parseConstant(line: string): FormulaConstant[] {
  const type = /^\.?(DOUBL|SINGL|INT64)/i.exec(line)?.[1]!.toUpperCase();
  if (!type) return [];
  const view = new DataView(new ArrayBuffer(8));
  const value = parseLineValue(line);
  if (type === 'INT64') {
    const word = getValueWords(line).at(-1)!;
    if (!/^(\$[\da-f]{1,16}|-?\d{1,20})$/i.test(word))
      throw new InputError(`the constant ${formatValue(line)} is not a 64-bit integer`);
    view.setBigInt64(0, BigInt(word.replace('$', '0x')), true);
  } else view[type === 'DOUBL' ? 'setFloat64' : 'setFloat32'](0, value, true);
  return [{ name: getLabel(line), view, value }];
}

function parseMachineCode(lines: string[]): Uint8Array {
  const digits = lines.join('').replaceAll(/\s/g, '');
  assertWithinLimit('bytes of machine code', digits.length / 2);
  if (!/^([\da-f]{2})+$/i.test(digits)) throw new InputError('its [CODE] section is not pairs of hexadecimal digits');
  return Uint8Array.fromHex(digits);
}

/** The non-empty lines of each section before `[END]`, by the section's name. */
function splitSections(text: string): Map<string, string[]> {
  const sections = new Map<string, string[]>();
  let sectionLines: string[] = [];
  for (const line of text.split(/[\r\n]+/).map((rawLine) => rawLine.trim())) {
    const name = /^\[([A-Z]+)\]$/i.exec(line)?.[1]!.toUpperCase();
    if (/^\[END\]/i.test(line)) break;
    if (name) sections.set(name, (sectionLines = []));
    else if (line) sectionLines.push(line);
  }
  return sections;
}

/** Throws an `InputError` that names the cause if `text` is not a formula file. */
export function parseFormulaFile(text: string): FormulaFile {
  assertWithinLimit('characters of text', text.length);
  const sections = splitSections(text);
  const optionLines = sections.get('OPTIONS');
  if (!optionLines) throw new InputError('it has no [OPTIONS] section');
  const getSetting = (prefix: string, defaultValue: number): number => {
    const line = optionLines.findLast((candidate) => candidate.toUpperCase().startsWith(prefix));
    return line === undefined ? defaultValue : parseLineValue(line);
  };

  const version = getSetting('.VERS', 0);
  if (version < MIN_VERSION || version > MAX_VERSION)
    throw new InputError(`its .Version must be from ${MIN_VERSION} to ${MAX_VERSION}`);
  const estimator = getSetting('.DEOP', 0);
  const kind = ESTIMATOR_KINDS[estimator];
  if (!kind) throw new InputError(`its .DEoption ${estimator} is unknown`);
  const options = optionLines.filter((line) => !SETTING_PATTERN.test(line)).map(parseOption);
  assertWithinLimit('option values', options.flatMap(({ defaults }) => defaults).length);
  const [code, source] = [sections.get('CODE'), sections.get('SOURCE')];
  if (!code && !source) throw new InputError('it has no [CODE] or [SOURCE] section');
  return {
    kind,
    factors: { numeric: getSetting('.DESC', 1), analytic: getSetting('.ADES', 1) },
    bailout: getSetting('.RSTO', 16),
    options,
    constants: sections.get('CONSTANTS')?.flatMap(parseConstant) ?? [],
    body: code ? parseMachineCode(code) : source!.join('\n'),
  };
}
