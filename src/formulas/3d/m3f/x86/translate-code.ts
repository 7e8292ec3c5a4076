// Translates a [CODE] section, by evaluating a call of it with Mandelbulb3D's calling conventions and memory layout.
import { range } from 'es-toolkit';
import { InputError } from '../../../../parameters/input-error.ts';
import type { FormulaFile } from '../file.ts';
import { apply } from '../graph/build.ts';
import { createGraph, internNode, type Expression, type Graph } from '../graph/node.ts';
import { OPTION_BLOCK_BYTES, type OptionBlock } from '../options.ts';
import { createInput, createOptionWord, RECORD_ENTRIES, RECORD_FIELDS, type Outputs } from '../record.ts';
import { fromDouble, toDouble } from './bits.ts';
import { Machine, REGISTERS, requireConstant } from './machine.ts';
import { Memory, type InitialMemory } from './memory.ts';
import { evaluateCall, type ExternalFunctions } from './partial-evaluator.ts';

// The addresses are arbitrary, and far enough apart that no access strays from one region into another.
const RECORD_ADDRESS = 0x10_0000;
/** Constants are above this address, and options below it. */
const BASE_ADDRESS = 0x20_0000;
const STACK_ADDRESS = 0x30_0000;
const MAP_FUNCTION_ADDRESSES = { sampleSphere: 0x40_0000, sampleFlat: 0x50_0000 };
/** The code may access this many bytes on either side of each region's address. */
const REGION_RADIUS = 1024;

/** By offset in the record. */
const RECORD_POINTERS = new Map([
  [48, BASE_ADDRESS],
  [352, MAP_FUNCTION_ADDRESSES.sampleSphere],
  [356, MAP_FUNCTION_ADDRESSES.sampleFlat],
]);
const SLOT_COUNT_OFFSETS = range(76, 100, 4);
/** A dIFS formula receives the record's address plus this. */
const DIFS_RECORD_OFFSET = 88;

/** The f64 lanes of the xmm registers, in which a formula can keep state between calls. */
export const XMM_LANE_NAMES = range(16).map((lane) => `xmmLane${lane}`);

function createInitialMemory(graph: Graph, { constants }: FormulaFile, options: OptionBlock): InitialMemory {
  const recordWords = new Map<number, Expression>(RECORD_POINTERS);
  for (const [name, { offset, isInteger }] of RECORD_ENTRIES) {
    const input = createInput(graph, name);
    const words = isInteger ? [apply('fromInteger', input)] : fromDouble(input);
    for (const [index, word] of words.entries()) recordWords.set(offset + 4 * index, word);
  }

  function readRecord(offset: number): Expression {
    if (SLOT_COUNT_OFFSETS.includes(offset))
      throw new InputError('it changes the counts of the slots during an orbit, which is not supported');
    // The formula is refused later if a result depends on such an input.
    return recordWords.get(offset) ?? apply('fromInteger', createInput(graph, `byte ${offset}`));
  }

  function readBase(offset: number): Expression {
    if (offset >= 0) return constants[offset >> 3]?.view.getUint32(offset % 8, true) ?? 0;
    const blockOffset = OPTION_BLOCK_BYTES + offset;
    if (options.realOffsets.has(blockOffset)) return createOptionWord(graph, blockOffset);
    return blockOffset < 0 ? 0 : options.view.getUint32(blockOffset, true);
  }

  return (address) => {
    const isNear = (regionAddress: number): boolean => Math.abs(address - regionAddress) <= REGION_RADIUS;
    if (isNear(RECORD_ADDRESS)) return readRecord(address - RECORD_ADDRESS);
    if (isNear(BASE_ADDRESS)) return readBase(address - BASE_ADDRESS);
    if (isNear(STACK_ADDRESS)) return 0;
    throw new InputError('its machine code accesses memory outside its options, its stack and the iteration record');
  };
}

const readDouble = ({ memory }: Machine, address: number): Expression =>
  toDouble(memory.read(address), memory.read(address + 4));

/** A map function takes the address of a vector in eax, the map's number in edx, and the result's address in ecx. */
function callMapFunction(graph: Graph, machine: Machine, operator: keyof typeof MAP_FUNCTION_ADDRESSES): void {
  const getArgument = (register: keyof typeof REGISTERS): number =>
    requireConstant(machine.registers[REGISTERS[register]]!, 'an argument of a map function');
  const point = [0, 8, 16].map((offset) =>
    operator === 'sampleFlat' && offset === 16 ? 0 : readDouble(machine, getArgument('eax') + offset),
  );
  const colour = internNode(graph, operator, [getArgument('edx') | 0, ...point]);
  const words = (['x', 'y', 'z'] as const).flatMap((component) => fromDouble(apply(component, colour)));
  for (const [index, word] of words.entries()) machine.memory.write(getArgument('ecx') + 4 * index, word);
}

function passArguments(machine: Machine, isDifs: boolean): void {
  const { eax, ecx, edx, esi, edi, esp } = REGISTERS;
  const getFieldAddress = (name: keyof typeof RECORD_FIELDS): number => RECORD_ADDRESS + RECORD_FIELDS[name].offset;
  machine.setRegister(esp, STACK_ADDRESS);
  if (isDifs) {
    machine.setRegister(esi, RECORD_ADDRESS + DIFS_RECORD_OFFSET);
    machine.setRegister(edi, BASE_ADDRESS);
    return;
  }
  machine.setRegister(eax, getFieldAddress('x'));
  machine.setRegister(edx, getFieldAddress('y'));
  machine.setRegister(ecx, getFieldAddress('z'));
  machine.push(getFieldAddress('w'));
  machine.push(RECORD_ADDRESS);
}

/** The result depends on the integer options in `options`, and reads the others as uniforms. */
export function translateCode(code: Uint8Array, file: FormulaFile, options: OptionBlock): Outputs {
  const graph = createGraph();
  const initial = new Machine(new Memory(createInitialMemory(graph, file, options)));
  const isDifs = file.kind.startsWith('difs');
  passArguments(initial, isDifs);
  // The dIFS loop overwrites the xmm registers between calls.
  if (!isDifs) initial.xmmWords = XMM_LANE_NAMES.flatMap((name) => fromDouble(createInput(graph, name)));
  const externals: ExternalFunctions = new Map(
    (['sampleSphere', 'sampleFlat'] as const).map((operator) => [
      MAP_FUNCTION_ADDRESSES[operator],
      (machine) => callMapFunction(graph, machine, operator),
    ]),
  );

  const final = evaluateCall(code, initial, externals);
  const fields = RECORD_ENTRIES.map(([name, { offset, isInteger }]) => {
    const address = RECORD_ADDRESS + offset;
    return [name, isInteger ? apply('toInteger', final.memory.read(address)) : readDouble(final, address)];
  });
  const lanes = XMM_LANE_NAMES.map((name, lane) => [
    name,
    toDouble(final.xmmWords[2 * lane]!, final.xmmWords[2 * lane + 1]!),
  ]);
  return Object.fromEntries([...fields, ...lanes]) as Outputs;
}
