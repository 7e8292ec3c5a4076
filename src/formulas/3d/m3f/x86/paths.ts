// The paths through machine code that are not finished, and the merging of those that meet.
import { apply, isNegation } from '../graph/build.ts';
import type { Expression } from '../graph/node.ts';
import { REGISTERS, type Machine } from './machine.ts';

/** The offsets of the active `call` instructions, followed by that of the next instruction. */
export type Position = number[];

export interface Path {
  machine: Machine;
  position: Position;
  /** The path is taken where all of these hold. */
  conditions: Expression[];
}

/** Lexicographic, so a subroutine is ordered where it is called. */
export function comparePositions(a: Position, b: Position): number {
  const index = a.findIndex((offset, depth) => offset !== b[depth]);
  return index < 0 || index >= b.length ? a.length - b.length : a[index]! - b[index]!;
}

const canMerge = (a: Path, b: Path): boolean =>
  comparePositions(a.position, b.position) === 0 &&
  a.machine.x87Top === b.machine.x87Top &&
  a.machine.registers[REGISTERS.esp] === b.machine.registers[REGISTERS.esp];

const conjoinConditions = (conditions: Expression[]): Expression =>
  conditions.reduce((all, condition) => apply('and', all, condition), true);

function mergePaths(a: Path, b: Path): Path {
  const commonLength = a.conditions.findIndex((condition, index) => condition !== b.conditions[index]);
  const common = commonLength < 0 ? a.conditions : a.conditions.slice(0, commonLength);
  const [restA, restB] = [a.conditions.slice(common.length), b.conditions.slice(common.length)];
  const [conditionA, conditionB] = [conjoinConditions(restA), conjoinConditions(restB)];
  const areBranchesOfOneFork = restA.length > 0 && restB.length > 0 && isNegation(restA[0]!, restB[0]!);
  const union = apply('or', conditionA, conditionB);
  return {
    machine: a.machine.merge(areBranchesOfOneFork ? restA[0]! : conditionA, b.machine),
    position: a.position,
    conditions: union === true ? common : [...common, union],
  };
}

/** Returns `paths`, which are sorted by position, with `path` inserted or merged into one of them. */
export function insertPath(paths: Path[], path: Path): Path[] {
  const index = paths.findIndex((other) => canMerge(other, path));
  if (index < 0) return [...paths, path].toSorted((a, b) => comparePositions(a.position, b.position));
  return paths.with(index, mergePaths(paths[index]!, path));
}
