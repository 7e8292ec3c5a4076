// The integer instructions, except those that transfer control.
import { mapValues, range } from 'es-toolkit';
import { InputError } from '../../../../parameters/input-error.ts';
import { ALL_BITS, apply, xorBools } from '../graph/build.ts';
import type { Expression } from '../graph/node.ts';
import type { Operator } from '../graph/operators.ts';
import { compareSignedLess, compareWordsEqual, extractBytes, getBit } from './bits.ts';
import type { MemoryOperand, Operand } from './decode.ts';
import { REGISTERS, requireConstant, type Flags, type InstructionSet, type Machine } from './machine.ts';
import { CONDITION_CODES } from './opcodes.ts';

/** By the index of each even condition code, halved. */
const CONDITIONS: ((flags: Flags) => Expression)[] = [
  ({ sign, less }) => xorBools(sign(), less()),
  ({ carry }) => carry(),
  ({ zero }) => zero(),
  ({ carry, zero }) => apply('or', carry(), zero()),
  ({ sign }) => sign(),
  ({ parity }) => parity(),
  ({ less }) => less(),
  ({ less, zero }) => apply('or', less(), zero()),
];

export function evaluateCondition({ flags }: Machine, conditionCode: string): Expression {
  const index = CONDITION_CODES.indexOf(conditionCode);
  const condition = CONDITIONS[index >> 1]!(flags);
  return index % 2 === 0 ? condition : apply('not', condition);
}

/** The flags of a logical operation. */
function computeFlags(result: Expression, size: number): Flags {
  const sign = (): Expression => getBit(result, 8 * size - 1);
  return {
    zero: () => compareWordsEqual(extractBytes(result, 0, size), 0),
    carry: () => false,
    sign,
    less: sign,
    parity: () => range(8).reduce<Expression>((isEven, index) => xorBools(isEven, getBit(result, index)), true),
  };
}

/** Moves the sign bit of an operand of `size` bytes to bit 31, so that 32-bit comparisons apply. */
const alignSignBit = (value: Expression, size: number): Expression => apply('shiftLeft', value, 32 - 8 * size);

/** Returns a − b, and sets the flags. */
function subtract(machine: Machine, a: Expression, b: Expression, size: number): Expression {
  const result = apply('wordSub', a, b);
  const [left, right] = [alignSignBit(a, size), alignSignBit(b, size)];
  machine.flags = {
    ...computeFlags(result, size),
    zero: () => compareWordsEqual(left, right),
    carry: () => apply('wordLess', left, right),
    less: () => compareSignedLess(left, right),
  };
  return result;
}

/** Returns a + b, and sets the flags. */
function add(machine: Machine, a: Expression, b: Expression, size: number): Expression {
  const result = apply('wordAdd', a, b);
  const [left, right] = [alignSignBit(a, size), alignSignBit(b, size)];
  // a + b < 0 exactly where a ≤ not b.
  const complement = apply('bitXor', right, ALL_BITS);
  machine.flags = {
    ...computeFlags(result, size),
    carry: () => apply('wordLess', complement, left),
    less: () => apply('not', compareSignedLess(complement, left)),
  };
  return result;
}

type Computation = (machine: Machine, a: Expression, b: Expression, size: number) => Expression;

const defineLogic =
  (operator: Operator): Computation =>
  (machine, a, b, size) => {
    const result = apply(operator, a, b);
    machine.flags = computeFlags(result, size);
    return result;
  };

/** `shift` returns the result and the index of the operand's bit that becomes the carry. */
const defineShift =
  (shift: (value: Expression, count: number, bitCount: number, flags: Flags) => [Expression, number]): Computation =>
  (machine, value, countOperand, size) => {
    const count = requireConstant(countOperand, 'a shift count') & 31;
    if (count === 0) return value;
    const [result, carryIndex] = shift(value, count, 8 * size, machine.flags);
    machine.flags = { ...computeFlags(result, size), carry: () => getBit(value, carryIndex) };
    return result;
  };

const COMPUTATIONS: Record<string, Computation> = {
  add,
  sub: subtract,
  and: defineLogic('bitAnd'),
  or: defineLogic('bitOr'),
  xor: defineLogic('bitXor'),
  shl: defineShift((value, count, bitCount) => [apply('shiftLeft', value, count), bitCount - count]),
  shr: defineShift((value, count) => [apply('shiftRight', value, count), count - 1]),
  sar: defineShift((value, count, bitCount) => {
    const signBits = (ALL_BITS << Math.max(0, bitCount - count)) >>> 0;
    const extension = apply('wordSelect', getBit(value, bitCount - 1), signBits, 0);
    return [apply('bitOr', apply('shiftRight', value, count), extension), Math.min(count, bitCount) - 1];
  }),
  rcl(machine, value, count, size) {
    if (count !== 1) throw new InputError('its instruction rcl is supported only with a count of 1');
    const { flags } = machine;
    machine.flags = { ...flags, carry: () => getBit(value, 8 * size - 1) };
    return apply('bitOr', apply('shiftLeft', value, 1), apply('wordSelect', flags.carry(), 1, 0));
  },
};

/** `inc` or `dec`, which keep the carry. */
const defineStep =
  (compute: Computation) =>
  (machine: Machine, operand: Operand): void => {
    const { carry } = machine.flags;
    machine.write(operand, compute(machine, machine.read(operand), 1, operand.size));
    machine.flags = { ...machine.flags, carry };
  };

/** The high word of a 64-bit product, from products of 16-bit halves. */
function multiplyHigh(a: Expression, b: Expression): Expression {
  const multiplyHalves = (offsetA: number, offsetB: number): Expression =>
    apply('wordMul', extractBytes(a, offsetA, 2), extractBytes(b, offsetB, 2));
  const addHighHalf = (sum: Expression, word: Expression): Expression =>
    apply('wordAdd', sum, extractBytes(word, 2, 2));
  const first = addHighHalf(multiplyHalves(2, 0), multiplyHalves(0, 0));
  const second = apply('wordAdd', multiplyHalves(0, 2), extractBytes(first, 0, 2));
  return addHighHalf(addHighHalf(multiplyHalves(2, 2), first), second);
}

const getAccumulatorPair = (size: number): [low: Operand, high: Operand] => [
  { kind: 'register', index: REGISTERS.eax, size },
  { kind: 'register', index: REGISTERS.edx, size },
];

const conditionalInstructions = CONDITION_CODES.map((code): InstructionSet => ({
  [`set${code}`]: (machine, target) =>
    machine.write(target, apply('wordSelect', evaluateCondition(machine, code), 1, 0)),
  [`cmov${code}`]: (machine, target, source) =>
    machine.write(
      target,
      apply('wordSelect', evaluateCondition(machine, code), machine.read(source), machine.read(target)),
    ),
}));

const moveInteger: InstructionSet[string] = (machine, target, source) => machine.write(target, machine.read(source));

export const integerInstructions: InstructionSet = {
  ...mapValues(
    COMPUTATIONS,
    (compute) => (machine: Machine, target: Operand, source: Operand) =>
      machine.write(target, compute(machine, machine.read(target), machine.read(source), target.size)),
  ),
  ...(Object.assign({}, ...conditionalInstructions) as InstructionSet),
  cmp: (machine, a, b) => void subtract(machine, machine.read(a), machine.read(b), a.size),
  test: (machine, a, b) => void COMPUTATIONS.and!(machine, machine.read(a), machine.read(b), a.size),
  inc: defineStep(add),
  dec: defineStep(subtract),
  neg: (machine, operand) => machine.write(operand, subtract(machine, 0, machine.read(operand), operand.size)),
  not: (machine, operand) => machine.write(operand, apply('bitXor', machine.read(operand), ALL_BITS)),
  mul(machine, operand) {
    const [low, high] = getAccumulatorPair(operand.size);
    const [a, b] = [machine.read(low), machine.read(operand)];
    const product = apply('wordMul', a, b);
    machine.write(low, product);
    machine.write(high, operand.size === 4 ? multiplyHigh(a, b) : extractBytes(product, 2, 2));
  },
  imul: (machine, target, source, factor = target) =>
    machine.write(target, apply('wordMul', machine.read(source), machine.read(factor))),
  div(machine, operand) {
    const [low, high] = getAccumulatorPair(operand.size);
    if (machine.read(high) !== 0) throw new InputError('its instruction div is supported only where edx is 0');
    const [dividend, divisor] = [machine.read(low), machine.read(operand)];
    if (divisor === 0) throw new InputError('its machine code divides an integer by 0');
    const quotient = apply('wordDiv', dividend, divisor);
    machine.write(low, quotient);
    machine.write(high, apply('wordSub', dividend, apply('wordMul', quotient, divisor)));
  },
  mov: moveInteger,
  movzx: moveInteger,
  xchg(machine, a, b) {
    const value = machine.read(a);
    machine.write(a, machine.read(b));
    machine.write(b, value);
  },
  lea: (machine, target, source) => machine.write(target, machine.computeAddress(source as MemoryOperand)),
  push: (machine, operand) => machine.push(machine.read(operand), operand.kind === 'immediate' ? 4 : operand.size),
  pop: (machine, operand) => machine.write(operand, machine.pop(operand.size)),
  leave(machine) {
    machine.setRegister(REGISTERS.esp, machine.registers[REGISTERS.ebp]!);
    machine.setRegister(REGISTERS.ebp, machine.pop());
  },
  sahf(machine) {
    const eax = machine.registers[REGISTERS.eax]!;
    const getFlag = (index: number) => (): Expression => getBit(eax, 8 + index);
    machine.flags = { carry: getFlag(0), parity: getFlag(2), zero: getFlag(6), sign: getFlag(7), less: getFlag(7) };
  },
  nop() {},
};
