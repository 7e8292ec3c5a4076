// Parses Pascal expressions into graph expressions.
import { InputError } from '../../../../parameters/input-error.ts';
import { formatValue } from '../../../../parameters/validate.ts';
import { apply } from '../graph/build.ts';
import { getType, type Expression } from '../graph/node.ts';
import { OPERATORS, type Operator } from '../graph/operators.ts';
import { assertWithinLimit } from '../limits.ts';
import { PASCAL_FUNCTIONS } from './functions.ts';
import type { TokenStream } from './tokens.ts';

export interface Parser {
  tokens: TokenStream;
  /** The current value of each variable, by name. The name of a record field starts with a dot. */
  variables: Map<string, Expression>;
  depth: number;
}

function assertType(expression: Expression, expectedType: string): Expression {
  if (getType(expression) === expectedType) return expression;
  const [found, expected] = expectedType === 'bool' ? ['number', 'condition'] : ['condition', 'number'];
  throw new InputError(`its [SOURCE] section has a ${found} where a ${expected} is expected`);
}

const applyChecked = (operator: Operator, ...operands: Expression[]): Expression =>
  apply(operator, ...operands.map((operand) => assertType(operand, OPERATORS[operator].operandTypes[0]!)));

type BinaryOperators = Record<string, (a: Expression, b: Expression) => Expression>;

const defineOperator =
  (operator: Operator): BinaryOperators[string] =>
  (a, b) =>
    applyChecked(operator, a, b);
const divideIntegers: BinaryOperators[string] = (a, b) => apply('truncate', applyChecked('div', a, b));

/** From the lowest precedence. */
const PRECEDENCE_LEVELS: BinaryOperators[] = [
  {
    '<': defineOperator('less'),
    '=': defineOperator('equal'),
    '>': (a, b) => applyChecked('less', b, a),
    '<=': (a, b) => apply('not', applyChecked('less', b, a)),
    '>=': (a, b) => apply('not', applyChecked('less', a, b)),
    '<>': (a, b) => apply('not', applyChecked('equal', a, b)),
  },
  { '+': defineOperator('add'), '-': defineOperator('sub'), or: defineOperator('or') },
  {
    '*': defineOperator('mul'),
    '/': defineOperator('div'),
    and: defineOperator('and'),
    div: divideIntegers,
    mod: (a, b) => apply('sub', a, apply('mul', divideIntegers(a, b), b)),
  },
];

/** Runs `parse` one level deeper, within the limit on nesting. */
export function parseNested<Result>(parser: Parser, parse: (parser: Parser) => Result): Result {
  assertWithinLimit('levels of nesting', ++parser.depth);
  const result = parse(parser);
  parser.depth--;
  return result;
}

/** Returns the key in `variables` of the variable or the record field that starts with the token `name`. */
export function parseVariable({ tokens, variables }: Parser, name = tokens.expectName()): string {
  tokens.accept('^');
  const key = name === 'piteration3d' && tokens.accept('.') ? `.${tokens.expectName()}` : name;
  // The parameters x, y, z and w are the record's fields.
  const variable = [key, `.${key}`].find(
    (candidate, index) => variables.has(candidate) && (index === 0 || /^[xyzw]$/.test(key)),
  );
  if (variable) return variable;
  throw new InputError(`its [SOURCE] section uses ${formatValue(key)}, which is not declared or not supported`);
}

function parseCall(parser: Parser, name: string): Expression {
  const compute = PASCAL_FUNCTIONS.get(name);
  if (!compute) throw new InputError(`its [SOURCE] section calls ${formatValue(name)}, which is not supported`);
  const values = Array.from({ length: compute.length }, (_, index) => {
    if (index > 0) parser.tokens.expect(',');
    return parseExpression(parser, 'real');
  });
  parser.tokens.expect(')');
  return compute(...values);
}

function parseAtom(parser: Parser): Expression {
  const { tokens, variables } = parser;
  const prefix = tokens.accept('+', '-', 'not');
  if (prefix) {
    const operand = parseNested(parser, parseAtom);
    return prefix === '+' ? operand : applyChecked(prefix === '-' ? 'negate' : 'not', operand);
  }
  if (tokens.accept('(')) {
    const value = parseNested(parser, parseOperators);
    tokens.expect(')');
    return value;
  }
  if (/^\d/.test(tokens.peek())) return Number(tokens.accept(tokens.peek()));
  const name = tokens.expectName();
  return tokens.accept('(') ? parseCall(parser, name) : variables.get(parseVariable(parser, name))!;
}

function parseOperators(parser: Parser, level = 0): Expression {
  const operators = PRECEDENCE_LEVELS[level];
  if (!operators) return parseAtom(parser);
  let value = parseOperators(parser, level + 1);
  for (let token; (token = parser.tokens.accept(...Object.keys(operators)));)
    value = operators[token]!(value, parseOperators(parser, level + 1));
  return value;
}

export const parseExpression = (parser: Parser, type: 'real' | 'bool'): Expression =>
  assertType(parseNested(parser, parseOperators), type);
