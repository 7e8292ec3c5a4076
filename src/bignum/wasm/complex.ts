// Complex numbers in f64x2 vectors: the real part, then the imaginary part.
import { f64x2 } from './instructions.ts';
import { declareLocal, type Bytecode, type Local } from './module-builder.ts';

export const swapParts = (z: Local): Bytecode => f64x2.swizzle(z, 1, 0);

/** The sum of the two lanes of `value`, in both lanes. */
export function sumLanes(value: Bytecode): Local {
  const local = declareLocal(value);
  return declareLocal(f64x2.add(local, swapParts(local)));
}

/** |z|², in both lanes. */
export const computeNorm = (z: Local): Local => sumLanes(f64x2.multiply(z, z));

/** A factor w as the vectors (Re w, Re w) and (−Im w, Im w), with which a product takes two multiplications. */
export type ExpandedFactor = readonly [re: Bytecode, im: Bytecode];

export const expandConstant = (re: number, im: number): ExpandedFactor => [f64x2.constant(re), f64x2.constant(-im, im)];

export const expandFactor = (w: Local): ExpandedFactor => [
  declareLocal(f64x2.swizzle(w, 0, 0)),
  declareLocal(f64x2.multiply(f64x2.swizzle(w, 1, 1), f64x2.constant(-1, 1))),
];

export const multiplyComplex = (z: Local, [re, im]: ExpandedFactor): Local =>
  declareLocal(f64x2.multiplyAdd(swapParts(z), im, f64x2.multiply(z, re)));

export const multiplyByConjugate = (z: Local, [re, im]: ExpandedFactor): Local =>
  declareLocal(f64x2.multiplySubtract(swapParts(z), im, f64x2.multiply(z, re)));
