// Mandelbulb3D's iteration record: the state that a formula reads and writes.
import { apply } from './graph/build.ts';
import { internNode, type Expression, type Graph } from './graph/node.ts';

export interface RecordField {
  /** In bytes from the pointer that a formula receives. */
  offset: number;
  /** The field's name in a [SOURCE] section. */
  pascalName: string;
  isInteger?: boolean;
}

export const RECORD_FIELDS = {
  cw: { offset: -56, pascalName: 'J4' },
  rhoOld: { offset: -48, pascalName: 'Rold' },
  stop: { offset: -40, pascalName: 'RStopD' },
  x: { offset: -32, pascalName: 'x' },
  y: { offset: -24, pascalName: 'y' },
  z: { offset: -16, pascalName: 'z' },
  w: { offset: -8, pascalName: 'w' },
  px: { offset: 0, pascalName: 'C1' },
  py: { offset: 8, pascalName: 'C2' },
  pz: { offset: 16, pascalName: 'C3' },
  cx: { offset: 24, pascalName: 'J1' },
  cy: { offset: 32, pascalName: 'J2' },
  cz: { offset: 40, pascalName: 'J3' },
  rho: { offset: 56, pascalName: 'Rout' },
  n: { offset: 64, pascalName: 'ItResultI', isInteger: true },
  maxIterations: { offset: 68, pascalName: 'maxIt', isInteger: true },
  julia: { offset: 152, pascalName: 'DoJulia', isInteger: true },
  scale: { offset: 200, pascalName: 'VaryScale' },
  first: { offset: 208, pascalName: 'bFirstIt', isInteger: true },
  free1: { offset: 216, pascalName: 'Dfree1' },
  free2: { offset: 224, pascalName: 'Dfree2' },
  d1: { offset: 232, pascalName: 'Deriv1' },
  d2: { offset: 240, pascalName: 'Deriv2' },
  d3: { offset: 248, pascalName: 'Deriv3' },
} satisfies Record<string, RecordField>;

export const RECORD_ENTRIES: [name: string, field: RecordField][] = Object.entries(RECORD_FIELDS);

/** The value of each field after one call of a formula, by the field's name. */
export type Outputs = Record<string, Expression>;

export const createInput = (graph: Graph, name: string): Expression => internNode(graph, 'input', [], name);

export const createOptionWord = (graph: Graph, offset: number): Expression => internNode(graph, 'option', [], offset);

/** The f64 at `offset` in the option block. */
export const createOptionDouble = (graph: Graph, offset: number): Expression =>
  apply('joinWords', createOptionWord(graph, offset), createOptionWord(graph, offset + 4));
