// The nodes of an expression graph. Equal expressions are the same object.
import { assertWithinLimit } from '../limits.ts';
import { OPERATORS, type Literal, type Operator, type ValueType } from './operators.ts';

/** An `input` is a real field of the orbit, and an `option` is a word of the option block. */
export type NodeKind = Operator | 'input' | 'option';

export interface GraphNode {
  kind: NodeKind;
  operands: Expression[];
  /** The name of an `input`, or the offset of an `option`. */
  source?: string | number;
  /** The node's creation index, so operands have lower ids. */
  id: number;
  /** Whether the value is the same for every point. */
  isUniform: boolean;
  graph: Graph;
}

export type Expression = GraphNode | Literal;

export interface Graph {
  /** By their structure. */
  nodes: Map<string, GraphNode>;
  /** The calls of `apply` so far, which bound the work of simplification. */
  operationCount: number;
}

export const createGraph = (): Graph => ({ nodes: new Map(), operationCount: 0 });

export const isNode = (expression: Expression): expression is GraphNode => typeof expression === 'object';

/** The operands of `expression` if it is a node of `kind`, and otherwise no operands. */
export const matchNode = (expression: Expression | undefined, kind: NodeKind): (Expression | undefined)[] =>
  typeof expression === 'object' && expression.kind === kind ? expression.operands : [];

/** A literal number counts as a real. */
export function getType(expression: Expression): ValueType {
  if (!isNode(expression)) return typeof expression === 'boolean' ? 'bool' : 'real';
  const { kind } = expression;
  return kind === 'input' ? 'real' : kind === 'option' ? 'word' : OPERATORS[kind].type;
}

const getExpressionKey = (expression: Expression): string =>
  isNode(expression) ? `#${expression.id}` : String(expression);

/** Returns the graph's node with this structure, creating it if there is none. */
export function internNode(
  graph: Graph,
  kind: NodeKind,
  operands: Expression[],
  source?: GraphNode['source'],
): GraphNode {
  const key = `${kind} ${source ?? operands.map(getExpressionKey).join()}`;
  return graph.nodes.getOrInsertComputed(key, () => {
    assertWithinLimit('intermediate graph nodes', graph.nodes.size + 1);
    const dependsOnPoint = kind === 'input' || kind === 'sampleFlat' || kind === 'sampleSphere';
    const isUniform = !dependsOnPoint && operands.every((operand) => !isNode(operand) || operand.isUniform);
    return { kind, operands, source, id: graph.nodes.size, isUniform, graph };
  });
}
