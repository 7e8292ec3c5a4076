// Machine code tests status words and edits sign bits with integer instructions. This recovers the comparisons and
// the arithmetic that they stand for.
import { range, sumBy } from 'es-toolkit';
import { apply, assumeCondition, selectBool, xorBools } from '../graph/build.ts';
import { isNode, matchNode, type Expression, type GraphNode } from '../graph/node.ts';
import { SIGN_BIT } from '../graph/operators.ts';

const BIT_INDICES = range(32);
/** Words that differ in at most this many bits are compared bit by bit. A status word has three condition bits. */
const MAX_COMPARED_BITS = 3;
/** A larger bitwise expression is not searched for an edit of a sign bit, and runs as integer operations. */
const MAX_SIGN_EDIT_NODES = 64;

const bitCache = new WeakMap<GraphNode, Expression[]>();
const doubleCache = new WeakMap<GraphNode, Map<Expression, Expression>>();

function computeBit(word: GraphNode, index: number): Expression {
  const [a, b, c] = word.operands as [Expression, Expression, Expression];
  switch (word.kind) {
    case 'bitAnd':
      return getBit(b, index) === false ? false : apply('and', getBit(a, index), getBit(b, index));
    case 'bitOr':
      return apply('or', getBit(a, index), getBit(b, index));
    case 'bitXor':
      return xorBools(getBit(a, index), getBit(b, index));
    case 'shiftLeft':
      return getBit(a, index - (b as number));
    case 'shiftRight':
      return getBit(a, index + (b as number));
    case 'wordSelect':
      return selectBool(a, getBit(b, index), getBit(c, index));
    default: {
      const isSign = index === 31 && ['highWord', 'fromSingle', 'fromInteger'].includes(word.kind);
      return isSign ? apply('less', a, 0) : apply('hasBit', word, 2 ** index);
    }
  }
}

/** Bit `index` of `word`, as a boolean. It is false outside the word. */
export function getBit(word: Expression, index: number): Expression {
  if (index < 0 || index > 31) return false;
  if (!isNode(word)) return (((word as number) >>> index) & 1) === 1;
  return (bitCache.getOrInsert(word, [])[index] ??= computeBit(word, index));
}

export function compareWordsEqual(a: Expression, b: Expression): Expression {
  const difference = apply('bitXor', a, b);
  if (!isNode(difference)) return difference === 0;
  const bits = BIT_INDICES.map((index) => getBit(difference, index)).filter((bit) => bit !== false);
  if (bits.length > MAX_COMPARED_BITS && !bits.includes(true)) return apply('wordEqual', a, b);
  return apply(
    'not',
    bits.reduce<Expression>((any, bit) => apply('or', any, bit), false),
  );
}

/** a < b in two's complement. */
export function compareSignedLess(a: Expression, b: Expression): Expression {
  const isReal = (word: Expression): boolean => !isNode(word) || word.kind === 'fromInteger';
  if (isReal(a) && isReal(b)) return apply('less', apply('toInteger', a), apply('toInteger', b));
  return apply('wordLess', apply('bitXor', a, SIGN_BIT), apply('bitXor', b, SIGN_BIT));
}

/** The words from which bitwise operators compute `word`. */
function collectSourceWords(word: GraphNode): GraphNode[] {
  const isBitwise = ({ kind }: GraphNode): boolean => /^(bit|shift)/.test(kind);
  const nodes = new Set([word]);
  for (const node of nodes) {
    if (nodes.size > MAX_SIGN_EDIT_NODES) return [];
    if (isBitwise(node)) for (const operand of node.operands.filter(isNode)) nodes.add(operand);
  }
  return [...nodes].filter((node) => node !== word && !isBitwise(node));
}

/** The f64 of `low` and `high`, if `high` is another word with a different sign bit. */
function recoverSignChange(low: Expression, high: GraphNode): Expression | undefined {
  const source = collectSourceWords(high).find((word) =>
    BIT_INDICES.every((index) => index === 31 || getBit(word, index) === getBit(high, index)),
  );
  if (!source) return undefined;
  const value = toDouble(low, source);
  const [sign, sourceSign] = [getBit(high, 31), getBit(source, 31)];
  if (sign === sourceSign) return value;
  if (sign === apply('not', sourceSign)) return apply('negate', value);
  const magnitude = apply('abs', value);
  return apply('select', sign, apply('negate', magnitude), magnitude);
}

function computeDouble(low: Expression, high: Expression): Expression {
  const [value] = matchNode(high, 'highWord');
  if (value !== undefined && matchNode(low, 'lowWord')[0] === value) return value;
  const signChange = isNode(high) ? recoverSignChange(low, high) : undefined;
  if (signChange !== undefined) return signChange;
  const condition = matchNode(high, 'wordSelect')[0] ?? matchNode(low, 'wordSelect')[0];
  if (condition === undefined) return apply('joinWords', low, high);
  const getBranch = (isTrue: boolean): Expression =>
    toDouble(assumeCondition(low, condition, isTrue), assumeCondition(high, condition, isTrue));
  return apply('select', condition, getBranch(true), getBranch(false));
}

/** The f64 whose bits are the words `low` and `high`. */
export function toDouble(low: Expression, high: Expression): Expression {
  if (!isNode(high)) return computeDouble(low, high);
  return doubleCache.getOrInsert(high, new Map()).getOrInsertComputed(low, () => computeDouble(low, high));
}

export const fromDouble = (value: Expression): Expression[] => [apply('lowWord', value), apply('highWord', value)];

const getMask = (byteCount: number): number => 2 ** (8 * byteCount) - 1;

/** `byteCount` bytes of `word` from its byte `offset`, zero-extended. Known bytes of a symbolic word give a literal. */
export function extractBytes(word: Expression, offset: number, byteCount: number): Expression {
  const bytes = apply('bitAnd', apply('shiftRight', word, 8 * offset), getMask(byteCount));
  if (!isNode(bytes) || byteCount === 4 || BIT_INDICES.some((index) => isNode(getBit(bytes, index)))) return bytes;
  return sumBy(BIT_INDICES, (index) => (getBit(bytes, index) ? 2 ** index : 0));
}

/** `word` with `byteCount` bytes from its byte `offset` replaced by the low bytes of `value`. */
export function insertBytes(word: Expression, offset: number, byteCount: number, value: Expression): Expression {
  const keptBits = apply('bitAnd', word, ~(getMask(byteCount) << (8 * offset)) >>> 0);
  return apply('bitOr', keptBits, apply('shiftLeft', extractBytes(value, 0, byteCount), 8 * offset));
}
