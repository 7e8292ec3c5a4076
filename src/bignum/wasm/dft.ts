// Discrete Fourier transforms of a few values in local variables: the butterflies and leaves of the FFT.
import { range } from 'es-toolkit';
import { expandConstant, multiplyComplex, swapParts } from './complex.ts';
import { f64x2 } from './instructions.ts';
import { declareLocal, type Bytecode, type Local } from './module-builder.ts';

/** The sign of the exponent: −1 for the forward transform, and 1 for the inverse, which is not normalised. */
export type Direction = -1 | 1;

/** e^(2πi·numerator/denominator). The angle is reduced to ±π/4 first, which keeps the error below 2.5·2⁻⁵³. */
export function computeRootOfUnity(numerator: number, denominator: number): [re: number, im: number] {
  const quadrant = Math.round((4 * numerator) / denominator);
  const angle = (Math.PI * (4 * numerator - quadrant * denominator)) / (2 * denominator);
  const cycle = [Math.cos(angle), -Math.sin(angle), -Math.cos(angle), Math.sin(angle)];
  return [cycle[quadrant & 3]!, cycle[(quadrant + 3) & 3]!];
}

/** a ± b·i·direction */
function addAndSubtractRotated(a: Bytecode, b: Local, direction: Direction): [Local, Local] {
  const [swapped, signs] = [declareLocal(swapParts(b)), f64x2.constant(-direction, direction)];
  return [declareLocal(f64x2.multiplyAdd(swapped, signs, a)), declareLocal(f64x2.multiplySubtract(swapped, signs, a))];
}

const addAndSubtract = (a: Local, b: Local): [Local, Local] => [
  declareLocal(f64x2.add(a, b)),
  declareLocal(f64x2.subtract(a, b)),
];

/** The transform of `values`, padded with zeros to `length`. An odd `length` takes no padding. */
export function emitDft(values: Local[], direction: Direction, length: number = values.length): Local[] {
  if (values.length === 1) return Array<Local>(length).fill(values[0]!);
  if (length % 2 === 1) return emitOddDft(values, direction);
  const [even, odd] = [0, 1].map((parity) =>
    emitDft(
      values.filter((_, index) => index % 2 === parity),
      direction,
      length / 2,
    ),
  );
  const pairs = odd!.map((value, k) => {
    if (4 * k === length) return addAndSubtractRotated(even![k]!, value, direction);
    const twiddle = computeRootOfUnity(direction * k, length);
    return addAndSubtract(even![k]!, k === 0 ? value : multiplyComplex(value, expandConstant(...twiddle)));
  });
  return [...pairs.map(([sum]) => sum), ...pairs.map(([, difference]) => difference)];
}

/** Evaluates the definition, in which values j and −j share their cosines and sines. */
function emitOddDft([first, ...values]: Local[], direction: Direction): Local[] {
  const length = values.length + 1;
  const pairs = range(values.length / 2).map((j) => addAndSubtract(values[j]!, values.at(-1 - j)!));
  const outputs = range(1, pairs.length + 1).map((k) => {
    let cosineSum: Bytecode = first!;
    let sineSum: Bytecode | undefined;
    for (const [j, [sum, difference]] of pairs.entries()) {
      const [cosine, sine] = computeRootOfUnity((j + 1) * k, length).map((part) => f64x2.constant(part));
      cosineSum = f64x2.multiplyAdd(sum, cosine!, cosineSum);
      sineSum = sineSum ? f64x2.multiplyAdd(difference, sine!, sineSum) : f64x2.multiply(difference, sine!);
    }
    return addAndSubtractRotated(declareLocal(cosineSum), declareLocal(sineSum!), direction);
  });
  const total = declareLocal(pairs.reduce<Bytecode>((partialSum, [sum]) => f64x2.add(partialSum, sum), first!));
  return [total, ...outputs.map(([output]) => output), ...outputs.map(([, output]) => output).toReversed()];
}
