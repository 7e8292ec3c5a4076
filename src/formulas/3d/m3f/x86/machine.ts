// The symbolic state of an x86 processor on one path through the code.
import { mapValues, once, range } from 'es-toolkit';
import { InputError } from '../../../../parameters/input-error.ts';
import { apply, selectBool } from '../graph/build.ts';
import type { Expression } from '../graph/node.ts';
import { extractBytes, insertBytes } from './bits.ts';
import type { MemoryOperand, Operand } from './decode.ts';
import type { Memory } from './memory.ts';

export const REGISTERS = { eax: 0, ecx: 1, edx: 2, ebx: 3, esp: 4, ebp: 5, esi: 6, edi: 7 };

/** `less` is "sign differs from overflow". Most flags are never read, so each is computed on demand. */
export type Flags = Record<'zero' | 'carry' | 'sign' | 'less' | 'parity', () => Expression>;

const CLEAR_FLAGS: Flags = {
  zero: () => false,
  carry: () => false,
  sign: () => false,
  less: () => false,
  parity: () => false,
};

/** The effect of each instruction, by mnemonic. */
export type InstructionSet = Record<string, (machine: Machine, ...operands: Operand[]) => void>;

/** Returns the value of an expression that must not depend on the point or on a real option. */
export function requireConstant(expression: Expression, description: string): number {
  if (typeof expression === 'number') return expression;
  throw new InputError(`its machine code computes ${description} from the point or from a real option`);
}

export class Machine {
  registers: Expression[] = range(8).map(() => 0);
  /** Four words per register. */
  xmmWords: Expression[] = range(32).map(() => 0);
  /** From st(0). A pop rotates the registers, and none is marked as empty. */
  x87: Expression[] = range(8).map(() => 0);
  /** The TOP field of the x87 status word. */
  x87Top = 0;
  /** The result of the last x87 comparison. */
  x87Status: { less: Expression; equal: Expression } = { less: false, equal: false };
  flags = CLEAR_FLAGS;
  memory: Memory;

  constructor(memory: Memory) {
    this.memory = memory;
  }

  /** Arrays are replaced and never mutated, so a clone shares them. */
  clone(): Machine {
    return Object.assign(new Machine(this.memory), this, { memory: this.memory.clone() });
  }

  /** The state that is this one where `condition` holds, and `other` elsewhere. */
  merge(condition: Expression, other: Machine): Machine {
    const mergeAll = (operator: 'select' | 'wordSelect', key: 'registers' | 'xmmWords' | 'x87'): Expression[] =>
      this[key].map((value, index) => apply(operator, condition, value, other[key][index]!));
    const otherFlags = other.flags;
    return Object.assign(new Machine(this.memory.merge(condition, other.memory)), {
      registers: mergeAll('wordSelect', 'registers'),
      xmmWords: mergeAll('wordSelect', 'xmmWords'),
      x87: mergeAll('select', 'x87'),
      x87Top: this.x87Top,
      x87Status: mapValues(this.x87Status, (value, key) => selectBool(condition, value, other.x87Status[key])),
      flags: mapValues(this.flags, (getFlag, key) => once(() => selectBool(condition, getFlag(), otherFlags[key]()))),
    });
  }

  setRegister(index: number, value: Expression): void {
    this.registers = this.registers.with(index, value);
  }

  computeAddress({ base, index, scale, displacement }: MemoryOperand): Expression {
    const offset = index === undefined ? 0 : apply('shiftLeft', this.registers[index]!, Math.log2(scale));
    const sum = apply('wordAdd', base === undefined ? 0 : this.registers[base]!, offset);
    return apply('wordAdd', sum, displacement >>> 0);
  }

  /** Reads an integer operand, zero-extended. An immediate is sign-extended. */
  read(operand: Operand): Expression {
    if (operand.kind === 'immediate') return operand.value >>> 0;
    if (operand.kind === 'memory') return this.memory.read(this.#getAddress(operand), operand.size);
    const [index, offset] = locateRegister(operand.index, operand.size);
    return extractBytes(this.registers[index]!, offset, operand.size);
  }

  write(operand: Operand, value: Expression): void {
    if (operand.kind === 'memory') this.memory.write(this.#getAddress(operand), value, operand.size);
    if (operand.kind !== 'register') return;
    const [index, offset] = locateRegister(operand.index, operand.size);
    this.setRegister(index, insertBytes(this.registers[index]!, offset, operand.size, value));
  }

  /** Reads an xmm or memory operand, from its lowest word. */
  readWords(operand: Operand): Expression[] {
    return range(operand.size / 4).map((index) =>
      operand.kind === 'xmm'
        ? this.xmmWords[4 * operand.index + index]!
        : this.memory.read(this.#getAddress(operand as MemoryOperand) + 4 * index),
    );
  }

  writeWords(operand: Operand, words: Expression[]): void {
    if (operand.kind === 'xmm') this.xmmWords = this.xmmWords.toSpliced(4 * operand.index, words.length, ...words);
    else
      for (const [index, word] of words.entries())
        this.memory.write(this.#getAddress(operand as MemoryOperand) + 4 * index, word);
  }

  push(value: Expression, byteCount = 4): void {
    this.memory.write(this.moveStackPointer(-byteCount), value, byteCount);
  }

  pop(byteCount = 4): Expression {
    return this.memory.read(this.moveStackPointer(byteCount) - byteCount, byteCount);
  }

  /** Returns the new stack pointer. */
  moveStackPointer(byteCount: number): number {
    const address = (requireConstant(this.registers[REGISTERS.esp]!, 'the stack pointer') + byteCount) >>> 0;
    this.setRegister(REGISTERS.esp, address);
    return address;
  }

  #getAddress(operand: MemoryOperand): number {
    return requireConstant(this.computeAddress(operand), 'an address');
  }
}

/** The byte registers 4 to 7 are the second bytes of the registers 0 to 3. */
const locateRegister = (index: number, size: number): [index: number, byteOffset: number] =>
  size === 1 ? [index % 4, index >> 2] : [index, 0];

/** Sets the flags as `comisd` and `fcomi` do. */
export function setComparisonFlags(machine: Machine, { less, equal }: Machine['x87Status']): void {
  machine.flags = { ...CLEAR_FLAGS, carry: () => less, zero: () => equal };
}

export const compareReals = (a: Expression, b: Expression): Machine['x87Status'] => ({
  less: apply('less', a, b),
  equal: apply('equal', a, b),
});
