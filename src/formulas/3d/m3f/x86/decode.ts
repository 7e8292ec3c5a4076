// Decodes one 32-bit x86 instruction.
import { InputError } from '../../../../parameters/input-error.ts';
import { OPCODES } from './opcodes.ts';

export interface MemoryOperand {
  kind: 'memory';
  size: number;
  /** Register numbers. */
  base?: number;
  index?: number;
  scale: number;
  displacement: number;
}

/** `size` is in bytes. A jump target is an immediate: its offset from the start of the code. */
export type Operand =
  | MemoryOperand
  | { kind: 'register' | 'xmm' | 'x87'; size: number; index: number }
  | { kind: 'immediate'; size: number; value: number };

export interface Instruction {
  mnemonic: string;
  operands: Operand[];
  /** The offset of the following instruction. */
  end: number;
}

const PREFIXES = ['66', 'f2', 'f3'];
/** These have no effect in a flat address space. */
const SEGMENT_PREFIXES = ['26', '2e', '36', '3e'];
const [ESP, EBP] = [4, 5];

const splitModRm = (byte: number): [number, number, number] => [byte >> 6, (byte >> 3) & 7, byte & 7];

/** Throws an `InputError` if the bytes of `code` at `start` are not a supported instruction. */
export function decodeInstruction(code: Uint8Array, start: number): Instruction {
  let offset = start;

  /** Reads a signed little-endian integer. */
  function readInteger(byteCount: number): number {
    if (offset < 0 || offset + byteCount > code.length) throw new InputError('its machine code runs past its end');
    const value = code.subarray(offset, (offset += byteCount)).reduceRight((sum, byte) => (sum << 8) | byte, 0);
    return (value << (32 - 8 * byteCount)) >> (32 - 8 * byteCount);
  }
  const readByte = (): number => readInteger(1) & 0xff;
  const readHex = (): string => Uint8Array.of(readByte()).toHex();

  function readAddress(mode: number, rm: number): Omit<MemoryOperand, 'size'> {
    const [log2Scale, index, base] = rm === ESP ? splitModRm(readByte()) : [0, ESP, rm];
    const hasBase = mode !== 0 || base !== EBP;
    const displacement = mode === 1 ? readInteger(1) : mode === 2 || !hasBase ? readInteger(4) : 0;
    const registers = { base: hasBase ? base : undefined, index: index === ESP ? undefined : index };
    return { kind: 'memory', ...registers, scale: 2 ** log2Scale, displacement };
  }

  function createUnsupportedError(): InputError {
    const bytes = code
      .subarray(start, start + 4)
      .toHex()
      .toUpperCase();
    return new InputError(`its instruction at byte ${start}, which starts with ${bytes}, is not supported`);
  }

  let opcode = readHex();
  if (SEGMENT_PREFIXES.includes(opcode)) opcode = readHex();
  const prefix = PREFIXES.includes(opcode) ? opcode : '';
  if (prefix) opcode = readHex();
  if (opcode === '0f') opcode += readHex();
  const opcodeRegister = code[offset - 1]! & 7;
  const [mode, reg, rm] = splitModRm(code[offset] ?? 0);
  const isX87 = /^d[89a-f]$/.test(opcode);
  const exactSyntax = isX87 ? OPCODES.get(opcode + code.subarray(offset, offset + 1).toHex()) : undefined;
  const group = `${opcode}/${reg}${isX87 && mode === 3 ? 'r' : ''}`;
  const prefixedSyntax = OPCODES.get(prefix + opcode);
  const syntax = exactSyntax ?? prefixedSyntax ?? OPCODES.get(opcode) ?? OPCODES.get(group);
  // Except in an SSE opcode, the only supported prefix is that of a 16-bit operand.
  if (!syntax || (prefix && !prefixedSyntax && (prefix !== '66' || !/[AEGZ]v/.test(syntax))))
    throw createUnsupportedError();

  const [mnemonic, ...specifiers] = syntax.split(' ') as [string, ...string[]];
  const hasModRm = isX87 || specifiers.some((specifier) => /^[EGMVW]/.test(specifier));
  if (hasModRm) readByte();
  const address = hasModRm && mode !== 3 ? readAddress(mode, rm) : undefined;

  function readOperand(specifier: string): Operand {
    const size = Number(specifier.slice(1)) || (prefix ? 2 : 4);
    const letter = specifier[0]!;
    if ('EMW'.includes(letter) && address) return { ...address, size };
    if (letter === 'M') throw createUnsupportedError();
    if (letter === 'U') return { kind: 'immediate', size, value: 1 };
    if (letter === 'I') return { kind: 'immediate', size, value: readInteger(size) };
    if (letter === 'J') return { kind: 'immediate', size: 4, value: readInteger(size) + offset };
    const index = { A: 0, T: 0, C: 1, Z: opcodeRegister, G: reg, V: reg }[letter] ?? rm;
    return { kind: 'VW'.includes(letter) ? 'xmm' : 'ST'.includes(letter) ? 'x87' : 'register', size, index };
  }
  return { mnemonic, operands: specifiers.map(readOperand), end: offset };
}
