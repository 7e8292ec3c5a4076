// `Operations` that emit JavaScript. Those with special cases call `cpuOperations`, so that the two cannot differ.
import { cpuOperations, toNumber } from '../cpu-operations.ts';
import type { MapSampler } from '../formula.ts';
import type { MapAtlas } from '../maps/map-images.ts';
import { createMapSampler } from '../maps/map-sampler.ts';
import {
  mapLeaves,
  type BoundConstants,
  type Constant,
  type ConstantLeaf,
  type Operand,
  type Operations,
  type Value,
} from '../operations.ts';
import { JsBool, JsReal, JsVector, JsWord, toCode, type JsScalar, type Program } from './values.ts';

export interface JsOperations extends Operations {
  /** Makes `constants` literals of the compiled function. */
  bindLiterals<C extends Constant>(constants: C): BoundConstants<C>;
  createMapSampler(atlas: MapAtlas): MapSampler;
}

const { real: cpuReal, words: cpuWords } = cpuOperations;
const computePolarAngle = (x: number, y: number): number => toNumber(cpuOperations.polarAngle(cpuReal(x), cpuReal(y)));
const computePower = (base: number, exponent: number): number =>
  toNumber(cpuOperations.pow(cpuReal(base), cpuReal(exponent)));
const encodeSingle = (value: number): number => toNumber(cpuWords.fromSingle(cpuReal(value)));
const decodeSingle = (word: number): number => toNumber(cpuWords.toSingle(cpuWords.constant(word)));

const listScalars = (value: Value): JsScalar[] =>
  value instanceof JsVector ? [value.x, value.y, value.z] : [value as unknown as JsScalar];

/** Returns a value of the type of `value`, with the code that `getCode` returns for each scalar. */
function mapScalars<V extends Value>(value: V, getCode: (code: string, index: number) => string): V {
  const scalars = listScalars(value).map((scalar, index) => scalar.withCode(getCode(scalar.code, index)));
  return (value instanceof JsVector
    ? new JsVector((_, index) => scalars[index] as JsReal)
    : scalars[0]) as unknown as V;
}

export function createJsOperations(program: Program): JsOperations {
  const real = (operand: Operand): JsReal => new JsReal(program, toCode(operand));
  const bool = (value: boolean): JsBool => new JsBool(program, String(value));
  const vector = (...components: Operand[]): JsVector => new JsVector((_, index) => real(components[index]!));
  const evaluateReal = (code: string): JsReal => new JsReal(program, program.declare(code));
  const evaluateWord = (code: string): JsWord => new JsWord(program, program.declare(`${code} >>> 0`));

  function toLiteral(leaf: ConstantLeaf): Value {
    if (typeof leaf === 'number') return real(leaf);
    return typeof leaf === 'boolean' ? bool(leaf) : vector(...leaf);
  }

  function emitBlock(header: string, emitBody: () => void): void {
    program.statements.push(`${header} {`);
    emitBody();
    program.statements.push('}');
  }

  const operations: JsOperations = {
    propagatesNaN: true,
    real,
    bool,
    vector,
    polarAngle: (x, y) => evaluateReal(program.formatCall(computePolarAngle, [x, y])),
    sin: (radians) => evaluateReal(`Math.sin(${toCode(radians)})`),
    cos: (radians) => evaluateReal(`Math.cos(${toCode(radians)})`),
    pow: (base, exponent) => evaluateReal(program.formatCall(computePower, [base, exponent])),
    select: (condition, ifTrue, ifFalse) =>
      mapScalars(ifTrue, (code, index) =>
        program.declare(`${toCode(condition)} ? ${code} : ${listScalars(ifFalse)[index]!.code}`),
      ),
    materialise: (value) => value,
    variable(initial) {
      const storage = mapScalars(initial, (code) => program.declare(code, 'let'));
      return {
        get: () => mapScalars(storage, (name) => program.declare(name)),
        set(value) {
          for (const [index, { code }] of listScalars(value).entries())
            program.statements.push(`${listScalars(storage)[index]!.code} = ${code};`);
        },
      };
    },
    when: (condition, body) => emitBlock(`if (${toCode(condition)})`, body),
    repeat: (count, body) =>
      emitBlock(`for (let remaining = ${toCode(count)}; remaining > 0; remaining--)`, () => {
        const shouldBreak = body();
        if (shouldBreak) program.statements.push(`if (${toCode(shouldBreak)}) break;`);
      }),
    repeatUntil: (body) => emitBlock('for (;;)', () => void program.statements.push(`if (${toCode(body())}) break;`)),
    words: {
      constant: (value) => evaluateWord(toCode(value)),
      fromInteger: (value) => evaluateWord(toCode(value)),
      toInteger: (word) => evaluateReal(`${toCode(word)} | 0`),
      fromSingle: (value) => evaluateWord(program.formatCall(encodeSingle, [value])),
      toSingle: (word) => evaluateReal(program.formatCall(decodeSingle, [word])),
    },
    bindLiterals: (constants) => mapLeaves(constants, toLiteral),
    createMapSampler({ width, texels, regions }) {
      const loadChannel = (column: number, row: number, channel: number): number =>
        texels[4 * (row * width + column) + channel] ?? 0;
      return createMapSampler(
        operations,
        operations.bindLiterals(regions),
        (column, row) =>
          new JsVector((_, channel) => evaluateReal(program.formatCall(loadChannel, [column, row, channel]))),
      );
    },
  };
  return operations;
}
