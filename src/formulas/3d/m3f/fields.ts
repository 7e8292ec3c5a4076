// The parameters of a slot that has a formula file. The key of each is `option` and the number of its first value.
import { clamp } from 'es-toolkit';
import { defineInteger, defineNumber } from '../../../parameters/declare.ts';
import type { Fields, Parameter } from '../../../parameters/parameter.ts';
import { roundHalfToEven } from '../cpu-values.ts';
import { defineAnglesOption, defineFloatOption, OPTION_LIMITS } from '../parameters.ts';
import { isIntegerOption, OPTION_TYPES, type FormulaOption } from './options.ts';

const HELP = 'An option of the formula file.';

/** The type byte that Mandelbulb3D stores for the angles after a scale. */
const ANGLE_TYPE_BYTE = 6;

const INT32_LIMITS = { min: -(2 ** 31), max: 2 ** 31 - 1 };

const clampDefault = (value: number): number => clamp(value, OPTION_LIMITS.min, OPTION_LIMITS.max);

function defineReal(label: string, defaultValue: number): Parameter {
  const range = Math.max(2, Math.ceil(2 * Math.abs(clampDefault(defaultValue))));
  // Files use values such as 1e30 to disable a limit.
  return defineNumber({
    label,
    help: HELP,
    default: defaultValue,
    min: -Number.MAX_VALUE,
    max: Number.MAX_VALUE,
    step: 0.001,
    slider: [-range, range],
  });
}

const defineAngle = (label: string, degrees: number): Parameter =>
  defineFloatOption(label, 'In degrees.', clampDefault(degrees), [-180, 180]);

const defineRotation = (label: string, planes: string, degrees: number): Parameter =>
  defineAnglesOption(label, `Degrees ${planes}.`, clampDefault(degrees));

function createParameters(option: FormulaOption, label: string): Parameter[] {
  const [value, secondValue] = option.defaults as [number, number];
  if (isIntegerOption(option)) {
    const integer = clamp(roundHalfToEven(value), INT32_LIMITS.min, INT32_LIMITS.max);
    const help = `${HELP} A change compiles the formula again.`;
    return [
      defineInteger({
        label,
        help,
        default: integer,
        ...INT32_LIMITS,
        slider: [Math.min(0, 2 * integer), Math.max(8, 2 * integer)],
      }),
    ];
  }
  switch (OPTION_TYPES[option.typeByte]!.keyword) {
    case 'DOUBLEANGLE':
    case 'SINGLEANGLE':
      return [defineAngle(label, value)];
    case '3DOUBLEANGLES':
    case '3SINGLEANGLES':
      return [defineRotation(label, 'about X, Y and Z', value)];
    case '6SINGLEANGLES':
      return [
        defineRotation(label, 'in the planes YZ, XZ and XY', value),
        defineRotation(`${label} W`, 'in the planes XW, YW and ZW', value),
      ];
    case '3SCALESANGLES':
      return [defineReal(label, value), defineRotation('Rotation', 'about X, Y and Z', 0)];
    case 'SCALESROT':
      return [defineReal(`Scale ${label}`, value), defineAngle(`Rotation ${label}`, secondValue)];
    default:
      return [defineReal(label, value)];
  }
}

export function createOptionFields(options: FormulaOption[]): Fields {
  const fields: Fields = {};
  let valueNumber = 1;
  for (const option of options) {
    for (const parameter of createParameters(option, option.label || `Option ${valueNumber}`)) {
      fields[`option${valueNumber}`] = parameter;
      valueNumber += parameter.kind === 'vector' ? 3 : 1;
    }
  }
  return fields;
}

/** The type byte that Mandelbulb3D stores with each value. */
export const listTypeBytes = (options: FormulaOption[]): number[] =>
  options.flatMap(({ typeByte, defaults }) => {
    const startsWithScale = ['3SCALESANGLES', 'SCALESROT'].includes(OPTION_TYPES[typeByte]!.keyword);
    return defaults.map((_, index) => (startsWithScale && index > 0 ? ANGLE_TYPE_BYTE : typeByte));
  });
