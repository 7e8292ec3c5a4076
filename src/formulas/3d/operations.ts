// The operations available to a formula. A number system that implements them can run every formula. The methods have
// TSL's names, so TSL nodes implement them directly.

export type Operand = Real | number;

/** The methods that a vector applies to each of its components. */
interface Arithmetic<Self, Other> {
  add(other: Other): Self;
  sub(other: Other): Self;
  mul(other: Other): Self;
  div(other: Other): Self;
  min(other: Other): Self;
  max(other: Other): Self;
  clamp(low: Other, high: Other): Self;
  negate(): Self;
  abs(): Self;
  /** Rounds half to even. */
  round(): Self;
}

export interface Real extends Arithmetic<Real, Operand> {
  sign(): Real;
  floor(): Real;
  sqrt(): Real;
  log(): Real;
  log2(): Real;
  exp2(): Real;
  lessThan(other: Operand): Bool;
  greaterThan(other: Operand): Bool;
  equal(other: Operand): Bool;
}

export interface Vector extends Arithmetic<Vector, Vector | Operand> {
  readonly x: Real;
  readonly y: Real;
  readonly z: Real;
  dot(other: Vector): Real;
  length(): Real;
}

export interface Bool {
  and(other: Bool): Bool;
  or(other: Bool): Bool;
  not(): Bool;
}

/** An unsigned 32-bit integer, whose arithmetic wraps. */
export interface Word {
  add(other: Word): Word;
  sub(other: Word): Word;
  mul(other: Word): Word;
  /** Division by 0 returns the dividend. */
  div(other: Word): Word;
  bitAnd(other: Word): Word;
  bitOr(other: Word): Word;
  bitXor(other: Word): Word;
  shiftLeft(count: Word): Word;
  shiftRight(count: Word): Word;
  lessThan(other: Word): Bool;
  equal(other: Word): Bool;
}

interface WordOperations {
  constant(value: number): Word;
  /** Converts a whole number to two's complement. */
  fromInteger(value: Real): Word;
  toInteger(word: Word): Real;
  /** The bits of `value` as an f32. */
  fromSingle(value: Real): Word;
  toSingle(word: Word): Real;
}

export type Value = Real | Vector | Bool | Word;

/** A mutable cell for loop-carried state. Values themselves are immutable. */
export interface Variable<V extends Value> {
  get(): V;
  set(value: V): void;
}

export interface Operations {
  /** Whether `min` and `max` return a NaN operand, as JavaScript's do. A GPU's return the other operand. */
  propagatesNaN: boolean;
  real(value: number): Real;
  bool(value: boolean): Bool;
  vector(x: Operand, y: Operand, z: Operand): Vector;
  polarAngle(x: Real, y: Real): Real;
  // These three are not methods of `Real`, because WGSL defines its own for only some arguments.
  sin(radians: Real): Real;
  cos(radians: Real): Real;
  /** A negative `base` counts as 0, and the result saturates instead of overflowing. */
  pow(base: Real, exponent: Real): Real;
  /** Evaluates both values, so there is no branch. */
  select<V extends Value>(condition: Bool, ifTrue: V, ifFalse: V): V;
  /** Returns `value`. A shader stores it in a constant, which keeps the expressions that use it shallow. */
  materialise<V extends Value>(value: V): V;
  variable<V extends Value>(initial: V): Variable<V>;
  when(condition: Bool, body: () => void): void;
  /** Runs `body` `count` times, or until it returns true. */
  repeat(count: Real, body: () => Bool | void): void;
  /** Runs `body` at least once, until it returns true. Unlike `repeat`, it has no counter and no test before `body`. */
  repeatUntil(body: () => Bool): void;
  words: WordOperations;
}

export type Vec3Tuple = readonly [x: number, y: number, z: number];

/** A value that is the same for every point. It is computed once on the CPU, and is a uniform on the GPU. */
export type Constant = number | boolean | Vec3Tuple | readonly Constants[] | Constants;
export interface Constants {
  readonly [name: string]: Constant;
}

/** `C` with each leaf converted to the number system's type. */
export type BoundConstants<C> = C extends number
  ? Real
  : C extends boolean
    ? Bool
    : C extends Vec3Tuple
      ? Vector
      : { [Key in keyof C]: BoundConstants<C[Key]> };

export type ConstantLeaf = number | boolean | Vec3Tuple;

/** The same structure with each leaf replaced. Leaves are visited in the same order every time. */
export function mapLeaves<C extends Constant>(
  constant: C,
  mapLeaf: (leaf: ConstantLeaf) => unknown,
): BoundConstants<C> {
  const visit = (node: Constant): unknown => {
    if (typeof node !== 'object' || (Array.isArray(node) && typeof node[0] === 'number'))
      return mapLeaf(node as ConstantLeaf);
    if (Array.isArray(node)) return node.map(visit);
    return Object.fromEntries(Object.entries(node).map(([name, child]) => [name, visit(child)]));
  };
  return visit(constant) as BoundConstants<C>;
}
