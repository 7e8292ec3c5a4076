// Builds expressions, with constant folding and algebraic simplification.
import { assertWithinLimit } from '../limits.ts';
import { internNode, isNode, matchNode, type Expression } from './node.ts';
import { evaluateLiterals, OPERATORS, type Literal, type Operator } from './operators.ts';

/** Returns a simpler equivalent, or undefined. */
type Rule = (...operands: Expression[]) => Expression | undefined;

export const ALL_BITS = 2 ** 32 - 1;

/** A sum of an integer and an offset up to this is computed as a real, which is exact below 2²⁴ in f32. */
const MAX_REAL_OFFSET = 2 ** 12;

const COMMUTATIVE_OPERATORS = new Set<Operator>([
  'add',
  'mul',
  'equal',
  'and',
  'or',
  'wordAdd',
  'wordMul',
  'wordEqual',
  'bitAnd',
  'bitOr',
  'bitXor',
]);

export const isNegation = (a: Expression, b: Expression): boolean =>
  matchNode(a, 'not')[0] === b || matchNode(b, 'not')[0] === a;

/** The value of `expression` where `condition` has `value`, if `expression` is a `select` on it. */
export function assumeCondition(expression: Expression, condition: Expression, value: boolean): Expression {
  const isSelect = isNode(expression) && (expression.kind === 'select' || expression.kind === 'wordSelect');
  return isSelect && expression.operands[0] === condition ? expression.operands[value ? 1 : 2]! : expression;
}

function simplifySelect(operator: 'select' | 'wordSelect', ...[condition, a, b]: Expression[]): Expression | undefined {
  if (!isNode(condition!)) return condition ? a : b;
  if (Object.is(a, b)) return a;
  if (condition.kind === 'not') return apply(operator, condition.operands[0]!, b!, a!);
  const [ifTrue, ifFalse] = [assumeCondition(a!, condition, true), assumeCondition(b!, condition, false)];
  if (!Object.is(ifTrue, a) || !Object.is(ifFalse, b)) return apply(operator, condition, ifTrue, ifFalse);
  const [lower, higher] = operator === 'select' ? matchNode(condition, 'less') : [];
  if (lower === a && higher === b) return apply('min', a!, b!);
  return lower === b && higher === a ? apply('max', a!, b!) : undefined;
}

/** x87 code computes 2ʸ as 2^(y − n) · 2ⁿ for an integer n, which is NaN where y is the logarithm of 0. */
function mergePowersOfTwo(fractionPower: Expression, integerPower: Expression): Expression | undefined {
  const [exponent, integer] = matchNode(matchNode(fractionPower, 'exp2')[0], 'sub');
  return integer !== undefined && matchNode(integerPower, 'exp2')[0] === integer ? apply('exp2', exponent!) : undefined;
}

/** a < b or a = b, which x87 code also takes as true for NaN. */
function mergeComparisons(less: Expression, equal: Expression): Expression | undefined {
  const [a, b] = matchNode(less, 'less');
  const equalOperands = matchNode(equal, 'equal');
  const isSamePair = equalOperands.includes(a) && equalOperands.includes(b);
  return isSamePair ? apply('not', apply('less', b!, a!)) : undefined;
}

function addToInteger(word: Expression, offset: Expression): Expression | undefined {
  const [integer] = matchNode(word, 'fromInteger');
  if (integer === undefined || typeof offset !== 'number' || Math.abs(offset | 0) > MAX_REAL_OFFSET) return undefined;
  return apply('fromInteger', apply('add', integer, offset | 0));
}

const keepIfInteger: Rule = (value) =>
  isNode(value) && ['round', 'floor', 'truncate', 'toInteger'].includes(value.kind) ? value : undefined;

/** Inverts the conversion `inverse`, also within a `wordSelect`. */
const createConversionRule =
  (operator: Operator, inverse: Operator): Rule =>
  (word) => {
    const [condition, a, b] = matchNode(word, 'wordSelect');
    if (condition === undefined) return matchNode(word, inverse)[0];
    return apply('select', condition, apply(operator, a!), apply(operator, b!));
  };

/** A commutative operator has its literal as the second operand. */
const RULES: Partial<Record<Operator, Rule>> = {
  add(a, b) {
    const [minuend, subtrahend] = matchNode(a, 'sub');
    return b === 0 ? a : subtrahend === b && !isNode(b) ? minuend : undefined;
  },
  sub: (a, b) => (b === 0 ? a : undefined),
  mul: (a, b) => (b === 1 ? a : (mergePowersOfTwo(a, b) ?? mergePowersOfTwo(b, a))),
  div: (a, b) => (b === 1 ? a : undefined),
  negate: (value) => matchNode(value, 'negate')[0],
  round: keepIfInteger,
  truncate: keepIfInteger,
  select: (...operands) => simplifySelect('select', ...operands),
  wordSelect: (...operands) => simplifySelect('wordSelect', ...operands),
  not: (value) => matchNode(value, 'not')[0],
  and: (a, b) => (b === true || a === b ? a : b === false || isNegation(a, b) ? false : undefined),
  or(a, b) {
    if (b === false || a === b) return a;
    return b === true || isNegation(a, b) ? true : (mergeComparisons(a, b) ?? mergeComparisons(b, a));
  },
  wordAdd: (a, b) => (b === 0 ? a : addToInteger(a, b)),
  wordSub: (a, b) => (a === b ? 0 : typeof b === 'number' ? apply('wordAdd', a, -b >>> 0) : undefined),
  wordEqual(a, b) {
    const [integer] = matchNode(a, 'fromInteger');
    return integer !== undefined && typeof b === 'number' ? apply('equal', integer, b | 0) : undefined;
  },
  bitAnd: (a, b) => (b === ALL_BITS || a === b ? a : b === 0 ? 0 : undefined),
  bitOr: (a, b) => (b === 0 || a === b ? a : undefined),
  bitXor: (a, b) => (b === 0 ? a : a === b ? 0 : undefined),
  shiftLeft: (a, count) => (count === 0 ? a : undefined),
  shiftRight: (a, count) => (count === 0 ? a : undefined),
  toInteger: createConversionRule('toInteger', 'fromInteger'),
  toSingle: createConversionRule('toSingle', 'fromSingle'),
};

/** Applies a word operator with a literal to both literals of a `wordSelect`, so that they stay literals. */
function distributeOverSelect(operator: Operator, [word, literal]: Expression[]): Expression | undefined {
  const { operandTypes, type } = OPERATORS[operator];
  const [condition, a, b] = matchNode(word, 'wordSelect');
  if (operandTypes[0] !== 'word' || ![a, b, literal].every((operand) => typeof operand === 'number')) return undefined;
  const [ifTrue, ifFalse] = [apply(operator, a!, literal!), apply(operator, b!, literal!)];
  if (type === 'bool') return selectBool(condition!, ifTrue, ifFalse);
  return apply(type === 'word' ? 'wordSelect' : 'select', condition!, ifTrue, ifFalse);
}

export function apply(operator: Operator, ...operands: Expression[]): Expression {
  const node = operands.find(isNode);
  if (!node) return evaluateLiterals(operator, operands as Literal[]);
  assertWithinLimit('symbolic operations', ++node.graph.operationCount);
  if (COMMUTATIVE_OPERATORS.has(operator) && !isNode(operands[0]!)) operands.reverse();
  return (
    RULES[operator]?.(...operands) ??
    distributeOverSelect(operator, operands) ??
    internNode(node.graph, operator, operands)
  );
}

export function selectBool(condition: Expression, ifTrue: Expression, ifFalse: Expression): Expression {
  if (ifTrue === ifFalse) return ifTrue;
  return apply('or', apply('and', condition, ifTrue), apply('and', apply('not', condition), ifFalse));
}

export const xorBools = (a: Expression, b: Expression): Expression => selectBool(a, apply('not', b), b);
