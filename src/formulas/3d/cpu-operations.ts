// `Operations` in f64.
import { CpuBool, CpuReal, CpuWord, toCpuReal, unwrapOperand, vector } from './cpu-values.ts';
import type { ConstantLeaf, Operations, Real, Bool, Value, Vec3Tuple, Vector, Word } from './operations.ts';

const MAX_POW_RESULT = 1e290;

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

export const cpuOperations: Operations = {
  propagatesNaN: true,
  real: toCpuReal,
  bool: (value) => new CpuBool(value),
  vector,
  // Adding 0 turns −0 into 0, as on the GPU.
  polarAngle: (x, y) => toCpuReal(Math.atan2(unwrapOperand(y) + 0, unwrapOperand(x) + 0)),
  sin: (radians) => toCpuReal(Math.sin(unwrapOperand(radians))),
  cos: (radians) => toCpuReal(Math.cos(unwrapOperand(radians))),
  pow: (base, exponent) =>
    toCpuReal(Math.min(Math.max(unwrapOperand(base), 0) ** unwrapOperand(exponent), MAX_POW_RESULT)),
  select: (condition, ifTrue, ifFalse) => ((condition as CpuBool).value ? ifTrue : ifFalse),
  materialise: (value) => value,
  variable(initial) {
    let current = initial;
    return { get: () => current, set: (value) => (current = value) };
  },
  when(condition, body) {
    if ((condition as CpuBool).value) body();
  },
  repeat(count, body) {
    for (let remaining = (count as CpuReal).value; remaining > 0; remaining--)
      if ((body() as CpuBool | undefined)?.value) break;
  },
  repeatUntil(body) {
    while (!(body() as CpuBool).value);
  },
  words: {
    constant: (value) => new CpuWord(value),
    fromInteger: (value) => new CpuWord(unwrapOperand(value)),
    toInteger: (word) => new CpuReal((word as CpuWord).value | 0),
    fromSingle(value) {
      single[0] = unwrapOperand(value);
      return new CpuWord(singleBits[0]!);
    },
    toSingle(word) {
      singleBits[0] = (word as CpuWord).value;
      return new CpuReal(single[0]!);
    },
  },
};

export function toCpuValue(leaf: ConstantLeaf): Value {
  if (typeof leaf === 'number') return new CpuReal(leaf);
  return typeof leaf === 'boolean' ? new CpuBool(leaf) : vector(...leaf);
}

export const toNumber = (scalar: Real | Word): number => (scalar as CpuReal | CpuWord).value;
export const toTuple = ({ x, y, z }: Vector): Vec3Tuple => [toNumber(x), toNumber(y), toNumber(z)];
export const toBoolean = (bool: Bool): boolean => (bool as CpuBool).value;
