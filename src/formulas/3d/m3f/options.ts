// The types of a formula file's options, and their layout in the memory that its code reads.
import { toRadians } from '../../../math/scalars.ts';
import { roundHalfToEven } from '../cpu-values.ts';
import type { Vec3Tuple } from '../operations.ts';
import { composeRotations, createEulerMatrix, getWRotations } from '../rotation.ts';
import { assertWithinLimit, LIMITS } from './limits.ts';

export interface OptionType {
  /** In upper case, without the leading dot. */
  keyword: string;
  /** The number of a slot's 16 values that the option takes. */
  valueCount: number;
  format: 'f64' | 'f32' | 'i32';
  /** The numbers that are stored, at descending addresses. `previous` is the value before the option's first. */
  getItems(values: number[], previous: number): number[];
  /** Unused bytes after the items. */
  padding?: number;
}

export interface FormulaOption {
  label: string;
  /** The index in `OPTION_TYPES`, which is Mandelbulb3D's type byte. */
  typeByte: number;
  defaults: number[];
}

const defineScalar = (
  keyword: string,
  format: OptionType['format'],
  getItems: (value: number, previous: number) => number[],
): OptionType => ({ keyword, valueCount: 1, format, getItems: ([value], previous) => getItems(value!, previous) });

const computeSinCos = (degrees: number): number[] => [Math.sin(toRadians(degrees)), Math.cos(toRadians(degrees))];

function computeMatrixRows(degrees: number[]): number[] {
  const { x, y, z } = createEulerMatrix(degrees as unknown as Vec3Tuple);
  return [0, 1, 2].flatMap((row) => [x[row]!, y[row]!, z[row]!]);
}

function computeMatrix4Rows([yz, xz, xy, ...wAngles]: number[]): number[] {
  const { xyz, fromW, toW, corner } = composeRotations([
    [1, 2, yz!],
    [0, 2, xz!],
    [0, 1, xy!],
    ...getWRotations(wAngles as unknown as Vec3Tuple),
  ]);
  return [...[0, 1, 2].flatMap((row) => [xyz.x[row]!, xyz.y[row]!, xyz.z[row]!, fromW[row]!]), ...toW, corner];
}

const scaleItems =
  (getItems: (values: number[]) => number[]) =>
  ([scale, ...values]: number[]): number[] =>
    getItems(values).map((item) => item * scale!);

export const OPTION_TYPES: OptionType[] = [
  defineScalar('DOUBLE', 'f64', (value) => [value]),
  defineScalar('SINGLE', 'f32', (value) => [value]),
  defineScalar('INTEGER', 'i32', (value) => [value]),
  defineScalar('DOUBLEANGLE', 'f64', computeSinCos),
  defineScalar('SINGLEANGLE', 'f32', computeSinCos),
  { keyword: '3DOUBLEANGLES', valueCount: 3, format: 'f64', getItems: computeMatrixRows },
  { keyword: '3SINGLEANGLES', valueCount: 3, format: 'f32', getItems: computeMatrixRows },
  defineScalar('BOXSCALE', 'f64', (radius, scale) => {
    const radius2 = Math.max(radius, 1e-40) ** 2;
    return [scale / radius2, radius2];
  }),
  { ...defineScalar('FOLDING', 'f64', (value) => [value, 2 * value, -value, -2 * value]), padding: 4 },
  defineScalar('DSQUARE', 'f64', (value) => [value ** 2]),
  defineScalar('NOVARIABLE', 'f64', () => []),
  defineScalar('FOLDING16', 'f64', (value) => [value, value, -value, -value]),
  { keyword: '6SINGLEANGLES', valueCount: 6, format: 'f32', getItems: computeMatrix4Rows },
  defineScalar('DRECIPRO', 'f64', (value) => [1 / (Math.abs(value) < 1e-40 ? 1e-40 : value)]),
  defineScalar('2DOUBLES', 'f64', (value) => [value, value]),
  defineScalar('DSQRRECI', 'f64', (value) => [1 / Math.max(value ** 2, 1e-40)]),
  defineScalar('2SINGLES', 'f32', (value) => [value, value]),
  defineScalar('4SINGLES', 'f32', (value) => [value, value, value, value]),
  { keyword: '3SCALESANGLES', valueCount: 4, format: 'f32', getItems: scaleItems(computeMatrixRows) },
  { keyword: 'SCALESROT', valueCount: 2, format: 'f32', getItems: scaleItems(([angle]) => computeSinCos(angle!)) },
  defineScalar('2INTEGER', 'i32', (value) => [value, value]),
  defineScalar('SRECI2', 'f32', (value) => [value, 1 / Math.max(value, 1e-30)]),
  defineScalar('DRECI2', 'f64', (value) => [value, 1 / Math.max(value, 1e-40)]),
];

export const isIntegerOption = ({ typeByte }: FormulaOption): boolean => OPTION_TYPES[typeByte]!.format === 'i32';

export const OPTION_BLOCK_BYTES = LIMITS['bytes of options'];

/** The memory below the address that the code receives. */
export interface OptionBlock {
  view: DataView;
  /** The offsets in `view` of the words that depend on a real option. */
  realOffsets: Set<number>;
}

/** `values` are those of all `options`, in order. */
export function createOptionBlock(options: FormulaOption[], values: number[]): OptionBlock {
  const view = new DataView(new ArrayBuffer(OPTION_BLOCK_BYTES));
  const realOffsets = new Set<number>();
  let offset = OPTION_BLOCK_BYTES - 8;
  view.setFloat64(offset, 0.5, true);
  let valueIndex = 0;
  for (const { typeByte } of options) {
    const { valueCount, format, getItems, padding = 0 } = OPTION_TYPES[typeByte]!;
    for (const item of getItems(values.slice(valueIndex, valueIndex + valueCount), values[valueIndex - 1] ?? 0)) {
      offset -= format === 'f64' ? 8 : 4;
      assertWithinLimit('bytes of options', OPTION_BLOCK_BYTES - offset);
      if (format === 'i32') view.setInt32(offset, roundHalfToEven(item), true);
      else view[format === 'f64' ? 'setFloat64' : 'setFloat32'](offset, item, true);
      if (format !== 'i32') realOffsets.add(offset);
      if (format === 'f64') realOffsets.add(offset + 4);
    }
    offset -= padding;
    valueIndex += valueCount;
  }
  return { view, realOffsets };
}
