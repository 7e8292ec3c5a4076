// The operators of an expression graph, each defined once over `Operations`.
import { cpuOperations, toBoolean, toCpuValue, toNumber } from '../../cpu-operations.ts';
import type { MapSampler } from '../../formula.ts';
import type { Bool, Operations, Real, Value, Vector, Word } from '../../operations.ts';

type Values = { real: Real; bool: Bool; word: Word; vector: Vector };
export type ValueType = keyof Values;

export type EvaluationContext = Operations & { maps: MapSampler };

export interface OperatorDefinition {
  operandTypes: ValueType[];
  type: ValueType;
  evaluate(context: EvaluationContext, ...operands: Value[]): Value;
  /** Replaces `evaluate` for operands that are the same at every point. */
  evaluateExactly?(...operands: number[]): number;
}

const define = <const Types extends ValueType[], Type extends ValueType>(
  operandTypes: Types,
  type: Type,
  evaluate: (context: EvaluationContext, ...operands: { [I in keyof Types]: Values[Types[I]] }) => Values[Type],
  evaluateExactly?: OperatorDefinition['evaluateExactly'],
): OperatorDefinition => ({ operandTypes, type, evaluate, evaluateExactly }) as unknown as OperatorDefinition;

const defineUnary = (evaluate: (context: unknown, value: Real) => Real) => define(['real'], 'real', evaluate);
const defineBinary = (evaluate: (context: unknown, a: Real, b: Real) => Real) =>
  define(['real', 'real'], 'real', evaluate);
const defineWordBinary = (method: Exclude<keyof Word, 'lessThan' | 'equal'>) =>
  define(['word', 'word'], 'word', (_, a, b) => a[method](b));
const defineMapSample = (method: keyof MapSampler) =>
  define(['real', 'real', 'real', 'real'], 'vector', ({ maps, vector }, mapNumber, x, y, z) =>
    maps[method](mapNumber, vector(x, y, z)),
  );

const getDoubleWords = (value: number): Uint32Array => new Uint32Array(Float64Array.of(value).buffer);

export const SIGN_BIT = 2 ** 31;

// A GPU has no f64, so the words of a value that depends on the point are derived from its f32 bits.
/** The difference of the two exponent biases, at the exponent's position in the high word. */
const EXPONENT_BIAS = (1023 - 127) << 20;

function getHighWord({ words: { constant, fromSingle }, select }: Operations, value: Real): Word {
  const bits = fromSingle(value);
  const magnitude = bits.bitAnd(constant(SIGN_BIT - 1)).shiftRight(constant(3));
  const bias = select(magnitude.equal(constant(0)), constant(0), constant(EXPONENT_BIAS));
  return bits.bitAnd(constant(SIGN_BIT)).bitOr(magnitude.add(bias));
}

function joinWords({ words: { constant, toSingle }, select }: Operations, low: Word, high: Word): Real {
  const magnitude = high.bitAnd(constant(SIGN_BIT - 1));
  const bits = magnitude
    .sub(constant(EXPONENT_BIAS))
    .shiftLeft(constant(3))
    .bitOr(low.shiftRight(constant(29)));
  const underflows = magnitude.lessThan(constant(EXPONENT_BIAS));
  return toSingle(select(underflows, constant(0), bits).bitOr(high.bitAnd(constant(SIGN_BIT))));
}

// The frequent operators are written out, so that the JavaScript engine can inline their methods.
export const OPERATORS = {
  add: defineBinary((_, a, b) => a.add(b)),
  sub: defineBinary((_, a, b) => a.sub(b)),
  mul: defineBinary((_, a, b) => a.mul(b)),
  div: defineBinary((_, a, b) => a.div(b)),
  min: defineBinary((_, a, b) => a.min(b)),
  max: defineBinary((_, a, b) => a.max(b)),
  negate: defineUnary((_, value) => value.negate()),
  abs: defineUnary((_, value) => value.abs()),
  round: defineUnary((_, value) => value.round()),
  floor: defineUnary((_, value) => value.floor()),
  sign: defineUnary((_, value) => value.sign()),
  sqrt: defineUnary((_, value) => value.sqrt()),
  log2: defineUnary((_, value) => value.log2()),
  exp2: defineUnary((_, value) => value.exp2()),
  truncate: define(['real'], 'real', (_, value) => value.abs().floor().mul(value.sign())),
  sin: define(['real'], 'real', ({ sin }, radians) => sin(radians)),
  cos: define(['real'], 'real', ({ cos }, radians) => cos(radians)),
  polarAngle: define(['real', 'real'], 'real', ({ polarAngle }, x, y) => polarAngle(x, y)),
  pow: define(['real', 'real'], 'real', ({ pow }, base, exponent) => pow(base, exponent)),
  select: define(['bool', 'real', 'real'], 'real', ({ select }, condition, a, b) => select(condition, a, b)),

  less: define(['real', 'real'], 'bool', (_, a, b) => a.lessThan(b)),
  equal: define(['real', 'real'], 'bool', (_, a, b) => a.equal(b)),
  and: define(['bool', 'bool'], 'bool', (_, a, b) => a.and(b)),
  or: define(['bool', 'bool'], 'bool', (_, a, b) => a.or(b)),
  not: define(['bool'], 'bool', (_, value) => value.not()),

  wordAdd: defineWordBinary('add'),
  wordSub: defineWordBinary('sub'),
  wordMul: defineWordBinary('mul'),
  wordDiv: defineWordBinary('div'),
  bitAnd: defineWordBinary('bitAnd'),
  bitOr: defineWordBinary('bitOr'),
  bitXor: defineWordBinary('bitXor'),
  /** The count of a shift is a constant from 0 to 31. */
  shiftLeft: defineWordBinary('shiftLeft'),
  shiftRight: defineWordBinary('shiftRight'),
  wordLess: define(['word', 'word'], 'bool', (_, a, b) => a.lessThan(b)),
  wordEqual: define(['word', 'word'], 'bool', (_, a, b) => a.equal(b)),
  /** The second operand is the bit's mask. */
  hasBit: define(['word', 'word'], 'bool', (_, word, mask) => word.bitAnd(mask).equal(mask)),
  wordSelect: define(['bool', 'word', 'word'], 'word', ({ select }, condition, a, b) => select(condition, a, b)),

  fromInteger: define(['real'], 'word', ({ words }, value) => words.fromInteger(value)),
  toInteger: define(['word'], 'real', ({ words }, word) => words.toInteger(word)),
  joinHalves: define(['real', 'real'], 'word', ({ words: { fromInteger, constant } }, low, high) =>
    fromInteger(high).shiftLeft(constant(16)).bitOr(fromInteger(low)),
  ),
  fromSingle: define(['real'], 'word', ({ words }, value) => words.fromSingle(value)),
  toSingle: define(['word'], 'real', ({ words }, word) => words.toSingle(word)),
  lowWord: define(
    ['real'],
    'word',
    ({ words }, value) => words.fromSingle(value).shiftLeft(words.constant(29)),
    (value) => getDoubleWords(value)[0]!,
  ),
  highWord: define(['real'], 'word', getHighWord, (value) => getDoubleWords(value)[1]!),
  joinWords: define(
    ['word', 'word'],
    'real',
    joinWords,
    (...words) => new Float64Array(Uint32Array.from(words).buffer)[0]!,
  ),

  sampleFlat: defineMapSample('sampleFlat'),
  sampleSphere: defineMapSample('sampleSphere'),
  x: define(['vector'], 'real', (_, { x }) => x),
  y: define(['vector'], 'real', (_, { y }) => y),
  z: define(['vector'], 'real', (_, { z }) => z),
};

export type Operator = keyof typeof OPERATORS;

/** A real, a word or a boolean. */
export type Literal = number | boolean;

/** Evaluates in f64 an operator that samples no map. */
export function evaluateLiterals(operator: Operator, operands: Literal[]): Literal {
  const { operandTypes, type, evaluate, evaluateExactly } = OPERATORS[operator];
  if (evaluateExactly) return evaluateExactly(...(operands as number[]));
  const values = operands.map((operand, index) =>
    operandTypes[index] === 'word' ? cpuOperations.words.constant(operand as number) : toCpuValue(operand),
  );
  const result = evaluate(cpuOperations as EvaluationContext, ...values);
  return type === 'bool' ? toBoolean(result as Bool) : toNumber(result as Real);
}
