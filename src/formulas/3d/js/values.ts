// The values of `Operations` as JavaScript expressions. Each method appends a statement to the function being built.
import { CpuWord, roundHalfToEven } from '../cpu-values.ts';
import type { Bool, Operand, Real, Vector, Word } from '../operations.ts';

type NumericFunction = (...values: number[]) => number;
type Axis = 'x' | 'y' | 'z';

/** The statements of a function, and the functions that they call as `import0`, `import1` and so on. */
export class Program {
  readonly statements: string[] = [];
  readonly imports: NumericFunction[] = [];

  /** Returns the name of a new variable that holds `code`. */
  declare(code: string, keyword: 'const' | 'let' = 'const'): string {
    const name = `v${this.statements.length}`;
    this.statements.push(`${keyword} ${name} = ${code};`);
    return name;
  }

  /** Returns the code that calls `callee` with `operands`. */
  formatCall(callee: NumericFunction, operands: (Operand | Word)[]): string {
    if (!this.imports.includes(callee)) this.imports.push(callee);
    return `import${this.imports.indexOf(callee)}(${operands.map(toCode).join()})`;
  }
}

export function toCode(operand: Operand | Bool | Word): string {
  if (typeof operand !== 'number') return (operand as JsReal).code;
  return Object.is(operand, -0) ? '(-0)' : `(${operand})`;
}

export class JsScalar {
  readonly program: Program;
  /** A literal, or an expression whose value never changes. */
  readonly code: string;

  constructor(program: Program, code: string) {
    this.program = program;
    this.code = code;
  }

  /** Returns a value of the same type as this one. */
  withCode(code: string): this {
    return new (this.constructor as typeof JsScalar)(this.program, code) as this;
  }

  protected evaluate(code: string): this {
    return this.withCode(this.program.declare(code));
  }

  protected compare(operator: string, other: Operand | Word): JsBool {
    return new JsBool(this.program, this.program.declare(`${this.code} ${operator} ${toCode(other)}`));
  }
}

export class JsBool extends JsScalar implements Bool {
  and = (other: Bool): JsBool => this.evaluate(`${this.code} && ${toCode(other)}`);
  or = (other: Bool): JsBool => this.evaluate(`${this.code} || ${toCode(other)}`);
  not = (): JsBool => this.evaluate(`!${this.code}`);
}

export class JsReal extends JsScalar implements Real {
  add = (other: Operand): JsReal => this.evaluate(`${this.code} + ${toCode(other)}`);
  sub = (other: Operand): JsReal => this.evaluate(`${this.code} - ${toCode(other)}`);
  mul = (other: Operand): JsReal => this.evaluate(`${this.code} * ${toCode(other)}`);
  div = (other: Operand): JsReal => this.evaluate(`${this.code} / ${toCode(other)}`);
  min = (other: Operand): JsReal => this.evaluate(`Math.min(${this.code}, ${toCode(other)})`);
  max = (other: Operand): JsReal => this.evaluate(`Math.max(${this.code}, ${toCode(other)})`);
  clamp = (low: Operand, high: Operand): JsReal => this.max(low).min(high);
  negate = (): JsReal => this.evaluate(`-${this.code}`);
  round = (): JsReal => this.evaluate(this.program.formatCall(roundHalfToEven, [this]));
  exp2 = (): JsReal => this.evaluate(`2 ** ${this.code}`);
  abs = (): JsReal => this.evaluate(`Math.abs(${this.code})`);
  sign = (): JsReal => this.evaluate(`Math.sign(${this.code})`);
  floor = (): JsReal => this.evaluate(`Math.floor(${this.code})`);
  sqrt = (): JsReal => this.evaluate(`Math.sqrt(${this.code})`);
  log = (): JsReal => this.evaluate(`Math.log(${this.code})`);
  log2 = (): JsReal => this.evaluate(`Math.log2(${this.code})`);
  lessThan = (other: Operand): JsBool => this.compare('<', other);
  greaterThan = (other: Operand): JsBool => this.compare('>', other);
  equal = (other: Operand): JsBool => this.compare('===', other);
}

const divideWords: NumericFunction = (a, b) => new CpuWord(a).div(new CpuWord(b)).value;

export class JsWord extends JsScalar implements Word {
  add = (other: Word): JsWord => this.applyOperator('+', other);
  sub = (other: Word): JsWord => this.applyOperator('-', other);
  mul = (other: Word): JsWord => this.evaluate(`Math.imul(${this.code}, ${toCode(other)}) >>> 0`);
  div = (other: Word): JsWord => this.evaluate(this.program.formatCall(divideWords, [this, other]));
  bitAnd = (other: Word): JsWord => this.applyOperator('&', other);
  bitOr = (other: Word): JsWord => this.applyOperator('|', other);
  bitXor = (other: Word): JsWord => this.applyOperator('^', other);
  shiftLeft = (count: Word): JsWord => this.applyOperator('<<', count);
  shiftRight = (count: Word): JsWord => this.applyOperator('>>>', count);
  lessThan = (other: Word): JsBool => this.compare('<', other);
  equal = (other: Word): JsBool => this.compare('===', other);

  private applyOperator(operator: string, other: Word): JsWord {
    return this.evaluate(`(${this.code} ${operator} ${toCode(other)}) >>> 0`);
  }
}

type VectorOperand = Vector | Operand;

export class JsVector implements Vector {
  readonly x: JsReal;
  readonly y: JsReal;
  readonly z: JsReal;

  constructor(getComponent: (axis: Axis, index: number) => JsReal) {
    [this.x, this.y, this.z] = [getComponent('x', 0), getComponent('y', 1), getComponent('z', 2)];
  }

  add = (other: VectorOperand): JsVector => this.applyMethod('add', other);
  sub = (other: VectorOperand): JsVector => this.applyMethod('sub', other);
  mul = (other: VectorOperand): JsVector => this.applyMethod('mul', other);
  div = (other: VectorOperand): JsVector => this.applyMethod('div', other);
  min = (other: VectorOperand): JsVector => this.applyMethod('min', other);
  max = (other: VectorOperand): JsVector => this.applyMethod('max', other);
  clamp = (low: VectorOperand, high: VectorOperand): JsVector => this.max(low).min(high);
  negate = (): JsVector => new JsVector((axis) => this[axis].negate());
  abs = (): JsVector => new JsVector((axis) => this[axis].abs());
  round = (): JsVector => new JsVector((axis) => this[axis].round());
  dot = ({ x, y, z }: Vector): JsReal => this.x.mul(x).add(this.y.mul(y)).add(this.z.mul(z));
  length = (): JsReal => this.dot(this).sqrt();

  private applyMethod(method: 'add' | 'sub' | 'mul' | 'div' | 'min' | 'max', other: VectorOperand): JsVector {
    return new JsVector((axis) => this[axis][method](other instanceof JsVector ? other[axis] : (other as Operand)));
  }
}
