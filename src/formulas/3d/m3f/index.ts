// Slots whose formula is translated from one of Mandelbulb3D's formula files. The machine code is never executed.
import { clamp } from 'es-toolkit';
import { defineText, getDefault } from '../../../parameters/declare.ts';
import { InputError } from '../../../parameters/input-error.ts';
import { formatValue } from '../../../parameters/validate.ts';
import { getEstimatorTraits } from '../estimators/kinds.ts';
import type { DefaultView, Formula3D, FormulaCompiler } from '../formula.ts';
import { measureDegree } from './degree.ts';
import { createOptionFields, listTypeBytes } from './fields.ts';
import { parseFormulaFile, type FormulaFile } from './file.ts';
import { computeUniforms, listSampledMaps, type ProgramUniforms } from './graph/program.ts';
import { LIMITS } from './limits.ts';
import { createOptionBlock } from './options.ts';
import { createStep } from './step.ts';
import { translateFormula } from './translate.ts';

/** `name` is the file's name without its extension, and `code` is its text. */
export type FormulaSource = { name: string; code: string };

type Values = Record<string, unknown>;

export const MAX_NAME_LENGTH = 100;
const MAX_CACHED_VARIANTS = 32;
const TYPICAL_INSTRUCTION_COUNT = 100;

/** A formula with a derivative is linear, apart from its constant factors, if it measures less than this. */
const MIN_NONLINEAR_DEGREE = 1.5;

function createDefaultView({ kind, bailout }: FormulaFile): DefaultView | undefined {
  const { method, isTransform } = getEstimatorTraits({ kind });
  if (isTransform) return undefined;
  if (method === 'difs') return { eye: [2.4, 2, 3], iterations: 1 };
  if (method === 'numeric') return { eye: [1.8, 1.5, 2.4], iterations: 12, bailout: clamp(bailout, 2, 1024) };
  return { eye: method === 'box' ? [11, 9, 14] : [2.4, 2, 3] };
}

/** Runs `translate`, and adds the formula's name to the message of its error. */
function runWithFormulaName<Result>(name: string, translate: () => Result): Result {
  try {
    return translate();
  } catch (error) {
    // A chain of thousands of operations can exhaust the stack before it reaches a limit.
    const reason =
      error instanceof RangeError
        ? 'its expressions are nested too deeply'
        : error instanceof InputError && error.message;
    throw reason ? new InputError(`the formula ${formatValue(name)} cannot be translated: ${reason}`) : error;
  }
}

function compileFormula({ name, code }: FormulaSource): Formula3D {
  const file = runWithFormulaName(name, () => parseFormulaFile(code));
  const fields = createOptionFields(file.options);
  const defaults: Values = Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, getDefault(field)]));
  const integerKeys = Object.keys(fields).filter((key) => fields[key]!.kind === 'number' && fields[key].isInteger);
  const flattenValues = (values: Values): number[] => Object.keys(fields).flatMap((key) => values[key] as number);
  const variants = new Map<string, Formula3D>();

  function createVariant(variantValues: Values, variantKey: string): Formula3D {
    const program = runWithFormulaName(name, () => translateFormula(file, flattenValues(variantValues)));
    const constants = (values: Values): ProgramUniforms =>
      computeUniforms(program, createOptionBlock(file.options, flattenValues(values)).view);
    const mapNumbers = listSampledMaps(program);
    const degree = (values: Values): number => measureDegree(program, constants(values));
    const { method, isTransform } = getEstimatorTraits(file);
    const hasDegree =
      method === 'numeric' || (!isTransform && method !== 'difs' && degree(variantValues) > MIN_NONLINEAR_DEGREE);
    return {
      name,
      kind: file.kind,
      factors: file.factors,
      fields,
      scaleField: fields.option1?.kind === 'number' ? 'option1' : undefined,
      mandelbulb3d: { name, types: listTypeBytes(file.options) },
      defaultView: createDefaultView(file),
      degree: hasDegree ? degree : undefined,
      getMapNumbers: mapNumbers.length > 0 ? () => mapNumbers : undefined,
      cost: Math.max(1, program.instructions.length / TYPICAL_INSTRUCTION_COUNT),
      constants,
      ...createStep(program, method === 'difs'),
      variantKey,
      specialise,
    };
  }

  function specialise(slot: Values): Formula3D {
    // A slot is specialised before its values are validated.
    const integers = integerKeys.map((key) => [key, Number.isInteger(slot[key]) ? slot[key] : defaults[key]] as const);
    const variantKey = integers.map(([, value]) => value).join();
    if (!variants.has(variantKey) && variants.size >= MAX_CACHED_VARIANTS)
      variants.delete(variants.keys().next().value!);
    return variants.getOrInsertComputed(variantKey, () =>
      createVariant({ ...defaults, ...Object.fromEntries(integers) }, variantKey),
    );
  }
  return specialise({});
}

const m3f: FormulaCompiler = {
  sourceFields: {
    name: defineText({
      label: 'Name',
      help: 'The name of the formula file, without `.m3f`.',
      default: 'Formula',
      maxLength: MAX_NAME_LENGTH,
    }),
    code: defineText({
      label: 'Code',
      help: 'The text of the formula file.',
      default: '',
      maxLength: LIMITS['characters of text'],
    }),
  },
  compile: (source) => compileFormula(source as unknown as FormulaSource),
};

export const formulas = { m3f };
