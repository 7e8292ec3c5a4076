// XaoS's .xpf: commands in parentheses, of which the last of each kind applies.
import { LowPrecisionDecimal } from '../../bignum/decimal.ts';
import type { Formula2DId } from '../../formulas/2d/index.ts';
import { InputError } from '../../parameters/input-error.ts';
import { formatValue } from '../../parameters/validate.ts';
import type { ImportResult } from '../format.ts';
import { collectWarnings } from '../warnings.ts';
import { createLocation, describeIgnoredSettings } from './location.ts';
import { createMissingFormulaError } from './step-sequence.ts';
import { assertKeysNotMisspelt, assertZeroStart, parseDecimal, parseNumber, parsePositiveDecimal } from './values.ts';

/** The commands that `formula` resets. */
const FORMULA_STATE = ['view', 'angle', 'julia', 'juliaseed', 'perturbation'];
const READ_COMMANDS = [...FORMULA_STATE, 'formula', 'maxiter', 'bailout', 'plane'];
/** Commands that change the image unless their last argument is 0 or false. */
const COLOURING_COMMANDS = ['outcoloring', 'incoloring', 'outtcoloring', 'intcoloring', 'cycling'];

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
const COMMENT = new RegExp(`(${STRING})|;.*`, 'g');
const COMMAND = new RegExp(String.raw`\(\s*(\w+)((?:${STRING}|[^()"])*)(\)?)`, 'g');

/** Returns the arguments of the commands in effect, by name. A filter is named `filter NAME`. */
function runCommands(text: string): Map<string, string[]> {
  const commands = new Map<string, string[]>();
  for (const [, name, argumentText, closingParenthesis] of text
    .toLowerCase()
    .replaceAll(COMMENT, '$1')
    .matchAll(COMMAND)) {
    const values = argumentText!.replaceAll("'", '').trim().split(/\s+/);
    if (!closingParenthesis && READ_COMMANDS.includes(name!))
      throw new InputError(`the command ${formatValue(name)} is cut short: a closing ) is missing`);
    if (name === 'initstate') commands.clear();
    if (name === 'formula') for (const key of FORMULA_STATE) commands.delete(key);
    commands.set(name === 'filter' ? `filter ${values[0]}` : name!, values);
  }
  return commands;
}

function identifyFormula(name: string): { id: Formula2DId; power: number } {
  if (name === 'mbar') return { id: 'tricorn', power: 2 };
  const match = /^mandel([3-69])?$/.exec(name);
  if (!match) throw createMissingFormulaError(formatValue(name));
  return { id: 'mandelbrot', power: Number(match[1] ?? 2) };
}

export function readXaos(text: string): ImportResult {
  const commands = runCommands(text);
  assertKeysNotMisspelt([...commands.keys()], ['view', 'angle', 'maxiter', 'formula']);
  function getDecimals(command: string, defaults: string[]): string[] {
    const values = commands.get(command) ?? defaults;
    if (values.length === defaults.length) return values.map((value) => parseDecimal(command, value));
    throw new InputError(`${command}: expected ${defaults.length} numbers, but found ${formatValue(values.join(' '))}`);
  }
  const getNumber = (command: string, defaultValue: string): number =>
    parseNumber(command, getDecimals(command, [defaultValue])[0]!);
  const isEnabled = (command: string): boolean => !['0', '#f', undefined].includes(commands.get(command)?.at(-1));

  const name = commands.get('formula')?.[0] ?? 'mandel';
  const formula = identifyFormula(name);
  if (isEnabled('plane'))
    throw createMissingFormulaError(`${formatValue(name)} in the transformed plane ${getNumber('plane', '0')}`);
  const [juliaRe, juliaIm] = getDecimals('juliaseed', ['0', '0']);
  const julia = isEnabled('julia') ? { re: juliaRe!, im: juliaIm! } : undefined;
  if (!julia) assertZeroStart(formatValue(name), 'perturbation', getDecimals('perturbation', ['0', '0']));
  const [re, im, , height] = getDecimals('view', [name === 'mandel' ? '-0.75' : '0', '0', '2.5', '2.5']);
  const radius = LowPrecisionDecimal.div(parsePositiveDecimal('view', height!), 2).toString();
  const filters = [...commands.keys()].filter((command) => command.startsWith('filter '));
  return createLocation(
    {
      formula,
      julia,
      view: { re, im, radius, mirror: true, rotation: 0 - getNumber('angle', '0') },
      maxIterations: getNumber('maxiter', '170'),
      escapeRadius: Math.sqrt(Math.max(0, getNumber('bailout', '4'))),
    },
    [
      ...collectWarnings({
        'The palette is not carried over: the file holds only a random seed.': commands.has('palette'),
      }),
      ...describeIgnoredSettings([...COLOURING_COMMANDS, ...filters].filter(isEnabled)),
    ],
  );
}
