// Fraktaler 3's opcodes: the operations of one step, from left to right.
import {
  computeRotation,
  PART_OPERATIONS,
  type CustomStep,
  type PartOperation,
} from '../../formulas/2d/custom-step.ts';
import {
  assertPowerSupported,
  f64Operations,
  identifyStep,
  multiplyComplexPair,
  type ComplexPair,
} from './identify-step.ts';
import type { StepReader } from './step-sequence.ts';

/** The flags absX, absY, negX and negY, in the order in which both programs apply them. */
export type FoldFlags = [absRe: boolean, absIm: boolean, negateRe: boolean, negateIm: boolean];

export function toFoldFlags(reOperation: PartOperation, imOperation: PartOperation): FoldFlags {
  const [re, im] = [PART_OPERATIONS[reOperation], PART_OPERATIONS[imOperation]];
  return [re.isAbs, im.isAbs, re.isNegated, im.isNegated];
}

/** Every opcode except `store`, `rot{degrees}` and the final `add`. */
const OPCODES = new Map<string, (z: ComplexPair, stored: ComplexPair) => ComplexPair>([
  ['sqr', f64Operations.square],
  ['mul', multiplyComplexPair],
  ['absx', f64Operations.absRe],
  ['absy', f64Operations.absIm],
  ['negx', ([re, im]) => [-re, im]],
  ['negy', f64Operations.conjugate],
]);

/** NaN unless `opcode` is a rotation. */
const parseRotation = (opcode: string): number => Number(/^rot\{(.+)\}$/.exec(opcode)?.[1]);

function executeOpcodes(opcodes: string[], start: ComplexPair): ComplexPair {
  let [z, stored] = [start, start];
  for (const opcode of opcodes) {
    if (opcode === 'store') stored = z;
    else z = OPCODES.get(opcode)?.(z, stored) ?? multiplyComplexPair(z, computeRotation(parseRotation(opcode)));
  }
  return z;
}

export const opcodeReader: StepReader = {
  identify(source) {
    const opcodes = source.replace(/ add$/, '').split(' ');
    return identifyStep((z) => executeOpcodes(opcodes, z), opcodes.map(parseRotation).filter(Number.isFinite));
  },
  describe: (source) => `"${source}"`,
};

const toFoldOpcodes = (flags: boolean[]): string[] =>
  ['absx', 'absy', 'negx', 'negy'].filter((_, index) => flags[index]);

export function toOpcodes(before: FoldFlags, power: number, after: boolean[] = [], rotation = 0): string {
  const powerOpcodes = assertPowerSupported(power) === 2 ? 'sqr' : `store${' mul'.repeat(power - 1)}`;
  const rotationOpcodes = rotation === 0 ? [] : [`rot{${rotation}}`];
  return [...toFoldOpcodes(before), powerOpcodes, ...toFoldOpcodes(after), ...rotationOpcodes, 'add'].join(' ');
}

/** Returns the `[[formula]]` table of `step`. It has opcodes only if the simple keys cannot express it. */
export function toFormulaTable({ reBefore, imBefore, power, reAfter, imAfter, rotation }: CustomStep): object {
  const [before, after] = [toFoldFlags(reBefore, imBefore), toFoldFlags(reAfter, imAfter)];
  if (after.includes(true) || rotation !== 0) return { opcodes: toOpcodes(before, power, after, rotation) };
  const [abs_x, abs_y, neg_x, neg_y] = before;
  return { power: BigInt(power), abs_x, abs_y, neg_x, neg_y };
}
