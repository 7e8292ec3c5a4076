// The values of `Operations` in f64. Each method is written out so that the JavaScript engine can inline it. The
// fields are only declared, because a field that is first initialised to `undefined` stores its number boxed.
import type { Bool, Operand, Real, Vector, Word } from './operations.ts';

export const unwrapOperand = (operand: Operand): number =>
  typeof operand === 'number' ? operand : (operand as CpuReal).value;

export function roundHalfToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export class CpuBool implements Bool {
  declare readonly value: boolean;

  constructor(value: boolean) {
    this.value = value;
  }
  and(other: CpuBool): CpuBool {
    return new CpuBool(this.value && other.value);
  }
  or(other: CpuBool): CpuBool {
    return new CpuBool(this.value || other.value);
  }
  not(): CpuBool {
    return new CpuBool(!this.value);
  }
}

export class CpuReal implements Real {
  declare readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
  add(other: Operand): CpuReal {
    return new CpuReal(this.value + unwrapOperand(other));
  }
  sub(other: Operand): CpuReal {
    return new CpuReal(this.value - unwrapOperand(other));
  }
  mul(other: Operand): CpuReal {
    return new CpuReal(this.value * unwrapOperand(other));
  }
  div(other: Operand): CpuReal {
    return new CpuReal(this.value / unwrapOperand(other));
  }
  min(other: Operand): CpuReal {
    return new CpuReal(Math.min(this.value, unwrapOperand(other)));
  }
  max(other: Operand): CpuReal {
    return new CpuReal(Math.max(this.value, unwrapOperand(other)));
  }
  clamp(low: Operand, high: Operand): CpuReal {
    return this.max(low).min(high);
  }
  negate(): CpuReal {
    return new CpuReal(-this.value);
  }
  round(): CpuReal {
    return new CpuReal(roundHalfToEven(this.value));
  }
  exp2(): CpuReal {
    return new CpuReal(2 ** this.value);
  }
  abs(): CpuReal {
    return new CpuReal(Math.abs(this.value));
  }
  sign(): CpuReal {
    return new CpuReal(Math.sign(this.value));
  }
  floor(): CpuReal {
    return new CpuReal(Math.floor(this.value));
  }
  sqrt(): CpuReal {
    return new CpuReal(Math.sqrt(this.value));
  }
  log(): CpuReal {
    return new CpuReal(Math.log(this.value));
  }
  log2(): CpuReal {
    return new CpuReal(Math.log2(this.value));
  }
  lessThan(other: Operand): CpuBool {
    return new CpuBool(this.value < unwrapOperand(other));
  }
  greaterThan(other: Operand): CpuBool {
    return new CpuBool(this.value > unwrapOperand(other));
  }
  equal(other: Operand): CpuBool {
    return new CpuBool(this.value === unwrapOperand(other));
  }
}

export class CpuWord implements Word {
  declare readonly value: number;

  constructor(value: number) {
    this.value = value >>> 0;
  }
  add({ value }: CpuWord): CpuWord {
    return new CpuWord(this.value + value);
  }
  sub({ value }: CpuWord): CpuWord {
    return new CpuWord(this.value - value);
  }
  mul({ value }: CpuWord): CpuWord {
    return new CpuWord(Math.imul(this.value, value));
  }
  div({ value }: CpuWord): CpuWord {
    return new CpuWord(this.value / (value || 1));
  }
  bitAnd({ value }: CpuWord): CpuWord {
    return new CpuWord(this.value & value);
  }
  bitOr({ value }: CpuWord): CpuWord {
    return new CpuWord(this.value | value);
  }
  bitXor({ value }: CpuWord): CpuWord {
    return new CpuWord(this.value ^ value);
  }
  shiftLeft({ value }: CpuWord): CpuWord {
    return new CpuWord(this.value << value);
  }
  shiftRight({ value }: CpuWord): CpuWord {
    return new CpuWord(this.value >>> value);
  }
  lessThan({ value }: CpuWord): CpuBool {
    return new CpuBool(this.value < value);
  }
  equal({ value }: CpuWord): CpuBool {
    return new CpuBool(this.value === value);
  }
}

type VectorOperand = Vector | Operand;

class CpuVector implements Vector {
  declare readonly x: CpuReal;
  declare readonly y: CpuReal;
  declare readonly z: CpuReal;

  constructor(x: CpuReal, y: CpuReal, z: CpuReal) {
    this.x = x;
    this.y = y;
    this.z = z;
  }
  add(other: VectorOperand): CpuVector {
    const { x, y, z } = broadcast(other);
    return new CpuVector(this.x.add(x), this.y.add(y), this.z.add(z));
  }
  sub(other: VectorOperand): CpuVector {
    const { x, y, z } = broadcast(other);
    return new CpuVector(this.x.sub(x), this.y.sub(y), this.z.sub(z));
  }
  mul(other: VectorOperand): CpuVector {
    const { x, y, z } = broadcast(other);
    return new CpuVector(this.x.mul(x), this.y.mul(y), this.z.mul(z));
  }
  div(other: VectorOperand): CpuVector {
    const { x, y, z } = broadcast(other);
    return new CpuVector(this.x.div(x), this.y.div(y), this.z.div(z));
  }
  min(other: VectorOperand): CpuVector {
    const { x, y, z } = broadcast(other);
    return new CpuVector(this.x.min(x), this.y.min(y), this.z.min(z));
  }
  max(other: VectorOperand): CpuVector {
    const { x, y, z } = broadcast(other);
    return new CpuVector(this.x.max(x), this.y.max(y), this.z.max(z));
  }
  clamp(low: VectorOperand, high: VectorOperand): CpuVector {
    return this.max(low).min(high);
  }
  negate(): CpuVector {
    return new CpuVector(this.x.negate(), this.y.negate(), this.z.negate());
  }
  abs(): CpuVector {
    return new CpuVector(this.x.abs(), this.y.abs(), this.z.abs());
  }
  round(): CpuVector {
    return new CpuVector(this.x.round(), this.y.round(), this.z.round());
  }
  dot({ x, y, z }: CpuVector): CpuReal {
    return new CpuReal(this.x.value * x.value + this.y.value * y.value + this.z.value * z.value);
  }
  length(): CpuReal {
    return this.dot(this).sqrt();
  }
}

export const toCpuReal = (operand: Operand): CpuReal =>
  typeof operand === 'number' ? new CpuReal(operand) : (operand as CpuReal);
export const vector = (x: Operand, y: Operand, z: Operand): CpuVector =>
  new CpuVector(toCpuReal(x), toCpuReal(y), toCpuReal(z));

function broadcast(operand: VectorOperand): CpuVector {
  if (operand instanceof CpuVector) return operand;
  const scalar = toCpuReal(operand as Operand);
  return new CpuVector(scalar, scalar, scalar);
}
