// The WebAssembly instructions that the kernels use. A memory access is at `address + offset`, with `offset` ≥ 0.
import {
  assign,
  declareLocal,
  emit,
  encodeUnsigned,
  getCurrentModule,
  ModuleBuilder,
  type Bytecode,
  type Local,
} from './module-builder.ts';

export const VECTOR_BYTES = 16;

function encodeSigned(value: number): Bytecode {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, encodeSigned(value >> 7)];
}

const encodeSimd = (opcode: number): Bytecode => [0xfd, encodeUnsigned(opcode)];
const defineOperator =
  (opcode: Bytecode) =>
  (...operands: Bytecode[]): Bytecode => [operands, opcode];
const defineLoad =
  (opcode: Bytecode) =>
  (address: Bytecode, offset = 0): Bytecode => [address, opcode, 2, encodeUnsigned(offset)];
const defineStore =
  (opcode: Bytecode) =>
  (address: Bytecode, offset: number, value: Bytecode): void =>
    emit(address, value, opcode, 2, encodeUnsigned(offset));

export const i32 = {
  constant: (value: number): Bytecode => [0x41, encodeSigned(value)],
  add: defineOperator(0x6a),
  subtract: defineOperator(0x6b),
  multiply: defineOperator(0x6c),
  remainder: defineOperator(0x70),
  and: defineOperator(0x71),
  or: defineOperator(0x72),
  equal: defineOperator(0x46),
  notEqual: defineOperator(0x47),
  lessThan: defineOperator(0x48),
  lessThanUnsigned: defineOperator(0x49),
  isZero: defineOperator(0x45),
  increment: (local: Local, amount: number): void => assign(local, i32.add(local, i32.constant(amount))),
  load: defineLoad(0x28),
  store: defineStore(0x36),
  atomicLoad: defineLoad([0xfe, 0x10]),
  atomicStore: defineStore([0xfe, 0x17]),
  /** Returns the previous value. */
  compareExchange: (address: Bytecode, expected: Bytecode, replacement: Bytecode): Bytecode => [
    [address, expected, replacement],
    [0xfe, 0x48, 2, 0],
  ],
  /** The first lane of an f64x2, rounded towards zero. */
  truncateLane: defineOperator([encodeSimd(0x21), 0, 0xfc, 0x02]),
};

/** The base for an access whose offset is an absolute address. */
export const ABSOLUTE = i32.constant(0);

export const v128 = {
  load: defineLoad(encodeSimd(0x00)),
  store: defineStore(encodeSimd(0x0b)),
  or: defineOperator(encodeSimd(0x50)),
  /** The bits of the first operand where the third has ones, and otherwise those of the second. */
  select: defineOperator(encodeSimd(0x52)),
  anyTrue: defineOperator(encodeSimd(0x53)),
};

export const i64x2 = {
  shiftLeft: defineOperator(encodeSimd(0xcb)),
  shiftRightUnsigned: defineOperator(encodeSimd(0xcd)),
};

const [RELAXED_MULTIPLY_ADD, RELAXED_NEGATED_MULTIPLY_ADD] = [encodeSimd(0x107), encodeSimd(0x108)];

/** Safari has no relaxed SIMD, and so no fused multiply-add. Products of limbs are exact with or without it. */
function detectRelaxedSimd(): boolean {
  const builder = new ModuleBuilder();
  builder.defineFunction('detect', () => {
    const operand = v128.load(ABSOLUTE);
    declareLocal([operand, operand, operand, RELAXED_MULTIPLY_ADD]);
  });
  return WebAssembly.validate(builder.encode(false));
}

const HAS_RELAXED_SIMD = detectRelaxedSimd();

const DEMOTE = encodeSimd(0x5e);

const getLaneBytes = (lane: number): number[] => Array.from({ length: 8 }, (_, byteIndex) => 8 * lane + byteIndex);

export const f64x2 = {
  /** Loaded from memory, which V8 does faster than it builds an immediate vector. */
  constant: (first: number, second: number = first): Bytecode =>
    v128.load(
      ABSOLUTE,
      getCurrentModule().defineData(`${first},${second}`, () => [first, second]),
    ),
  fromI32: defineOperator([0xb7, encodeSimd(0x14)]),
  loadSplat: defineLoad(encodeSimd(0x0a)),
  /** Stores the first lane. */
  storeLane: (address: Bytecode, offset: number, value: Bytecode): void =>
    emit(address, value, encodeSimd(0x5b), 2, encodeUnsigned(offset), 0),
  /** Two lanes of `value`. */
  swizzle: (value: Local, firstLane: number, secondLane: number): Bytecode => [
    [value, value, encodeSimd(0x0d)],
    [getLaneBytes(firstLane), getLaneBytes(secondLane)],
  ],
  /** The first lane of each operand. */
  combine: defineOperator([encodeSimd(0x0d), getLaneBytes(0), getLaneBytes(2)]),
  add: defineOperator(encodeSimd(0xf0)),
  subtract: defineOperator(encodeSimd(0xf1)),
  multiply: defineOperator(encodeSimd(0xf2)),
  divide: defineOperator(encodeSimd(0xf3)),
  min: defineOperator(encodeSimd(0xf6)),
  max: defineOperator(encodeSimd(0xf7)),
  abs: defineOperator(encodeSimd(0xec)),
  sqrt: defineOperator(encodeSimd(0xef)),
  roundToF32: defineOperator([DEMOTE, encodeSimd(0x5f)]),
  floor: defineOperator(encodeSimd(0x75)),
  nearest: defineOperator(encodeSimd(0x94)),
  lessThan: defineOperator(encodeSimd(0x49)),
  /** addend + a·b */
  multiplyAdd: (a: Bytecode, b: Bytecode, addend: Bytecode): Bytecode =>
    HAS_RELAXED_SIMD ? [a, b, addend, RELAXED_MULTIPLY_ADD] : f64x2.add(addend, f64x2.multiply(a, b)),
  /** minuend − a·b */
  multiplySubtract: (a: Bytecode, b: Bytecode, minuend: Bytecode): Bytecode =>
    HAS_RELAXED_SIMD ? [a, b, minuend, RELAXED_NEGATED_MULTIPLY_ADD] : f64x2.subtract(minuend, f64x2.multiply(a, b)),
};

export const f32x2 = {
  /** Rounds the lanes of an f64x2, and stores them in 8 bytes. */
  store: (address: Bytecode, offset: number, value: Bytecode): void =>
    f64x2.storeLane(address, offset, [value, DEMOTE]),
};
