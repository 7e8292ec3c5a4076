// A finished graph as a list of instructions. What depends only on options is computed once, on the CPU.
import { mapValues, pickBy, uniq } from 'es-toolkit';
import { clampToSingle } from '../../../../math/scalars.ts';
import type { Real, Value } from '../../operations.ts';
import { assertWithinLimit } from '../limits.ts';
import { getType, isNode, type Expression, type GraphNode } from './node.ts';
import {
  evaluateLiterals,
  OPERATORS,
  type EvaluationContext,
  type Literal,
  type Operator,
  type OperatorDefinition,
  type ValueType,
} from './operators.ts';

/** Computes the value of one register from earlier registers. */
interface Instruction {
  evaluate: OperatorDefinition['evaluate'];
  /** The registers of up to four operands. */
  a: number;
  b: number;
  c: number;
  d: number;
  target: number;
}

/** The value of a register that is the same at every point. A uniform is an f32, so a word is passed as two halves. */
type Operand = { literal: number; type: ValueType } | { uniform: Expression; half?: 'low' | 'high' };

export interface Program {
  /** The registers of the inputs and the outputs, by name. */
  inputs: Record<string, number>;
  outputs: Record<string, number>;
  /** By register. */
  operands: Map<number, Operand>;
  instructions: Instruction[];
  /** Each node follows its operands. */
  nodes: GraphNode[];
}

/** By register. */
export type ProgramUniforms<Scalar = Literal> = Record<number, Scalar>;

function collectNodes(roots: Expression[]): GraphNode[] {
  const nodes = new Set(roots.filter(isNode));
  for (const node of nodes) for (const operand of node.operands.filter(isNode)) nodes.add(operand);
  return [...nodes].toSorted((a, b) => a.id - b.id);
}

/** Keeps the `outputs` that differ from the input of the same name, and the nodes that they depend on. */
export function createProgram(allOutputs: Record<string, Expression>): Program {
  const isChanged = (output: Expression, name: string): boolean => !isNode(output) || output.source !== name;
  const outputs = pickBy(allOutputs, isChanged) as Record<string, Expression>;
  const nodes = collectNodes(Object.values(outputs));
  assertWithinLimit('graph nodes', nodes.length);

  const program: Program = { inputs: {}, outputs: {}, operands: new Map(), instructions: [], nodes };
  const registers = new Map<GraphNode, number>();
  let registerCount = 0;

  function addOperand(operand: Operand): number {
    program.operands.set(registerCount, operand);
    return registerCount++;
  }
  function addInstruction(operator: Operator, [a = 0, b = 0, c = 0, d = 0]: number[]): number {
    program.instructions.push({ evaluate: OPERATORS[operator].evaluate, a, b, c, d, target: registerCount });
    return registerCount++;
  }
  function addUniform(uniform: GraphNode): number {
    if (getType(uniform) !== 'word') return addOperand({ uniform });
    return addInstruction('joinHalves', [addOperand({ uniform, half: 'low' }), addOperand({ uniform, half: 'high' })]);
  }
  function getRegister(expression: Expression, type: ValueType): number {
    if (isNode(expression)) return registers.getOrInsertComputed(expression, addUniform);
    // WGSL rejects a literal that overflows f32, and flushes a subnormal one to 0.
    const isValidLiteral = clampToSingle(expression as number) === expression;
    return addOperand(isValidLiteral ? { literal: expression as number, type } : { uniform: expression });
  }

  for (const node of nodes.filter(({ isUniform }) => !isUniform)) {
    const { kind, operands, source } = node;
    if (kind === 'input') registers.set(node, (program.inputs[source!] = registerCount++));
    else {
      const { operandTypes } = OPERATORS[kind as Operator];
      const operandRegisters = operands.map((operand, index) => getRegister(operand, operandTypes[index]!));
      registers.set(node, addInstruction(kind as Operator, operandRegisters));
    }
  }
  program.outputs = mapValues(outputs, (output) => getRegister(output, 'real'));
  assertWithinLimit('uniforms', [...program.operands.values()].filter((operand) => 'uniform' in operand).length);
  return program;
}

export const listSampledMaps = ({ nodes }: Program): number[] =>
  uniq(nodes.filter((node) => getType(node) === 'vector').map(({ operands }) => operands[0] as number));

export function computeUniforms({ nodes, operands }: Program, optionBlock: DataView): ProgramUniforms {
  const values = new Map<Expression, Literal>();
  const getValue = (expression: Expression): Literal => (isNode(expression) ? values.get(expression)! : expression);
  for (const node of nodes.filter(({ isUniform }) => isUniform)) {
    if (node.kind === 'option') values.set(node, optionBlock.getUint32(node.source as number, true));
    else values.set(node, evaluateLiterals(node.kind as Operator, node.operands.map(getValue)));
  }
  const uniforms: ProgramUniforms = {};
  for (const [register, operand] of operands) {
    if (!('uniform' in operand)) continue;
    const value = getValue(operand.uniform);
    uniforms[register] = operand.half ? ((value as number) >>> (operand.half === 'high' ? 16 : 0)) & 0xffff : value;
  }
  return uniforms;
}

/**
 * Returns the function that runs `program` in the number system of `context`. Its arguments are in the order of
 * `program.inputs`, and its results in that of `program.outputs`.
 */
export function bindProgram(
  program: Program,
  context: EvaluationContext,
  uniforms: ProgramUniforms<Value>,
): (inputs: Real[]) => Real[] {
  const { real, words, materialise } = context;
  const [inputRegisters, outputRegisters] = [Object.values(program.inputs), Object.values(program.outputs)];
  const registers: Value[] = [];
  for (const [register, operand] of program.operands)
    registers[register] =
      'uniform' in operand ? uniforms[register]! : (operand.type === 'word' ? words.constant : real)(operand.literal);

  // This is the CPU's inner loop, so it builds no argument arrays.
  return (inputs) => {
    for (let index = 0; index < inputs.length; index++) registers[inputRegisters[index]!] = inputs[index]!;
    for (const { evaluate, a, b, c, d, target } of program.instructions)
      registers[target] = materialise(evaluate(context, registers[a]!, registers[b]!, registers[c]!, registers[d]!));
    return outputRegisters.map((register) => registers[register] as Real);
  };
}
