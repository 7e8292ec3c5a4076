// Kalles Fraktaler's `HybridFormula`: "loopStart/repeats|line|line/repeats|line". Each stanza is one iteration.
import { isEqual, sum } from 'es-toolkit';
import { computeRotation, type CustomStep } from '../../formulas/2d/custom-step.ts';
import type { FormulaSelection, StepGroup } from '../../formulas/2d/iteration-spec.ts';
import { InputError } from '../../parameters/input-error.ts';
import { identifyStep, multiplyComplexPair, type ComplexPair } from './identify-step.ts';
import { toFoldFlags, type FoldFlags } from './opcodes.ts';
import {
  createLengthError,
  createMissingFormulaError,
  MAX_SEQUENCE_LENGTH,
  readSteps,
  selectFormula,
  selectSequence,
} from './step-sequence.ts';

const UNUSED_OPERAND = '0,0,0,0,0,0,0';

/** Two operands of the form absX,absY,negX,negY,power,aRe,aIm, and the index of an operator. */
const OPERAND = String.raw`(?:[01],){4}\d+,[^,;]+,[^,;]+`;
const HYBRID_LINE = new RegExp(`^${OPERAND};${OPERAND};[0-3]$`);

/** Add, subtract, multiply, divide. */
const OPERATORS: ((left: ComplexPair, right: ComplexPair) => ComplexPair)[] = [
  ([a, b], [c, d]) => [a + c, b + d],
  ([a, b], [c, d]) => [a - c, b - d],
  multiplyComplexPair,
  (left, [c, d]) => multiplyComplexPair(left, [c / (c * c + d * d), -d / (c * c + d * d)]),
];

function evaluateOperand(operand: string, [re, im]: ComplexPair): ComplexPair {
  const [absX, absY, negX, negY, power, factorRe, factorIm] = operand.split(',').map(Number);
  const [x, y] = [(absX ? Math.abs(re) : re) * (negX ? -1 : 1), (absY ? Math.abs(im) : im) * (negY ? -1 : 1)];
  const [modulus, angle] = [Math.hypot(x, y) ** power!, Math.atan2(y, x) * power!];
  return multiplyComplexPair([factorRe!, factorIm!], [modulus * Math.cos(angle), modulus * Math.sin(angle)]);
}

function evaluateLine(z: ComplexPair, line: string): ComplexPair {
  if (!HYBRID_LINE.test(line)) return [NaN, NaN];
  const [left, right, operator] = line.split(';');
  return OPERATORS[Number(operator)]!(evaluateOperand(left!, z), evaluateOperand(right!, z));
}

function hasSecondOperand(line: string): boolean {
  const factor = line.split(';')[1]?.split(',').slice(-2) ?? [];
  return factor.some((part) => Number(part) !== 0);
}

/** `typeName` is the name of the file's built-in formula, which a hybrid usually spells out. */
export function readKallesHybrid(text: string, viewRadius: string, typeName?: string): Partial<FormulaSelection> {
  const [loopText = '', ...stanzas] = text.replaceAll(/\s/g, '').split('/');
  if (stanzas.length === 0) throw new InputError('HybridFormula: the formula is missing or cut short');
  if (stanzas.length > MAX_SEQUENCE_LENGTH) throw createLengthError();
  const definitions = readSteps(
    stanzas.map((stanza) => stanza.replace(/^\d+\|/, '')),
    {
      identify: (lines) => identifyStep((z) => lines.split('|').reduce(evaluateLine, z)),
      describe: (lines) =>
        `${typeName ?? 'the hybrid'} "${lines}"${lines.split('|').some(hasSecondOperand) ? ', which needs two operands' : ''}`,
    },
    viewRadius,
  );
  if (definitions.every((definition) => isEqual(definition, definitions[0]))) return selectFormula(definitions[0]!);

  const loopStart = Number(loopText);
  if (!Object.hasOwn(stanzas, loopStart))
    throw new InputError(`HybridFormula: there is no stanza "${loopText.slice(0, 20)}" to loop from`);
  const repeats = stanzas.map((stanza) => Number.parseInt(stanza, 10));
  if (!repeats.every((count) => count > 0))
    throw new InputError('HybridFormula: expected each stanza to repeat at least once');
  if (sum(repeats) > MAX_SEQUENCE_LENGTH) throw createLengthError();
  const expanded = definitions.map((definition, index) => Array<typeof definition>(repeats[index]!).fill(definition));
  const [prefix, loop] = [expanded.slice(0, loopStart).flat(), expanded.slice(loopStart).flat()];
  const cycle = loop.map((_, phase) => loop.at((phase - prefix.length) % loop.length)!);
  // Every step maps 0 to c, so the first iteration need not fit the cycle.
  if (prefix.some((definition, index) => index > 0 && !isEqual(definition, cycle[index % cycle.length])))
    throw createMissingFormulaError(`a hybrid whose first ${prefix.length} iterations are outside its loop`);
  return selectSequence(cycle);
}

function formatStanza({ step, startPhase, endPhase }: StepGroup<CustomStep>): string {
  const formatLine = (flags: FoldFlags, power: number, rotation: number): string =>
    `${[...flags.map(Number), power, ...computeRotation(rotation)].join(',')};${UNUSED_OPERAND};0`;
  const [before, after] = [toFoldFlags(step.reBefore, step.imBefore), toFoldFlags(step.reAfter, step.imAfter)];
  const lines = after.includes(true)
    ? [formatLine(before, step.power, 0), formatLine(after, 1, step.rotation)]
    : [formatLine(before, step.power, step.rotation)];
  return [endPhase - startPhase, ...lines].join('|');
}

export const formatKallesHybrid = (groups: StepGroup<CustomStep>[]): string =>
  ['0', ...groups.map(formatStanza)].join('/');
