// Translates a [SOURCE] section: one Pascal procedure without loops. Each statement is evaluated as it is parsed.
import { InputError } from '../../../../parameters/input-error.ts';
import type { FormulaFile } from '../file.ts';
import { apply } from '../graph/build.ts';
import { createGraph, type Expression } from '../graph/node.ts';
import { assertWithinLimit } from '../limits.ts';
import { OPTION_BLOCK_BYTES } from '../options.ts';
import { createInput, createOptionDouble, RECORD_ENTRIES, type Outputs, type RecordField } from '../record.ts';
import { parseExpression, parseNested, parseVariable, type Parser } from './expressions.ts';
import { TokenStream } from './tokens.ts';

const NUMBER_TYPES = ['double', 'single', 'extended', 'real', 'integer'];
const UNSUPPORTED_STATEMENTS = ['for', 'while', 'repeat', 'case', 'with', 'goto', 'try', 'asm', 'exit'];

const toVariableName = (label: string): string => label.replaceAll(/[ +*/-]/g, '_').toLowerCase();
const getFieldKey = ({ pascalName }: RecordField): string => `.${pascalName.toLowerCase()}`;

function parseIf(parser: Parser): void {
  const { tokens, variables } = parser;
  const condition = parseExpression(parser, 'bool');
  tokens.expect('then');
  const thenVariables = (parser.variables = new Map(variables));
  parseNested(parser, parseStatement);
  parser.variables = variables;
  if (tokens.accept('else')) parseNested(parser, parseStatement);
  for (const [name, value] of thenVariables)
    if (value !== variables.get(name)) variables.set(name, apply('select', condition, value, variables.get(name)!));
}

function parseSinCos(parser: Parser): void {
  parser.tokens.expect('(');
  const angle = parseExpression(parser, 'real');
  for (const operator of ['sin', 'cos'] as const) {
    parser.tokens.expect(',');
    parser.variables.set(parseVariable(parser), apply(operator, angle));
  }
  parser.tokens.expect(')');
}

function parseBlock(parser: Parser): void {
  parser.tokens.expect('begin');
  do parseNested(parser, parseStatement);
  while (parser.tokens.accept(';'));
  parser.tokens.expect('end');
}

function parseStatement(parser: Parser): void {
  const { tokens } = parser;
  if (['end', 'else', ';'].includes(tokens.peek())) return;
  if (UNSUPPORTED_STATEMENTS.includes(tokens.peek()))
    throw new InputError(`its [SOURCE] section has the statement "${tokens.peek()}", which is not supported`);
  if (tokens.peek() === 'begin') return parseBlock(parser);
  if (tokens.accept('if')) return parseIf(parser);
  if (tokens.accept('sincos')) return parseSinCos(parser);
  const name = parseVariable(parser);
  tokens.expect(':=');
  parser.variables.set(name, parseExpression(parser, 'real'));
}

/** Parses `var` and `const` sections. A variable starts at 0. */
function parseDeclarations(parser: Parser): void {
  const { tokens, variables } = parser;
  while (tokens.peek() !== 'begin') {
    tokens.accept('var', 'const');
    const names = [tokens.expectName()];
    while (tokens.accept(',')) names.push(tokens.expectName());
    if (tokens.peek() !== '=') {
      tokens.expect(':');
      if (!tokens.accept(...NUMBER_TYPES)) throw tokens.createSyntaxError('Double or Integer');
    }
    const value = tokens.accept('=') ? parseExpression(parser, 'real') : 0;
    tokens.expect(';');
    for (const name of names) variables.set(name, value);
  }
}

export function translateSource(source: string, { options, constants }: FormulaFile): Outputs {
  const graph = createGraph();
  const variables = new Map<string, Expression>([['pi', Math.PI]]);
  for (const [name, field] of RECORD_ENTRIES) variables.set(getFieldKey(field), createInput(graph, name));
  // Mandelbulb3D reads the options as consecutive f64 values, whatever their types.
  for (const [index, { label }] of options.entries())
    variables.set(toVariableName(label), createOptionDouble(graph, OPTION_BLOCK_BYTES - 16 - 8 * index));
  for (const { name, value } of constants) variables.set(toVariableName(name), value);

  const tokens = new TokenStream(source);
  const parser = { tokens, variables, depth: 0 };
  tokens.expect('procedure');
  while (!tokens.accept(')')) if (!tokens.accept(tokens.peek())) throw tokens.createSyntaxError('")"');
  tokens.expect(';');
  parseDeclarations(parser);
  assertWithinLimit('variables', variables.size);
  parseBlock(parser);
  return Object.fromEntries(RECORD_ENTRIES.map(([name, field]) => [name, variables.get(getFieldKey(field))!]));
}
