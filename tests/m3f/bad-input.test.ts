import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { integerInstructions } from '../../src/formulas/3d/m3f/x86/integer-instructions.ts';
import { OPCODES } from '../../src/formulas/3d/m3f/x86/opcodes.ts';
import { sseInstructions } from '../../src/formulas/3d/m3f/x86/sse-instructions.ts';
import { x87Instructions } from '../../src/formulas/3d/m3f/x86/x87-instructions.ts';
import { getFormula, loadFormulasById } from '../../src/formulas/3d/registry.ts';
import { InputError } from '../../src/parameters/input-error.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { expectProperty } from '../support/random.ts';
import { createFileSlot, createSourceFile } from './formula-files.ts';
import { createDifsFile, instructionCases } from './instruction-cases.ts';

await loadFormulasById(['m3f']);

const withOptions = (lines) => createSourceFile('').replace('.Double Scale = 3', lines);

test.for([
  ['it has no [OPTIONS] section', 'x := 1'],
  ['it has no [CODE] or [SOURCE] section', '[OPTIONS]\n.Version = 2'],
  ['its .Version must be from 2 to 9', withOptions('.Version = 10')],
  ['its .DEoption 7 is unknown', withOptions('.DEoption = 7')],
  ['the line ".Triple A = 1" is neither a setting nor an option', withOptions('.Triple A = 1')],
  ['the constant "INT64 = $XY" is not a 64-bit integer', withOptions('[CONSTANTS]\nINT64 = $XY')],
  ['it has more than 16 option values', withOptions('.Double A = 1\n'.repeat(17))],
  ['it has more than 256 bytes of options', withOptions('.3DoubleAngles A = 1\n'.repeat(4))],
  ['its [CODE] section is not pairs of hexadecimal digits', createDifsFile('C3C')],
  ['it has more than 4095 bytes of machine code', createDifsFile('90'.repeat(4096))],
  ['its instruction at byte 1, which starts with CD80C3, is not supported', createDifsFile('90CD80C3')],
  ['its machine code runs past its end', createDifsFile('90')],
  ['its machine code runs past its end', createDifsFile('EB80')],
  // jmp $
  ['it has more than 20000 instructions after unrolling', createDifsFile('EBFE')],
  // call $
  ['it has more than 64 levels of nesting', createDifsFile('E8FBFFFFFF')],
  // fld X; mov ecx, 5000; 1: fsin; dec ecx; jnz 1b; fstp X; ret
  ['it has more than 4000 graph nodes', createDifsFile('DD4688B988130000D9FE4975FBDD5E88C3')],
  // fld X; 1: fsin; ftst; fnstsw ax; sahf; jb 2f; fchs; 2: jmp 1b
  ['it has more than 1000 branches after unrolling', createDifsFile('DD4688D9FED9E4DFE09E7202D9E0EBF3')],
  // Swaps two registers on each of 60 conditions, which gives 2⁶⁰ paths through their selects.
  [
    'it has more than 250000 symbolic operations',
    createDifsFile('DD4688BB01000000BA02000000B93C000000D9FED9E4DFE09E720287D34975F253DB04245BDD5EE0C3'),
  ],
  // mov eax, [ebx]; ret
  ['its machine code accesses memory outside', createDifsFile('8B03C3')],
  // mov eax, [esi-120]; mov eax, [eax]; ret
  ['its machine code computes an address from the point', createDifsFile('8B46888B00C3')],
  // inc dword ptr [esi-12]; ret
  ['it changes the counts of the slots', createDifsFile('FF46F4C3')],
  // fld qword ptr [esi+104]; fstp X; ret
  ['it reads byte 192 of the iteration record', createDifsFile('DD4668DD5E88C3')],
  ['its [SOURCE] section has the statement "while"', createSourceFile('while x > 0 do x := x - 1')],
  ['its [SOURCE] section calls "randg"', createSourceFile('x := RandG(0, 1)')],
  ['its [SOURCE] section uses "constructor"', createSourceFile('x := constructor')],
  ['its [SOURCE] section has a number where a condition is expected', createSourceFile('if x then y := 0')],
  ['its [SOURCE] section has "= 1 end ;" where ":=" is expected', createSourceFile('x = 1')],
  ['it has more than 64 levels of nesting', createSourceFile(`x := ${'('.repeat(10_000)}`)],
])('a formula file is refused because %s', ([reason, code]) => {
  expect(() => createPreset('mandelbox', { formulas: [{ id: 'm3f', name: 'Bad', code }] })).toThrow(
    `the formula "Bad" cannot be translated: ${reason}`,
  );
});

test('every opcode that transfers no control has an implementation', () => {
  const instructions = { ...integerInstructions, ...x87Instructions, ...sseInstructions };
  const mnemonics = [...OPCODES.values()].map((syntax) => syntax.split(' ')[0]);
  expect(mnemonics.filter((mnemonic) => !/^(j|call|ret)/.test(mnemonic) && !instructions[mnemonic])).toEqual([]);
});

/** The only valid outcomes are an `InputError`, and a formula whose distance is a number. */
function expectRefusalOrDistance(code) {
  const slot = { id: 'm3f', name: 'Fuzz', code };
  try {
    getFormula(slot);
  } catch (error) {
    if (error instanceof InputError) return;
    throw error;
  }
  const partner = { id: getFormula(slot).kind.startsWith('difs') ? 'difs-sphere' : 'menger' };
  const estimate = createCpuEstimator(createPreset('mandelbox', { formulas: [slot, partner] }), 3);
  expect(estimate([0.3, -0.7, 1.1], 1e-3).distance).not.toBeNaN();
}

/** Replaces a few short ranges of one of `texts` by values of `replacement`. */
const mutateTexts = (texts, replacement) =>
  fc
    .tuple(
      fc.constantFrom(...texts),
      fc.array(fc.tuple(fc.nat(), fc.nat(2), replacement), { minLength: 1, maxLength: 3 }),
    )
    .map(([text, edits]) =>
      edits.reduce((parts, [index, count, part]) => parts.toSpliced(index % parts.length, count, part), text).join(''),
    );

test('mutated machine code is refused or translated', async () => {
  const programs = instructionCases.map(({ code }) => code.split('\n')[4].match(/../g));
  const byte = fc.nat(255).map((value) => value.toString(16).padStart(2, '0'));
  await expectProperty(fc.property(mutateTexts(programs, byte).map(createDifsFile), expectRefusalOrDistance), 1000);
});

test('every opcode with random operands is refused or translated', async () => {
  const opcode = fc.constantFrom(...new Set([...OPCODES.keys()].map((key) => key.split('/')[0])));
  const operands = fc.uint8Array({ maxLength: 3 }).map((bytes) => bytes.toHex());
  const file = fc.tuple(opcode, operands).map((parts) => createDifsFile(`DD4688${parts.join('')}90909090DD5EE0C3`));
  await expectProperty(fc.property(file, expectRefusalOrDistance), 2000);
});

test('a mutated formula file is refused or translated', async () => {
  const files = ['TestBulb', 'TestBall'].map((name) => createFileSlot(name).code.match(/\w+|[^]/g));
  const token = fc.oneof(
    fc.constantFrom(...new Set(files.flat()), 'if', 'then', '<', '1e999', '__proto__'),
    fc.string(),
  );
  await expectProperty(fc.property(mutateTexts(files, token), expectRefusalOrDistance), 1000);
});
