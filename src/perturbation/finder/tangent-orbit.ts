import type { FixedComplex } from '../../bignum/wasm/limb-format.ts';
import type { ComplexOperations, Rotation } from '../../formulas/2d/formula.ts';
import type { IterationSpec } from '../../formulas/2d/iteration-spec.ts';
import { createScale, multiplyMatrices, type Matrix2, type Vector2 } from '../../math/matrix2.ts';

/** `matrix`·2^log2Scale */
export interface ScaledMatrix {
  matrix: Matrix2;
  log2Scale: number;
}

export const IDENTITY: ScaledMatrix = { matrix: createScale(1, 1), log2Scale: 0 };

/** Returns a + sign·b, with a matrix of norm 1. */
export function addScaled(a: ScaledMatrix, b: ScaledMatrix, sign = 1): ScaledMatrix {
  const log2Scale = Math.max(a.log2Scale, b.log2Scale);
  const [aScale, bScale] = [2 ** (a.log2Scale - log2Scale), sign * 2 ** (b.log2Scale - log2Scale)];
  const sum = a.matrix.map((entry, index) => entry * aScale + b.matrix[index]! * bScale);
  return normalise({ matrix: sum as unknown as Matrix2, log2Scale });
}

function normalise({ matrix, log2Scale }: ScaledMatrix): ScaledMatrix {
  const norm = Math.hypot(...matrix) || Number.MIN_VALUE;
  return { matrix: matrix.map((entry) => entry / norm) as unknown as Matrix2, log2Scale: log2Scale + Math.log2(norm) };
}

export const multiplyScaled = (a: ScaledMatrix, b: ScaledMatrix): ScaledMatrix =>
  normalise({ matrix: multiplyMatrices(a.matrix, b.matrix), log2Scale: a.log2Scale + b.log2Scale });

/** Multiplication by `z`, at any magnitude. */
export function toScaledMatrix([re, im]: FixedComplex, bits: number): ScaledMatrix {
  const shift = Math.max(0, 4 * Math.max(re.toString(16).length, im.toString(16).length) - 72);
  const [x, y] = [Number(re >> BigInt(shift)), Number(im >> BigInt(shift))];
  return normalise({ matrix: [x, -y, y, x], log2Scale: shift - bits });
}

/** An intermediate value of a map, and its derivative with respect to the map's argument. */
interface Dual {
  value: FixedComplex;
  derivative: ScaledMatrix;
}

function createDualOperations(bits: number): ComplexOperations<Dual> {
  const multiplyFixed = ([a, b]: FixedComplex, [c, d]: FixedComplex): FixedComplex => [
    (a * c - b * d) >> BigInt(bits),
    (a * d + b * c) >> BigInt(bits),
  ];
  const scaleDerivative = ({ derivative }: Dual, factor: FixedComplex): ScaledMatrix =>
    multiplyScaled(toScaledMatrix(factor, bits), derivative);
  const reflect = ({ value, derivative }: Dual, x: number, y: number): Dual => ({
    value: [BigInt(x) * value[0], BigInt(y) * value[1]],
    derivative: multiplyScaled({ matrix: createScale(x, y), log2Scale: 0 }, derivative),
  });
  const multiply = (a: Dual, b: Dual): Dual => ({
    value: multiplyFixed(a.value, b.value),
    derivative: addScaled(scaleDerivative(a, b.value), scaleDerivative(b, a.value)),
  });
  // An f32 has at most 149 fractional bits.
  const toFixed = (part: Rotation[number]): bigint => (BigInt(part * 2 ** 149) << BigInt(bits)) >> 149n;
  return {
    multiply,
    square: (a) => multiply(a, a),
    conjugate: (a) => reflect(a, 1, -1),
    negate: (a) => reflect(a, -1, -1),
    rotate(a, [cos, sin]) {
      const factor = [toFixed(cos), toFixed(sin)] as const;
      return { value: multiplyFixed(a.value, factor), derivative: scaleDerivative(a, factor) };
    },
    absRe: (a) => reflect(a, a.value[0] < 0n ? -1 : 1, 1),
    absIm: (a) => reflect(a, 1, a.value[1] < 0n ? -1 : 1),
  };
}

export interface TangentPoint {
  z: FixedComplex;
  approximateZ: Vector2;
  /** The derivative of z with respect to the orbit's point of the plane. */
  jacobian: ScaledMatrix;
  /** The derivative of z with respect to the previous z. */
  stepJacobian: ScaledMatrix;
}

/** Yields z₁, z₂, … of `point` until they escape. `julia` is the constant, if the plane is that of a Julia set. */
export function* generateTangentOrbit(
  { steps }: IterationSpec,
  point: FixedComplex,
  bits: number,
  julia?: FixedComplex,
): Generator<TangentPoint> {
  const operations = createDualOperations(bits);
  const c = julia ?? point;
  let [z, jacobian]: [FixedComplex, ScaledMatrix] = [julia ? point : [0n, 0n], IDENTITY];
  for (let count = 0; ; count++) {
    const { value, derivative } = steps[count % steps.length]!.map(operations, { value: z, derivative: IDENTITY });
    z = [value[0] + c[0], value[1] + c[1]];
    jacobian = multiplyScaled(derivative, jacobian);
    if (!julia) jacobian = addScaled(jacobian, IDENTITY);
    const approximateZ = z.map((part) => Number(part >> BigInt(bits - 64)) / 2 ** 64) as unknown as Vector2;
    if (Math.hypot(...approximateZ) > 4) return;
    yield { z, approximateZ, jacobian, stepJacobian: derivative };
  }
}
