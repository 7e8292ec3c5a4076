// The .par of Fractint and Iterated Dynamics: entries of key=value pairs, with slashes between numbers.
import { InputError } from '../../parameters/input-error.ts';
import { formatValue } from '../../parameters/validate.ts';
import { assertClosed, normaliseEntryText, readEntries, splitEntries, type TextEntry } from '../entries.ts';
import type { ImportedView, ImportResult } from '../format.ts';
import { readFractintColouring } from './fractint-colours.ts';
import { readCentreAndMagnification, readCorners } from './fractint-view.ts';
import { createLocation, describeIgnoredSettings } from './location.ts';
import { createMissingFormulaError } from './step-sequence.ts';
import { assertKeysNotMisspelt, assertZeroStart, parseDecimalList, parseNumber, parseRealPower } from './values.ts';

/** The types that iterate zᵖ + c, with their default `params`. Without a `power`, it is the last two of those. */
const TYPES = new Map([
  ['mandel', { power: 2, defaults: ['0', '0'] }],
  ['mandel4', { power: 4, defaults: ['0', '0'] }],
  ['manzpower', { defaults: ['0', '0', '2', '0'] }],
  ['julia', { power: 2, defaults: ['0.3', '0.6'] }],
  ['julia4', { power: 4, defaults: ['0.6', '0.55'] }],
  ['julzpower', { defaults: ['0.3', '0.6', '2', '0'] }],
]);

/** The keys that change the image and are not read, each with the values at which it has no effect. */
const UNSUPPORTED_KEYS = {
  bailoutest: /^mod$/,
  inside: /^(\d+|maxiter|-1)$/,
  outside: /^(iter|-1)$/,
  potential: /^0(\/|$)/,
  decomp: /^0$/,
  biomorph: /^-1$/,
  distest: /^0(\/|$)/,
  ranges: /^$/,
  finattract: /^no?$/,
  fillcolor: /^normal$/,
  map: /^$/,
  '3d': /^no?$/,
};

/** Returns the values by key, in lower case but for `colors`. */
function parseSettings(body: string): Record<string, string | undefined> {
  const settings: Record<string, string> = Object.create(null);
  const pairs = body
    .split('=')
    .map((part) => part.trim())
    .join('=');
  for (const word of pairs.split(/\s+/)) {
    const [, name, value] = /^([^=]+)=(.*)$/.exec(word) ?? [];
    const key = name?.toLowerCase();
    if (key) settings[key] = key === 'colors' ? value! : value!.toLowerCase();
    else if (!/^(|reset|batch|makepar)$/i.test(word))
      throw new InputError(`expected key=value, but found ${formatValue(word)}: a continued line must end in \\`);
  }
  return settings;
}

function readEntry(entry: TextEntry): ImportedView {
  assertClosed(entry);
  const settings = parseSettings(entry.body);
  const { type = 'mandel', formulaname, invert = '0', initorbit, corners, 'center-mag': centre } = settings;
  const name = formatValue((type === 'formula' && formulaname) || type);
  const definition = TYPES.get(type);
  if (!definition) throw createMissingFormulaError(name);
  if (!/^0(\/|$)/.test(invert)) throw createMissingFormulaError(`${name} with inversion (invert)`);
  if (initorbit) throw createMissingFormulaError(`${name} with another starting z (initorbit)`);
  assertKeysNotMisspelt(Object.keys(settings), ['center-mag', 'corners', 'maxiter', 'params', 'type']);

  const [re, im, power, imaginaryPower] = parseDecimalList('params', settings.params, definition.defaults);
  const julia = type.startsWith('jul') ? { re: re!, im: im! } : undefined;
  if (!julia) assertZeroStart(name, 'params', [re!, im!]);
  const defaultCorners = type === 'mandel' ? '-2.5/1.5/-1.5/1.5' : '-2/2/-1.5/1.5';
  const maxIterations = parseNumber('maxiter', settings.maxiter ?? '150');
  const { warnings, ...colouring } = readFractintColouring(entry.name, settings, maxIterations);
  const ignoredKeys = Object.entries(UNSUPPORTED_KEYS)
    .filter(([key, neutralValue]) => key in settings && !neutralValue.test(settings[key]!))
    .map(([key]) => `${key}=${settings[key]}`);
  return createLocation(
    {
      title: entry.name || undefined,
      formula: {
        id: 'mandelbrot',
        power: definition.power ?? parseRealPower(name, power!, imaginaryPower),
      },
      julia,
      view: centre ? readCentreAndMagnification(centre) : readCorners(corners ?? defaultCorners),
      maxIterations,
      escapeRadius: Math.sqrt(Math.max(0, parseNumber('bailout', settings.bailout ?? '4')) || 4),
      ...colouring,
    },
    [...warnings, ...describeIgnoredSettings(ignoredKeys)],
  );
}

/** Also reads the settings of one entry without its name and braces. */
export function readFractint(text: string): ImportResult {
  const entries = splitEntries(text);
  if (entries.length === 0) return readEntry({ name: '', body: normaliseEntryText(text), isClosed: true });
  const isView = ({ name, body }: TextEntry): boolean =>
    !/^(frm|ifs|lsys):/i.test(name) && /\b(reset|type|center-mag|corners)\b/i.test(body);
  return readEntries(entries.filter(isView), readEntry);
}
