// Kalles Fraktaler's formulas: reading and writing the settings that select one.
import { ExactDecimal, fixedToDecimal, decimalToFixed, LowPrecisionDecimal } from '../../bignum/decimal.ts';
import type { Formula2DId } from '../../formulas/2d/index.ts';
import {
  groupSteps,
  resolveIteration,
  type BuiltInStep,
  type FormulaSelection,
} from '../../formulas/2d/iteration-spec.ts';
import { MAX_DECIMAL_DIGITS } from '../../parameters/decimal.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { View2D } from '../../presets/mandelbrot/view.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import { formatKallesHybrid, readKallesHybrid } from './kalles-hybrid.ts';
import type { KfrSettings } from './kalles-settings.ts';
import { FACTOR_TYPES, FRACTAL_TYPES, getUnsupportedTypeName, OPCODE_TYPES } from './kalles-types.ts';
import { opcodeReader } from './opcodes.ts';
import { createMissingFormulaError, selectFormula, toExportedStep } from './step-sequence.ts';

/** The highest power of every built-in formula but the Mandelbrot. */
const MAX_BUILT_IN_POWER = 5;
const MAX_MANDELBROT_POWER = 10;
const GUARD_DIGITS = 24;

/** Version 2.15.1 changed the Buffalo and the view's transform, and added these keys. */
export const VERSION_2_15_1 = 2_150_100;
const KEYS_SINCE_2_15_1 = ['RotateAngle', 'StretchAngle', 'StretchAmount', 'ImagPointsUp', 'UseHybridFormula'];

export function readKallesFormula(settings: KfrSettings, viewRadius: string): Partial<FormulaSelection> {
  if (settings.isEnabled('SeedR') || settings.isEnabled('SeedI')) {
    throw new InputError('this location starts z at a seed other than 0, which Fractal Studio does not draw');
  }
  const type = settings.getNumber('FractalType');
  const typeName = getUnsupportedTypeName(type);
  if (settings.isEnabled('UseHybridFormula'))
    return readKallesHybrid(settings.getText('HybridFormula') ?? '', viewRadius, typeName);
  const id = (Object.keys(FRACTAL_TYPES) as Formula2DId[]).find((candidate) => FRACTAL_TYPES[candidate] === type);
  if (id) return selectFormula({ id, power: settings.getNumber('Power', 2) });
  if (OPCODE_TYPES[type]) return selectFormula(opcodeReader.identify(OPCODE_TYPES[type])!.definition);
  if (FACTOR_TYPES[type] && settings.getNumber('FactorAR', 1) === 1 && settings.getNumber('FactorAI') === 0)
    return selectFormula({ id: FACTOR_TYPES[type], power: 2 });
  throw createMissingFormulaError(typeName ?? `FractalType ${type}`);
}

/** The built-in Mandelbar of power 3 is −conj(z)³ + c: the Tricorn rotated by 45°. */
const isCubicTricorn = ({ id, power }: BuiltInStep): boolean => id === 'tricorn' && power === 3;

/** Maps `view` from the plane of the file's formula to that of `formula`, where the two differ by a symmetry. */
export function convertView(settings: KfrSettings, { formula, view }: MandelbrotPreset): View2D {
  if (settings.isEnabled('UseHybridFormula')) return view;
  if (isCubicTricorn(formula)) return rotateBy45DegreesClockwise(view);
  const isLegacy = settings.has('Version')
    ? settings.getNumber('Version') < VERSION_2_15_1
    : !KEYS_SINCE_2_15_1.some((key) => settings.has(key));
  // Before 2.15.1, the Buffalo of power 2 subtracted |Im z²|.
  return isLegacy && formula.id === 'buffalo' && formula.power === 2 ? conjugateView(view) : view;
}

function conjugateView(view: View2D): View2D {
  const im = view.im.replace(/^[+-]?/, (sign) => (sign === '-' ? '' : '-'));
  return { ...view, im, mirror: !view.mirror, rotation: 0 - view.rotation, stretchAngle: 0 - view.stretchAngle };
}

/** Multiplies the centre by (1 − i) / √2, keeping its own digits and those that the radius resolves. */
function rotateBy45DegreesClockwise(view: View2D): View2D {
  const [re, im] = [new ExactDecimal(view.re), new ExactDecimal(view.im)];
  const resolvedDigits = Math.max(re.decimalPlaces(), im.decimalPlaces(), -new LowPrecisionDecimal(view.radius).e);
  const digitCount = Math.min(resolvedDigits + GUARD_DIGITS, MAX_DECIMAL_DIGITS - GUARD_DIGITS);
  const bitCount = Math.ceil(digitCount * Math.log2(10));
  // Newton's method in fixed point: each step doubles the correct bits of the initial 50.
  let root = decimalToFixed(Math.SQRT2, bitCount);
  for (let correctBits = 50; correctBits < bitCount; correctBits *= 2)
    root = (root + (2n << BigInt(2 * bitCount)) / root) / 2n;
  const divideByRoot = (value: typeof re): string =>
    fixedToDecimal((decimalToFixed(value, bitCount) << BigInt(bitCount)) / root, bitCount);
  return {
    ...view,
    re: divideByRoot(re.plus(im)),
    im: divideByRoot(im.minus(re)),
    rotation: view.rotation - 45,
    stretchAngle: view.stretchAngle - 45,
  };
}

function isBuiltIn(formula: BuiltInStep): boolean {
  const maxPower = formula.id === 'mandelbrot' ? MAX_MANDELBROT_POWER : MAX_BUILT_IN_POWER;
  return formula.id in FRACTAL_TYPES && formula.power <= maxPower && !isCubicTricorn(formula);
}

/** The settings that select the formula: a built-in one where that computes the same, otherwise a hybrid. */
export function writeKallesFormula(selection: FormulaSelection): object {
  const { steps } = resolveIteration(selection);
  const { definition, power } = steps[0]!;
  if (steps.length === 1 && definition.id !== 'custom' && isBuiltIn(definition))
    return { FractalType: FRACTAL_TYPES[definition.id], Power: power, UseHybridFormula: 0 };
  const groups = groupSteps(steps).map((group) => ({
    ...group,
    step: toExportedStep(group.step.definition, 'Kalles Fraktaler'),
  }));
  return {
    FractalType: 0,
    Power: Math.min(power, MAX_MANDELBROT_POWER),
    UseHybridFormula: 1,
    HybridFormula: formatKallesHybrid(groups),
  };
}
