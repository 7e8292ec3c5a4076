// The SSE2 and SSE3 instructions on f64 lanes.
import { chunk, mapValues } from 'es-toolkit';
import { ALL_BITS, apply } from '../graph/build.ts';
import type { Expression } from '../graph/node.ts';
import { fromDouble, toDouble } from './bits.ts';
import type { Operand } from './decode.ts';
import { compareReals, setComparisonFlags, type InstructionSet, type Machine } from './machine.ts';

type Effect = InstructionSet[string];
/** Returns the words of the target from its previous words, the source's words and the immediate operand. */
type WordFunction = (target: Expression[], source: Expression[], immediate: number) => Expression[];
type BinaryFunction = (a: Expression, b: Expression) => Expression;

const toLanes = (words: Expression[]): Expression[] => chunk(words, 2).map(([low, high]) => toDouble(low!, high!));
const getLaneWords = (words: Expression[], lane: number): Expression[] => words.slice(2 * lane, 2 * lane + 2);

const defineEffect =
  (compute: WordFunction): Effect =>
  (machine, target, source, immediate?: Operand) => {
    const control = immediate ? (machine.read(immediate) as number) : 0;
    machine.writeWords(target, compute(machine.readWords(target), machine.readWords(source), control));
  };

/** A scalar instruction has operands of one lane. */
function defineArithmetic(stem: string, compute: BinaryFunction): Record<string, WordFunction> {
  const computeLanes: WordFunction = (target, source) => {
    const sourceLanes = toLanes(source);
    return toLanes(target).flatMap((lane, index) => fromDouble(compute(lane, sourceLanes[index]!)));
  };
  return { [`${stem}sd`]: computeLanes, [`${stem}pd`]: computeLanes };
}

function defineLogic(stem: string, compute: BinaryFunction): Record<string, WordFunction> {
  const computeWords: WordFunction = (target, source) => target.map((word, index) => compute(word, source[index]!));
  return { [`${stem}ps`]: computeWords, [`${stem}pd`]: computeWords };
}

const copySource: WordFunction = (_, source) => source;
const shuffleLanes: WordFunction = (target, source, control) => [
  ...getLaneWords(target, control & 1),
  ...getLaneWords(source, (control >> 1) & 1),
];

const arithmetic = (['add', 'sub', 'mul', 'div', 'min', 'max'] as const).map((operator) =>
  defineArithmetic(operator, (a, b) => apply(operator, a, b)),
);

const WORD_FUNCTIONS: Record<string, WordFunction> = {
  ...(Object.assign({}, ...arithmetic) as Record<string, WordFunction>),
  ...defineArithmetic('sqrt', (_, b) => apply('sqrt', b)),
  ...defineLogic('and', (a, b) => apply('bitAnd', a, b)),
  ...defineLogic('andn', (a, b) => apply('bitAnd', apply('bitXor', a, ALL_BITS), b)),
  ...defineLogic('or', (a, b) => apply('bitOr', a, b)),
  ...defineLogic('xor', (a, b) => apply('bitXor', a, b)),
  movups: copySource,
  movupd: copySource,
  movaps: copySource,
  movapd: copySource,
  movlpd: copySource,
  movhpd: (target, source) => (target.length === 4 ? shuffleLanes(target, source, 0) : getLaneWords(source, 1)),
  movddup: (_, source) => [...source, ...source],
  shufpd: shuffleLanes,
  unpcklpd: (target, source) => shuffleLanes(target, source, 0b00),
  unpckhpd: (target, source) => shuffleLanes(target, source, 0b11),
  pshufd: (_, source, control) => [0, 2, 4, 6].map((shift) => source[(control >> shift) & 3]!),
  haddpd: (target, source) => [target, source].flatMap((words) => fromDouble(apply('add', ...toLanes(words)))),
  cvtpd2dq: (_, source) => [...toLanes(source).map((lane) => apply('fromInteger', apply('round', lane))), 0, 0],
  cvtdq2pd: (_, source) => source.flatMap((word) => fromDouble(apply('toInteger', word))),
};

function compareScalars(machine: Machine, a: Operand, b: Operand): void {
  const [left, right] = toLanes([...machine.readWords(a), ...machine.readWords(b)]);
  setComparisonFlags(machine, compareReals(left!, right!));
}

export const sseInstructions: InstructionSet = {
  ...mapValues(WORD_FUNCTIONS, defineEffect),
  // A load clears the high lane.
  movsd: (machine, target, source) =>
    machine.writeWords(target, [...machine.readWords(source), ...(source.kind === 'memory' ? [0, 0] : [])]),
  comisd: compareScalars,
  ucomisd: compareScalars,
};
