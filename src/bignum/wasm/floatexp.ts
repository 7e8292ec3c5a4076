// Floatexp arithmetic in f64x2 vectors. A scalar, such as an exponent or a logarithm, has the same value in both lanes.
import { ZERO_EXPONENT } from '../floatexp.ts';
import { sumLanes } from './complex.ts';
import { f64x2, i32, i64x2, v128, VECTOR_BYTES } from './instructions.ts';
import { assign, declareLocal, emitIf, emitWhile, I32, type Bytecode, type Local } from './module-builder.ts';

/** One or more complex mantissas that share an exponent. */
export interface FloatExp {
  parts: Local[];
  exponent: Local;
}

const { add, constant, max, multiply, multiplyAdd, subtract } = f64x2;

export const isLess = (a: Bytecode, b: Bytecode): Bytecode => v128.anyTrue(f64x2.lessThan(a, b));

export const MAX_LOG2_ERROR = 0.09;

/** log₂ of a positive `value` from its bits, up to `MAX_LOG2_ERROR` too low. It is −1023 for 0. */
export const approximateLog2 = (value: Bytecode): Bytecode =>
  subtract(v128.or(i64x2.shiftRightUnsigned(value, i32.constant(12)), constant(2 ** 12)), constant(2 ** 12 + 1023));

const computeExactPow2 = (exponent: Bytecode): Bytecode =>
  i64x2.shiftLeft(add(exponent, constant(2 ** 52 + 1023)), i32.constant(52));

/** A term that is scaled by 2^this is negligible, and its fourth power is still clear of slow subnormal values. */
export const LOG2_NEGLIGIBLE = -200;

/** 2^exponent for an integer up to 1023, and at least 2^LOG2_NEGLIGIBLE. */
export const pow2 = (exponent: Bytecode): Bytecode => computeExactPow2(max(exponent, constant(LOG2_NEGLIGIBLE)));

/** The sum of the squared magnitudes of `parts`. */
export const computeTotalNorm = (parts: Local[]): Local =>
  sumLanes(parts.slice(1).reduce((sum, part) => multiplyAdd(part, part, sum), multiply(parts[0]!, parts[0]!)));

/** log₂ of a value whose mantissa has the squared magnitude `norm`. */
export const normToLog2 = (norm: Bytecode, exponent: Bytecode): Bytecode =>
  multiplyAdd(approximateLog2(norm), constant(0.5), exponent);

export const getLog2Magnitude = ({ parts, exponent }: FloatExp): Bytecode =>
  normToLog2(computeTotalNorm(parts), exponent);

/** Rescales the mantissas to a total norm from 1 to 4. Zero gets `ZERO_EXPONENT`. */
export function normalise(parts: Local[], exponent: Bytecode): FloatExp {
  const norm = computeTotalNorm(parts);
  const shift = declareLocal(f64x2.floor(multiply(approximateLog2(norm), constant(0.5))));
  const scale = declareLocal(computeExactPow2(subtract(constant(0), shift)));
  const shifted = max(add(exponent, shift), constant(ZERO_EXPONENT));
  return {
    parts: parts.map((part) => declareLocal(multiply(part, scale))),
    exponent: declareLocal(v128.select(shifted, constant(ZERO_EXPONENT), f64x2.lessThan(constant(0), norm))),
  };
}

export function assignFloatExp(target: FloatExp, { parts, exponent }: FloatExp): void {
  for (const [index, part] of parts.entries()) assign(target.parts[index]!, part);
  assign(target.exponent, exponent);
}

/** Normalises `value` in place if its magnitude is outside 2^±32. That is rare, so the branch shortens the latency. */
export function limitMantissas(value: FloatExp): void {
  // One comparison tests both bounds.
  const signedNorms = multiply(computeTotalNorm(value.parts), constant(1, -1));
  emitIf(isLess(signedNorms, constant(2 ** -64, -(2 ** 64))), () =>
    assignFloatExp(value, normalise(value.parts, value.exponent)),
  );
}

/** Not normalised. */
export function addFloatExp(a: FloatExp, b: FloatExp): FloatExp {
  const exponent = declareLocal(max(a.exponent, b.exponent));
  const [scaleA, scaleB] = [a, b].map((term) => declareLocal(pow2(subtract(term.exponent, exponent))));
  const parts = a.parts.map((part, index) =>
    declareLocal(multiplyAdd(part, scaleA!, multiply(b.parts[index]!, scaleB!))),
  );
  return { parts, exponent };
}

/** A number of at least this magnitude is approximated with the exponent 0. */
const MIN_UNSCALED = 2 ** -8;

/** The limbs that hold 53 significant bits of a number above `MIN_UNSCALED`. */
export const getMinLimbCount = (limbBits: number): number => 1 + Math.ceil((53 - Math.log2(MIN_UNSCALED)) / limbBits);

/**
 * The number in `register`, from its leading 53 significant bits. Leading limbs cancel exactly. With `part`, both lanes
 * hold the real part (0) or the imaginary part (1).
 */
export function approximateLimbs(register: number, byteLength: Bytecode, limbBits: number, part?: number): FloatExp {
  const loadLimb = (address: Bytecode): Bytecode =>
    part === undefined ? v128.load(address, register) : f64x2.loadSplat(address, register + 8 * part);
  const value = { parts: [declareLocal(loadLimb(i32.constant(0)))], exponent: declareLocal(constant(0)) };
  const mantissa = value.parts[0]!;
  const minLimbCount = getMinLimbCount(limbBits);
  for (let index = 1; index < minLimbCount; index++)
    assign(
      mantissa,
      multiplyAdd(loadLimb(i32.constant(index * VECTOR_BYTES)), constant(2 ** (-index * limbBits)), mantissa),
    );

  const isSmall = i32.isZero(isLess(constant(MIN_UNSCALED), f64x2.abs(mantissa)));
  emitIf(isSmall, () => {
    const offset = declareLocal(i32.constant(minLimbCount * VECTOR_BYTES), I32);
    emitWhile(i32.and(isSmall, i32.lessThan(offset, byteLength)), () => {
      const nextLimb = multiply(loadLimb(offset), constant(2 ** ((1 - minLimbCount) * limbBits)));
      assign(mantissa, multiplyAdd(mantissa, constant(2 ** limbBits), nextLimb));
      assign(value.exponent, subtract(value.exponent, constant(limbBits)));
      i32.increment(offset, VECTOR_BYTES);
    });
    assignFloatExp(value, normalise(value.parts, value.exponent));
  });
  return value;
}
