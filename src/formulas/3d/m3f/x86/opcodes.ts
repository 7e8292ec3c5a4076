// The encodings of the supported 32-bit x86 instructions.
//
// A key is the opcode in hexadecimal, with its SSE prefix. `/n` after it is the ModRM byte's `reg` field, and `/nr` that
// field in the register form of an x87 instruction. A value is the mnemonic and its operands, mostly in Intel's notation:
//
//   E  register or memory      G  ModRM register      Z  the opcode's register    A  the accumulator
//   I  immediate               J  relative target     M  memory                   V  ModRM xmm register
//   W  xmm register or memory  S  st(i)               T  st(0)                    C  cl
//   U  the constant 1
//
// The letter is followed by the operand's size in bytes, or by `v` for 4 bytes (2 after the prefix 66).
import { range } from 'es-toolkit';

type Entry = [key: string, syntax: string];

const toHex = (byte: number): string => byte.toString(16).padStart(2, '0');

/** Entries for the `reg` fields from 0. `-` is an unsupported one. */
const defineGroup = (opcode: string, mnemonics: string, operands: string, suffix = ''): Entry[] =>
  mnemonics
    .split(' ')
    .map((mnemonic, index): Entry => [`${opcode}/${index}${suffix}`, `${mnemonic} ${operands}`])
    .filter(([, syntax]) => !syntax.startsWith('-'));

/** Entries for consecutive opcodes from `first`. `-` is an unsupported one. */
const defineSequence = (prefix: string, first: number, syntaxes: string[]): Entry[] =>
  syntaxes
    .map((syntax, index): Entry => [prefix + toHex(first + index), syntax])
    .filter(([, syntax]) => syntax !== '-');

const defineForRegisters = (first: number, syntax: string): Entry[] =>
  defineSequence(
    '',
    first,
    range(8).map(() => syntax),
  );

/** In the order of their encodings. Each odd one negates the one before. */
export const CONDITION_CODES = 'o no b ae e ne be a s ns p np l ge le g'.split(' ');

const defineConditional = (prefix: string, first: number, stem: string, operands: string): Entry[] =>
  defineSequence(
    prefix,
    first,
    CONDITION_CODES.map((code) => `${stem}${code} ${operands}`),
  );

const ARITHMETIC = 'add or - - and sub xor cmp';
const ARITHMETIC_FORMS = ['E1 G1', 'Ev Gv', 'G1 E1', 'Gv Ev', 'A1 I1', 'Av Iv'];
const SHIFTS = '- - rcl - shl shr shl sar';

const integerEntries: Entry[] = [
  ...ARITHMETIC.split(' ').flatMap((mnemonic, index) =>
    mnemonic === '-'
      ? []
      : defineSequence(
          '',
          8 * index,
          ARITHMETIC_FORMS.map((operands) => `${mnemonic} ${operands}`),
        ),
  ),
  ...defineGroup('80', ARITHMETIC, 'E1 I1'),
  ...defineGroup('81', ARITHMETIC, 'Ev Iv'),
  ...defineGroup('83', ARITHMETIC, 'Ev I1'),
  ...Object.entries({ c0: 'E1 I1', c1: 'Ev I1', d0: 'E1 U1', d1: 'Ev U1', d2: 'E1 C1', d3: 'Ev C1' }).flatMap(
    ([opcode, operands]) => defineGroup(opcode, SHIFTS, operands),
  ),
  ...defineGroup('f6', '- - not neg', 'E1'),
  ...defineGroup('f7', '- - not neg mul - div', 'Ev'),
  ...defineGroup('fe', 'inc dec', 'E1'),
  ...defineGroup('ff', 'inc dec call - - - push', 'Ev'),
  ...defineForRegisters(0x40, 'inc Zv'),
  ...defineForRegisters(0x48, 'dec Zv'),
  ...defineForRegisters(0x50, 'push Zv'),
  ...defineForRegisters(0x58, 'pop Zv'),
  ...defineForRegisters(0x90, 'xchg Zv Av'),
  ...defineForRegisters(0xb0, 'mov Z1 I1'),
  ...defineForRegisters(0xb8, 'mov Zv Iv'),
  ...defineSequence('', 0x68, ['push Iv', 'imul Gv Ev Iv', 'push I1', 'imul Gv Ev I1']),
  ...defineSequence('', 0x84, ['test E1 G1', 'test Ev Gv', 'xchg E1 G1', 'xchg Ev Gv']),
  ...defineSequence('', 0x88, ['mov E1 G1', 'mov Ev Gv', 'mov G1 E1', 'mov Gv Ev', '-', 'lea Gv Mv']),
  ...defineConditional('', 0x70, 'j', 'J1'),
  ...defineConditional('0f', 0x80, 'j', 'Jv'),
  ...defineConditional('0f', 0x90, 'set', 'E1'),
  ...defineConditional('0f', 0x40, 'cmov', 'Gv Ev'),
  ...Object.entries({
    '90': 'nop',
    '9b': 'fwait',
    '9e': 'sahf',
    a8: 'test A1 I1',
    a9: 'test Av Iv',
    c2: 'ret I2',
    c3: 'ret',
    'c6/0': 'mov E1 I1',
    'c7/0': 'mov Ev Iv',
    c9: 'leave',
    e8: 'call Jv',
    e9: 'jmp Jv',
    eb: 'jmp J1',
    'f6/0': 'test E1 I1',
    'f7/0': 'test Ev Iv',
    '0faf': 'imul Gv Ev',
    '0fb6': 'movzx Gv E1',
    '0fb7': 'movzx Gv E2',
  }),
];

const X87_ARITHMETIC = 'fadd fmul fcom fcomp fsub fsubr fdiv fdivr';

const x87Entries: Entry[] = [
  ...defineGroup('d8', X87_ARITHMETIC, 'T8 M4'),
  ...defineGroup('dc', X87_ARITHMETIC, 'T8 M8'),
  ...defineGroup('da', X87_ARITHMETIC.replaceAll('f', 'fi'), 'T8 M4'),
  ...defineGroup('d8', X87_ARITHMETIC, 'T8 S8', 'r'),
  ...defineGroup('dc', 'fadd fmul - - fsubr fsub fdivr fdiv', 'S8 T8', 'r'),
  ...defineGroup('de', 'faddp fmulp - - fsubrp fsubp fdivrp fdivp', 'S8 T8', 'r'),
  ...defineGroup('d9', 'fld - fst fstp', 'M4'),
  ...defineGroup('dd', 'fld - fst fstp', 'M8'),
  ...defineGroup('db', 'fild fisttp fist fistp', 'M4'),
  ...defineGroup('d9', 'fld fxch', 'S8', 'r'),
  ...defineGroup('dd', 'ffree - fst fstp', 'S8', 'r'),
  ...defineGroup('dd', '- - - - fucom fucomp', 'T8 S8', 'r'),
  ...defineGroup('db', '- - - - - fucomi fcomi', 'T8 S8', 'r'),
  ...defineGroup('df', '- - - - - fucomip fcomip', 'T8 S8', 'r'),
  ...defineSequence('d9', 0xe0, 'fchs fabs - - ftst - - - fld1 fldl2t fldl2e fldpi fldlg2 fldln2 fldz'.split(' ')),
  ...defineSequence('d9', 0xf0, 'f2xm1 fyl2x fptan fpatan - fprem1 fdecstp fincstp'.split(' ')),
  ...defineSequence('d9', 0xf8, 'fprem fyl2xp1 fsqrt fsincos frndint fscale fsin fcos'.split(' ')),
  ...Object.entries({ d9d0: 'fnop', dae9: 'fucompp', ded9: 'fcompp', dfe0: 'fnstsw A2', 'dd/7': 'fnstsw M2' }),
];

const SSE_ARITHMETIC = { sqrt: '51', add: '58', mul: '59', sub: '5c', min: '5d', div: '5e', max: '5f' };
const SSE_LOGIC = { and: '54', andn: '55', or: '56', xor: '57' };

const sseEntries: Entry[] = [
  ...Object.entries(SSE_ARITHMETIC).flatMap(([stem, opcode]): Entry[] => [
    [`660f${opcode}`, `${stem}pd V16 W16`],
    [`f20f${opcode}`, `${stem}sd V8 W8`],
  ]),
  ...Object.entries({ '': 'ps', '66': 'pd' }).flatMap(([prefix, suffix]) => [
    ...Object.entries(SSE_LOGIC).map(([stem, opcode]): Entry => [`${prefix}0f${opcode}`, `${stem}${suffix} V16 W16`]),
    ...defineSequence(`${prefix}0f`, 0x10, [`movu${suffix} V16 W16`, `movu${suffix} W16 V16`]),
    ...defineSequence(`${prefix}0f`, 0x28, [`mova${suffix} V16 W16`, `mova${suffix} W16 V16`]),
  ]),
  ...defineSequence('660f', 0x12, ['movlpd V8 M8', 'movlpd M8 V8', 'unpcklpd V16 W16', 'unpckhpd V16 W16']),
  ...defineSequence('660f', 0x16, ['movhpd V16 M8', 'movhpd M8 V16']),
  ...defineSequence('660f', 0x2e, ['ucomisd V8 W8', 'comisd V8 W8']),
  ...defineSequence('f20f', 0x10, ['movsd V8 W8', 'movsd W8 V8', 'movddup V16 W8']),
  ...Object.entries({
    '660f70': 'pshufd V16 W16 I1',
    '660f7c': 'haddpd V16 W16',
    '660fc6': 'shufpd V16 W16 I1',
    f20fe6: 'cvtpd2dq V16 W16',
    f30fe6: 'cvtdq2pd V16 W8',
  }),
];

export const OPCODES = new Map([...integerEntries, ...x87Entries, ...sseEntries]);
