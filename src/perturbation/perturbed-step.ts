import { pow2 } from '../bignum/floatexp.ts';
import type { BoundMap, ComplexOperations, Rotation } from '../formulas/2d/formula.ts';

const HALF_TURN: Rotation = [-1, 0];

/** An intermediate value of a map: Z + z, and the offset z, each in its own unit. */
export class PerturbedValue {
  fullRe = 0.5;
  fullIm = 0.5;
  offsetRe = 0.5;
  offsetIm = 0.5;
  degree = 1;
}

/** The perturbed operations in doubles. Results are pooled, and valid until the next `apply`. */
export class PerturbedStep implements ComplexOperations<PerturbedValue> {
  /** The inputs of `apply`: Z + z in units of 2^fullExponent, and z in units of 2^offsetExponent. */
  readonly input = new PerturbedValue();
  fullExponent = 0;
  offsetExponent = 0;
  private readonly pool = Array.from({ length: 16 }, () => new PerturbedValue());
  private usedCount = 0;
  private offsetScale = 0.5;
  private folds: Float32Array = new Float32Array(0);
  private foldIndex = 0;

  /** The reference's distances from the step's folds start at `folds[foldIndex]`, as pairs of value and exponent. */
  apply(map: BoundMap, folds: Float32Array, foldIndex: number): PerturbedValue {
    this.usedCount = 0;
    this.offsetScale = pow2(this.offsetExponent - this.fullExponent);
    this.folds = folds;
    this.foldIndex = foldIndex;
    return map<PerturbedValue>(this, this.input);
  }

  square(a: PerturbedValue): PerturbedValue {
    return this.multiply(a, a);
  }

  /** (A + a)(B + b) − AB = (A + a)·b + a·B */
  multiply(a: PerturbedValue, b: PerturbedValue): PerturbedValue {
    const referenceRe = b.fullRe - b.offsetRe * this.offsetScale;
    const referenceIm = b.fullIm - b.offsetIm * this.offsetScale;
    const result = this.pool[this.usedCount++]!;
    result.fullRe = a.fullRe * b.fullRe - a.fullIm * b.fullIm;
    result.fullIm = a.fullRe * b.fullIm + a.fullIm * b.fullRe;
    result.offsetRe =
      a.fullRe * b.offsetRe - a.fullIm * b.offsetIm + a.offsetRe * referenceRe - a.offsetIm * referenceIm;
    result.offsetIm =
      a.fullRe * b.offsetIm + a.fullIm * b.offsetRe + a.offsetRe * referenceIm + a.offsetIm * referenceRe;
    result.degree = a.degree + b.degree;
    return result;
  }

  conjugate(a: PerturbedValue): PerturbedValue {
    const result = this.copy(a);
    result.fullIm = -a.fullIm;
    result.offsetIm = -a.offsetIm;
    return result;
  }

  negate(a: PerturbedValue): PerturbedValue {
    return this.rotate(a, HALF_TURN);
  }

  rotate(a: PerturbedValue, [cos, sin]: Rotation): PerturbedValue {
    const result = this.copy(a);
    result.fullRe = a.fullRe * cos - a.fullIm * sin;
    result.fullIm = a.fullRe * sin + a.fullIm * cos;
    result.offsetRe = a.offsetRe * cos - a.offsetIm * sin;
    result.offsetIm = a.offsetRe * sin + a.offsetIm * cos;
    return result;
  }

  absRe(a: PerturbedValue): PerturbedValue {
    const result = this.copy(a);
    result.fullRe = Math.abs(a.fullRe);
    result.offsetRe = this.foldOffset(a.offsetRe, a.degree);
    return result;
  }

  absIm(a: PerturbedValue): PerturbedValue {
    const result = this.copy(a);
    result.fullIm = Math.abs(a.fullIm);
    result.offsetIm = this.foldOffset(a.offsetIm, a.degree);
    return result;
  }

  /** |X + x| − |X| by cases, since x may be below the last bit of X. */
  private foldOffset(offset: number, degree: number): number {
    const unitExponent = this.offsetExponent + this.fullExponent * (degree - 1);
    const foldDistance =
      this.folds[this.foldIndex]! * pow2(Math.min(this.folds[this.foldIndex + 1]! - unitExponent, 500));
    this.foldIndex += 2;
    const sign = foldDistance + offset < 0 ? -1 : 1;
    return sign * offset + 2 * Math.min(0, sign * foldDistance);
  }

  private copy(a: PerturbedValue): PerturbedValue {
    const result = this.pool[this.usedCount++]!;
    result.fullRe = a.fullRe;
    result.fullIm = a.fullIm;
    result.offsetRe = a.offsetRe;
    result.offsetIm = a.offsetIm;
    result.degree = a.degree;
    return result;
  }
}
