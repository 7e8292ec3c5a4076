// Partial evaluation of machine code. Addresses and integer options are concrete, so counted loops unroll and calls are
// inlined. At a branch on a symbolic value the state forks, and states that meet again merge into selects.
import { InputError } from '../../../../parameters/input-error.ts';
import { apply } from '../graph/build.ts';
import { isNode } from '../graph/node.ts';
import { assertWithinLimit } from '../limits.ts';
import { decodeInstruction, type Instruction } from './decode.ts';
import { evaluateCondition, integerInstructions } from './integer-instructions.ts';
import { REGISTERS, requireConstant, type Machine } from './machine.ts';
import { comparePositions, insertPath, type Path, type Position } from './paths.ts';
import { sseInstructions } from './sse-instructions.ts';
import { x87Instructions } from './x87-instructions.ts';

/** The return address of the outermost call. It is ordered after every offset in the code. */
const EXIT_ADDRESS = 2 ** 30;

/** A loop whose count depends on the point ends after this many iterations. */
const MAX_DYNAMIC_ITERATIONS = 40;

const INSTRUCTIONS = { ...integerInstructions, ...x87Instructions, ...sseInstructions };

/** The functions that the code can call outside itself, by address. */
export type ExternalFunctions = Map<number, (machine: Machine) => void>;

/** Advances `path` by `instruction`. Returns two paths if it forks, the one that does not jump first. */
function advancePath(path: Path, { mnemonic, operands, end }: Instruction, externals: ExternalFunctions): Path[] {
  const { machine, position, conditions } = path;
  const jumpTo = (offset: number): Path => ({ ...path, position: position.with(-1, offset) });
  const getTarget = (): number => requireConstant(machine.read(operands[0]!), 'a jump target');

  if (mnemonic === 'ret') {
    const target = requireConstant(machine.pop(), 'a return address');
    machine.moveStackPointer(operands[0] ? getTarget() & 0xffff : 0);
    if (target !== EXIT_ADDRESS) return [{ ...path, position: [...position.slice(0, -2), target] }];
    // Paths that leave different stacks still merge.
    machine.x87Top = 0;
    machine.setRegister(REGISTERS.esp, 0);
    return [{ ...path, position: [EXIT_ADDRESS] }];
  }
  if (mnemonic === 'call') {
    const target = getTarget();
    if (externals.has(target)) {
      externals.get(target)!(machine);
      return [jumpTo(end)];
    }
    assertWithinLimit('levels of nesting', position.length);
    machine.push(end);
    return [{ ...path, position: [...position, target] }];
  }
  if (!mnemonic.startsWith('j')) {
    INSTRUCTIONS[mnemonic]!(machine, ...operands);
    return [jumpTo(end)];
  }
  const condition = mnemonic === 'jmp' || evaluateCondition(machine, mnemonic.slice(1));
  const negation = apply('not', condition);
  if (condition === true || conditions.includes(condition)) return [jumpTo(getTarget())];
  if (!isNode(condition) || conditions.includes(negation)) return [jumpTo(end)];
  return [
    { ...jumpTo(end), machine: machine.clone(), conditions: [...conditions, negation] },
    { ...jumpTo(getTarget()), conditions: [...conditions, condition] },
  ];
}

/** Counts the iterations of each active loop in which a path left it. */
class DynamicLoopCounter {
  #loops: { backwardJump: Position; count: number; waitingPaths: Path[] }[] = [];

  /** Records a backward jump, and returns whether its loop has reached `MAX_DYNAMIC_ITERATIONS`. */
  recordJump(backwardJump: Position, waitingPaths: Path[]): boolean {
    const previous = this.#loops.find((loop) => comparePositions(loop.backwardJump, backwardJump) === 0);
    const hasExit = waitingPaths.some((path) => !previous?.waitingPaths.includes(path));
    const count = (previous?.count ?? 0) + Number(hasExit);
    this.#loops = [...this.#loops.filter((loop) => loop !== previous), { backwardJump, count, waitingPaths }];
    return hasExit && count >= MAX_DYNAMIC_ITERATIONS;
  }

  /** Ends the loops that are before `position`. */
  advanceTo(position: Position): void {
    this.#loops = this.#loops.filter((loop) => comparePositions(loop.backwardJump, position) >= 0);
  }
}

/** Returns the state after a call of `code` in the state `initial`, which has the arguments. The code is not executed. */
export function evaluateCall(code: Uint8Array, initial: Machine, externals: ExternalFunctions): Machine {
  initial.push(EXIT_ADDRESS);
  const instructions: Instruction[] = [];
  const loopCounter = new DynamicLoopCounter();
  let paths: Path[] = [{ machine: initial, position: [0], conditions: [] }];
  let forkCount = 0;
  // The path with the lowest position advances, so paths wait for each other where branches join.
  for (let instructionCount = 1; paths[0]!.position[0] !== EXIT_ADDRESS; instructionCount++) {
    assertWithinLimit('instructions after unrolling', instructionCount);
    // The only path is taken everywhere.
    const path = paths.length === 1 ? { ...paths[0]!, conditions: [] } : paths[0]!;
    const offset = path.position.at(-1)!;
    if (offset >= code.length) throw new InputError('its machine code runs past its end');
    loopCounter.advanceTo(path.position);
    const instruction = (instructions[offset] ??= decodeInstruction(code, offset));
    const successors = advancePath(path, instruction, externals);
    assertWithinLimit('branches after unrolling', (forkCount += successors.length - 1));
    assertWithinLimit('open branches', paths.length);
    paths = paths.slice(1);
    for (const successor of successors) {
      const jumpsBack = instruction.mnemonic.startsWith('j') && successor.position.at(-1)! <= offset;
      if (!jumpsBack || !loopCounter.recordJump(path.position, paths)) paths = insertPath(paths, successor);
    }
  }
  return paths[0]!.machine;
}
