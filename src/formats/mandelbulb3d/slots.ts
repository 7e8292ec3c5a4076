// Conversion of formula slots. A stored slot's `options` are its formula's parameters, flattened in declaration order.
import { clamp, uniq } from 'es-toolkit';
import type { Mandelbox } from '../../formulas/3d/catalogue/boxes/mandelbox.ts';
import { roundHalfToEven } from '../../formulas/3d/cpu-values.ts';
import type { FormulaSource } from '../../formulas/3d/m3f/index.ts';
import { getFormula, listRegisteredFormulas } from '../../formulas/3d/registry.ts';
import type { FormulaSlot } from '../../formulas/3d/shape.ts';
import { getDefault } from '../../parameters/declare.ts';
import type { Parameter } from '../../parameters/parameter.ts';
import { MAX_3D_ITERATIONS } from '../../presets/mandelbox/shape.ts';
import { isSameName } from './directory.ts';
import type { StoredSlot } from './layout.ts';
import { MissingFormulasError } from './missing-formulas-error.ts';
import { fromFileFrame, toFileFrame } from './slot-frames.ts';

const FIRST_EXTERNAL_NUMBER = 20;

export const EMPTY_SLOT: StoredSlot = {
  count: 0,
  number: -1,
  optionCount: 0,
  name: '',
  types: Array(16).fill(0),
  options: Array(16).fill(0),
};

/** Migrates formulas whose name or options changed between Mandelbulb3D versions. */
function migrateSlot(slot: StoredSlot): StoredSlot {
  const { number, name, options, optionCount } = slot;
  if (number === 5 && optionCount < 6) return { ...slot, options: options.with(5, options[4]!), optionCount: 6 };
  if (number < FIRST_EXTERNAL_NUMBER) return slot;
  switch (name.toLowerCase()) {
    case 'amazingboxf':
      return { ...slot, number: 4 };
    case 'aboxmodkalifixed':
      return { ...slot, name: 'ABoxModKali', options: options.toSpliced(2, 1), optionCount: optionCount - 1 };
    case 'cylinderifs': {
      if (optionCount >= 9) return slot;
      const migrated = options.toSpliced(7, 0, 0).with(6, optionCount < 8 ? 0 : options[6]!);
      return { ...slot, options: migrated, optionCount: 9 };
    }
    default:
      return slot;
  }
}

/** The options of SphereHeightMap gained one at index 8, and two offsets changed their unit. */
function migrateSphereHeightMap(options: number[]): number[] {
  const divide = (index: number, divisorIndex: number): number => options[index]! / (options[divisorIndex] || 1);
  return options.toSpliced(8, 0, 1).with(2, divide(2, 5)).with(3, divide(3, 6));
}

/** A built-in formula takes precedence over a file of the same name. Every family must be registered. */
function findFormula({ number, name }: StoredSlot, sources: FormulaSource[]): Pick<FormulaSlot, 'id'> | undefined {
  const isExternal = number >= FIRST_EXTERNAL_NUMBER;
  const [id] =
    listRegisteredFormulas().find(
      ([, { mandelbulb3d: descriptor }]) =>
        descriptor && (isExternal ? isSameName(descriptor.name, name) : descriptor.number === number),
    ) ?? [];
  if (id) return { id: id as FormulaSlot['id'] };
  const source = sources.find((candidate) => isExternal && isSameName(candidate.name, name));
  return source && { id: 'm3f', ...source };
}

/** The distinct formulas of `stored` that are neither built in nor in `sources`. */
export function listMissingNames(stored: StoredSlot[], sources: FormulaSource[] = []): string[] {
  const missingSlots = stored.map(migrateSlot).filter((slot) => !findFormula(slot, sources));
  return uniq(missingSlots.map(({ name, number }) => name || `number ${number}`));
}

/** Removes the values of `parameter` from the start of `options`. Missing values take the default. */
function takeValue(parameter: Parameter, options: number[]): unknown {
  const defaultValue = getDefault(parameter);
  if (Array.isArray(defaultValue)) return defaultValue.map((part) => options.shift() ?? part);
  const option = options.shift() ?? Number(defaultValue);
  if (parameter.kind !== 'number') return roundHalfToEven(option) !== 0;
  return parameter.isInteger ? clamp(roundHalfToEven(option), parameter.min, parameter.max) : option;
}

/** Throws a `MissingFormulasError` that names every formula that is neither built in nor in `sources`. */
export function readSlots(stored: StoredSlot[], sources: FormulaSource[] = []): FormulaSlot[] {
  const missingNames = listMissingNames(stored, sources);
  if (missingNames.length > 0) throw new MissingFormulasError(missingNames);
  return stored.map(migrateSlot).map((slot) => {
    const reference = findFormula(slot, sources)!;
    const { fields, mandelbulb3d } = getFormula(reference);
    const isOldHeightMap = isSameName(slot.name, 'SphereHeightMap') && slot.optionCount < mandelbulb3d!.types.length;
    const options = isOldHeightMap
      ? migrateSphereHeightMap(slot.options)
      : slot.options.slice(0, Math.max(0, slot.optionCount));
    const values = Object.entries(fields).map(([key, field]) => [key, takeValue(field, options)]);
    // Every `count` above the iteration limit is equivalent to the limit.
    return fromFileFrame({
      ...reference,
      count: Math.min(slot.count, MAX_3D_ITERATIONS),
      ...Object.fromEntries(values),
    });
  });
}

/** Returns the equivalent Amazing Box, in a space scaled so that the fixed radius is 1. */
export function toAmazingBox({ scale, foldingLimit, minRadius2, fixedRadius2 }: Mandelbox, count: number): FormulaSlot {
  const unit = Math.sqrt(fixedRadius2);
  return { id: 'amazing-box', count, scale, minRadius: Math.sqrt(minRadius2) / unit, fold: foldingLimit / unit };
}

export function toStoredSlot(slot: FormulaSlot): StoredSlot {
  const { mandelbulb3d, fields } = getFormula(slot);
  if (!mandelbulb3d) return toStoredSlot(toAmazingBox(slot as unknown as Mandelbox, slot.count));
  const { name, number = FIRST_EXTERNAL_NUMBER, types } = mandelbulb3d;
  const values = toFileFrame(slot);
  const options = Object.keys(fields)
    .flatMap((key) => values[key])
    .map(Number);
  const padWithZeros = (numbers: number[]): number[] => EMPTY_SLOT.options.map((zero, index) => numbers[index] ?? zero);
  return {
    count: slot.count,
    number,
    name,
    optionCount: types.length,
    types: padWithZeros(types),
    options: padWithZeros(options),
  };
}
