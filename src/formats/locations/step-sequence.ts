// Converts another program's sequence of steps to a preset's `formula` or `hybrid`.
import { isEqual } from 'es-toolkit';
import { LowPrecisionDecimal } from '../../bignum/decimal.ts';
import type { CustomStep } from '../../formulas/2d/custom-step.ts';
import { formulas2D, type Formula2DId } from '../../formulas/2d/index.ts';
import {
  getShortestCycle,
  MAX_PHASES,
  type FormulaSelection,
  type HybridStep,
  type StepDefinition,
} from '../../formulas/2d/iteration-spec.ts';
import { InputError } from '../../parameters/input-error.ts';
import { mandelbrotFields } from '../../presets/mandelbrot/fields.ts';
import { MAX_HYBRID_STEPS } from '../../presets/mandelbrot/hybrid.ts';
import { assertPowerSupported, toCustomStep, type IdentifiedStep } from './identify-step.ts';

/** A longer sequence is refused before it is expanded. */
export const MAX_SEQUENCE_LENGTH = 1000;

/** A longer source of one step is refused without being evaluated. */
const MAX_SOURCE_LENGTH = 200;

/** In a wider view, the f32 rounding of a rotation moves the image by much less than a pixel. */
const MIN_RADIUS_FOR_ROUNDING = 1e-3;

/** Returns the preset keys that iterate one step: `formula`, or a `hybrid` if `formula` cannot hold it. */
export function selectFormula(definition: StepDefinition): Partial<FormulaSelection> {
  const isFormula = assertPowerSupported(definition.power) <= mandelbrotFields.formula.fields.power.max;
  return isFormula && definition.id !== 'custom' ? { formula: definition } : { hybrid: [{ ...definition, count: 1 }] };
}

/** Returns the preset keys that iterate `definitions` in turn, one per phase. */
export function selectSequence(definitions: StepDefinition[]): Partial<FormulaSelection> {
  const cycle = getShortestCycle(definitions, isEqual);
  if (cycle.length === 1) return selectFormula(cycle[0]!);
  const hybrid: HybridStep[] = [];
  for (const [phase, definition] of cycle.entries()) {
    if (isEqual(definition, cycle[phase - 1])) hybrid.at(-1)!.count++;
    else hybrid.push({ ...definition, count: 1 });
  }
  if (cycle.length > MAX_PHASES || hybrid.length > MAX_HYBRID_STEPS) throw createLengthError();
  return { hybrid };
}

export const createLengthError = (): InputError =>
  new InputError(
    `this location's hybrid formula is too long: the limits are ${MAX_HYBRID_STEPS} steps and ${MAX_PHASES} iterations per cycle`,
  );

export interface StepReader {
  identify(source: string): IdentifiedStep | undefined;
  /** The text that names an unsupported `source` in an error. */
  describe(source: string): string;
}

/** Returns the step of each of `sources`, or throws an error that names the first unsupported one. */
export function readSteps(sources: string[], reader: StepReader, viewRadius: string): StepDefinition[] {
  const definitions = new Map<string, StepDefinition>();
  return sources.map((source) =>
    definitions.getOrInsertComputed(source, () => {
      // Few enough to identify quickly, though equivalent steps can differ in spelling.
      if (definitions.size === MAX_PHASES) throw createLengthError();
      const step = source.length > MAX_SOURCE_LENGTH ? undefined : reader.identify(source);
      const name = reader.describe(source.slice(0, MAX_SOURCE_LENGTH));
      if (!step) throw createMissingFormulaError(name);
      if (step.isRounded && new LowPrecisionDecimal(viewRadius).lt(MIN_RADIUS_FOR_ROUNDING))
        throw createMissingFormulaError(
          `${name}. Its rotation is not an f32 angle, and a view this deep depends on the difference`,
        );
      return step.definition;
    }),
  );
}

export const createMissingFormulaError = (name: string): InputError =>
  new InputError(`this location uses a formula that Fractal Studio lacks: ${name}`);

/** Returns `definition` as a custom step, which both programs can store, or throws an error that names `program`. */
export function toExportedStep(definition: StepDefinition, program: string): CustomStep {
  const step = toCustomStep(definition);
  if (step) return step;
  throw new InputError(`${program} has no formula that matches ${formulas2D[definition.id as Formula2DId].name}`);
}
