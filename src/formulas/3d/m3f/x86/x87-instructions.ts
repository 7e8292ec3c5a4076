// The x87 instructions. Results are not rounded to the precision of their destination.
import { mapValues } from 'es-toolkit';
import { apply } from '../graph/build.ts';
import type { Expression } from '../graph/node.ts';
import { fromDouble, toDouble } from './bits.ts';
import type { Operand } from './decode.ts';
import { compareReals, setComparisonFlags, type InstructionSet, type Machine } from './machine.ts';

type Effect = InstructionSet[string];
type Reader = (machine: Machine, operand: Operand) => Expression;

function pushReal(machine: Machine, value: Expression): void {
  machine.x87 = [value, ...machine.x87.slice(0, -1)];
  machine.x87Top = (machine.x87Top + 7) % 8;
}

function popReal(machine: Machine): Expression {
  const [value, ...others] = machine.x87;
  machine.x87 = [...others, value!];
  machine.x87Top = (machine.x87Top + 1) % 8;
  return value!;
}

const readReal: Reader = (machine, operand) => {
  if (operand.kind === 'x87') return machine.x87[operand.index]!;
  const [low, high] = machine.readWords(operand);
  return high === undefined ? apply('toSingle', low!) : toDouble(low!, high);
};

const readInteger: Reader = (machine, operand) => apply('toInteger', machine.read(operand));

function writeReal(machine: Machine, operand: Operand, value: Expression): void {
  if (operand.kind === 'x87') machine.x87 = machine.x87.with(operand.index, value);
  else machine.writeWords(operand, operand.size === 8 ? fromDouble(value) : [apply('fromSingle', value)]);
}

const withPop =
  (effect: Effect): Effect =>
  (machine, ...operands) => {
    effect(machine, ...operands);
    popReal(machine);
  };

/** Each of these has a form that pops, and one with an integer operand. */
function defineArithmetic(operator: 'add' | 'sub' | 'mul' | 'div', isReversed: boolean): InstructionSet {
  const createEffect =
    (readSource: Reader): Effect =>
    (machine, target, source) => {
      const operands = [readReal(machine, target), readSource(machine, source)];
      writeReal(machine, target, apply(operator, ...(isReversed ? operands.toReversed() : operands)));
    };
  const stem = operator + (isReversed ? 'r' : '');
  return {
    [`f${stem}`]: createEffect(readReal),
    [`f${stem}p`]: withPop(createEffect(readReal)),
    [`fi${stem}`]: createEffect(readInteger),
  };
}

const ST1: Operand = { kind: 'x87', size: 8, index: 1 };

const defineComparison =
  (readSource: Reader): Effect =>
  (machine, _, source = ST1) =>
    void (machine.x87Status = compareReals(machine.x87[0]!, readSource(machine, source)));

const compareToStatus = defineComparison(readReal);
const compareToFlags: Effect = (machine, _, source) =>
  setComparisonFlags(machine, compareReals(machine.x87[0]!, readReal(machine, source)));

const storeReal: Effect = (machine, target) => writeReal(machine, target, machine.x87[0]!);
const defineIntegerStore =
  (rounding: 'round' | 'truncate'): Effect =>
  (machine, target) =>
    machine.write(target, apply('fromInteger', apply(rounding, machine.x87[0]!)));

/** Pops as many registers as `compute` has parameters, from st(0), and pushes its results in order. */
const defineStackFunction =
  (compute: (...values: Expression[]) => Expression[]): Effect =>
  (machine) => {
    const values = Array.from({ length: compute.length }, () => popReal(machine));
    for (const result of compute(...values)) pushReal(machine, result);
  };

const computeRemainder = (rounding: 'round' | 'truncate', dividend: Expression, divisor: Expression): Expression =>
  apply('sub', dividend, apply('mul', apply(rounding, apply('div', dividend, divisor)), divisor));

const STACK_FUNCTIONS: Record<string, (...values: Expression[]) => Expression[]> = {
  fldz: () => [0],
  fld1: () => [1],
  fldpi: () => [Math.PI],
  fldln2: () => [Math.LN2],
  fldl2e: () => [Math.LOG2E],
  fldl2t: () => [Math.log2(10)],
  fldlg2: () => [Math.log10(2)],
  fchs: (x) => [apply('negate', x)],
  fabs: (x) => [apply('abs', x)],
  fsqrt: (x) => [apply('sqrt', x)],
  frndint: (x) => [apply('round', x)],
  fsin: (x) => [apply('sin', x)],
  fcos: (x) => [apply('cos', x)],
  fsincos: (x) => [apply('sin', x), apply('cos', x)],
  fptan: (x) => [apply('div', apply('sin', x), apply('cos', x)), 1],
  fpatan: (x, y) => [apply('polarAngle', x, y)],
  f2xm1: (x) => [apply('sub', apply('exp2', x), 1)],
  fyl2x: (x, y) => [apply('mul', y, apply('log2', x))],
  fyl2xp1: (x, y) => [apply('mul', y, apply('log2', apply('add', x, 1)))],
  fscale: (x, y) => [y, apply('mul', x, apply('exp2', apply('truncate', y)))],
  fprem: (x, y) => [y, computeRemainder('truncate', x, y)],
  fprem1: (x, y) => [y, computeRemainder('round', x, y)],
};

const STATUS_BITS = { less: 0x100, equal: 0x4000 };

export const x87Instructions: InstructionSet = {
  ...defineArithmetic('add', false),
  ...defineArithmetic('mul', false),
  ...defineArithmetic('sub', false),
  ...defineArithmetic('sub', true),
  ...defineArithmetic('div', false),
  ...defineArithmetic('div', true),
  ...mapValues(STACK_FUNCTIONS, defineStackFunction),
  fld: (machine, source) => pushReal(machine, readReal(machine, source)),
  fild: (machine, source) => pushReal(machine, readInteger(machine, source)),
  fst: storeReal,
  fstp: withPop(storeReal),
  fist: defineIntegerStore('round'),
  fistp: withPop(defineIntegerStore('round')),
  fisttp: withPop(defineIntegerStore('truncate')),
  fxch(machine, operand) {
    const value = readReal(machine, operand);
    storeReal(machine, operand);
    machine.x87 = machine.x87.with(0, value);
  },
  fcom: compareToStatus,
  fucom: compareToStatus,
  fcomp: withPop(compareToStatus),
  fucomp: withPop(compareToStatus),
  fcompp: withPop(withPop(compareToStatus)),
  fucompp: withPop(withPop(compareToStatus)),
  ficom: defineComparison(readInteger),
  ficomp: withPop(defineComparison(readInteger)),
  ftst: defineComparison(() => 0),
  fcomi: compareToFlags,
  fucomi: compareToFlags,
  fcomip: withPop(compareToFlags),
  fucomip: withPop(compareToFlags),
  fnstsw(machine, target) {
    const getStatusBit = (name: keyof typeof STATUS_BITS): Expression =>
      apply('wordSelect', machine.x87Status[name], STATUS_BITS[name], 0);
    const conditionBits = apply('bitOr', getStatusBit('less'), getStatusBit('equal'));
    machine.write(target, apply('bitOr', conditionBits, machine.x87Top << 11));
  },
  fincstp: (machine) => void popReal(machine),
  fdecstp: (machine) => pushReal(machine, machine.x87[7]!),
  ffree() {},
  fnop() {},
  fwait() {},
};
