// The linearisation of a map at a point Z. Between folds every map is a power of z or of its conjugate, so
// map(Z + z) − map(Z) = map(Z)·((1 + φ(z/Z))ᵖ − 1), where φ is the identity or conjugation.
import { range } from 'es-toolkit';
import { computeNorm, expandConstant, expandFactor, multiplyComplex } from '../../bignum/wasm/complex.ts';
import { approximateLog2, isLess, MAX_LOG2_ERROR, pow2 } from '../../bignum/wasm/floatexp.ts';
import { f64x2, v128 } from '../../bignum/wasm/instructions.ts';
import { assign, declareLocal, emitIf, type Bytecode, type Local } from '../../bignum/wasm/module-builder.ts';
import type { ComplexOperations, Rotation } from '../../formulas/2d/formula.ts';
import type { IterationStep } from '../../formulas/2d/iteration-spec.ts';
import { POINT } from '../orbit/kernel-layout.ts';
import { SERIES_TERMS } from '../reference-layout.ts';
import type { BlaStep } from './bla-step.ts';

const { abs, add, constant, divide, max, min, multiply, multiplyAdd, subtract } = f64x2;

/** A BLA step cannot cross a larger escape circle: its offset stays below |Z|/30, and orbits end well inside this radius. */
const MAX_CHECKED_ESCAPE_RADIUS = 128;

/** Bounds the rounding error of |Z| in f64, for |Z| < `MAX_CHECKED_ESCAPE_RADIUS`. */
const MAX_ROUNDING_ERROR = 2 ** -40;

/** An intermediate value of a map at Z. At Z + z it is multiplied by (1 + φ(z/Z))^degree. */
interface Term {
  value: Local;
  degree: number;
  /** −1 where φ conjugates, and otherwise 1. */
  orientation: Bytecode;
}

class LinearisedOperations implements ComplexOperations<Term> {
  /** log₂ of the |z| within which no fold is crossed. */
  readonly log2FoldRadius = declareLocal(constant(Infinity));
  private foldCount = 0;
  private readonly point: Local;

  constructor(point: Local) {
    this.point = point;
  }

  square(a: Term): Term {
    return { ...a, value: multiplyComplex(a.value, expandFactor(a.value)), degree: 2 * a.degree };
  }

  multiply(a: Term, b: Term): Term {
    // z·conj(z) is not a power of z or of conj(z), so no BLA step is valid there.
    emitIf(isLess(multiply(a.orientation, b.orientation), constant(0)), () =>
      assign(this.log2FoldRadius, constant(-Infinity)),
    );
    return { ...a, value: multiplyComplex(a.value, expandFactor(b.value)), degree: a.degree + b.degree };
  }

  conjugate(a: Term): Term {
    return reflect(a, 1, constant(-1));
  }

  negate(a: Term): Term {
    return { ...a, value: declareLocal(multiply(a.value, constant(-1))) };
  }

  rotate(a: Term, rotation: Rotation): Term {
    return { ...a, value: multiplyComplex(a.value, expandConstant(...rotation)) };
  }

  absRe(a: Term): Term {
    return reflect(a, 0, this.consumeFold(a));
  }

  absIm(a: Term): Term {
    return reflect(a, 1, this.consumeFold(a));
  }

  /** Lowers `log2FoldRadius` for the point's next fold, and returns the sign of its argument, which f64 cannot resolve. */
  private consumeFold({ degree }: Term): Local {
    const { point, log2FoldRadius } = this;
    const offset = 8 * (POINT.folds + 2 * this.foldCount++);
    const mantissa = declareLocal(f64x2.loadSplat(point, offset));
    const log2Distance = add(approximateLog2(abs(mantissa)), f64x2.loadSplat(point, offset + 8));
    const log2MaxSize = add(f64x2.loadSplat(point, 8 * POINT.log2Size), constant(MAX_LOG2_ERROR / 2));
    const log2Derivative = multiplyAdd(log2MaxSize, constant(degree - 1), constant(Math.log2(degree)));
    assign(log2FoldRadius, min(log2FoldRadius, subtract(log2Distance, log2Derivative)));
    return declareLocal(v128.select(constant(-1), constant(1), f64x2.lessThan(mantissa, constant(0))));
  }
}

/** Multiplies the real part (0) or the imaginary part (1) by `sign`. */
function reflect({ value, degree, orientation }: Term, part: number, sign: Bytecode): Term {
  const signs = part === 0 ? f64x2.combine(sign, constant(1)) : f64x2.combine(constant(1), sign);
  return {
    value: declareLocal(multiply(value, signs)),
    degree,
    orientation: declareLocal(multiply(orientation, sign)),
  };
}

/** The iteration from the record at the address `point`, as a BLA step. Its series is ((1 + t)ᵖ − 1) / pt at t = φ(z/Z). */
export function lineariseStep({ map, power }: IterationStep, point: Local, escapeRadius: Local): BlaStep {
  const z = declareLocal(v128.load(point, 8 * POINT.re));
  const exponent = declareLocal(f64x2.loadSplat(point, 8 * POINT.exponent));
  const norm = computeNorm(z);
  const operations = new LinearisedOperations(point);
  const { value, orientation } = map(operations, { value: z, degree: 1, orientation: constant(1) });
  const { log2FoldRadius } = operations;
  emitIf(isLess(escapeRadius, constant(MAX_CHECKED_ESCAPE_RADIUS)), () => {
    const distance = subtract(
      subtract(escapeRadius, constant(MAX_ROUNDING_ERROR)),
      multiply(f64x2.sqrt(norm), pow2(exponent)),
    );
    const log2Distance = v128.select(
      approximateLog2(distance),
      constant(-Infinity),
      f64x2.lessThan(constant(0), distance),
    );
    assign(log2FoldRadius, min(log2FoldRadius, log2Distance));
  });

  const conjugation = f64x2.combine(constant(1), multiply(orientation, constant(-1)));
  const inverse = declareLocal(divide(multiply(z, conjugation), max(norm, constant(2 ** -64))));
  const inverseFactor = expandFactor(inverse);
  const series = [declareLocal(multiply(inverse, constant((power - 1) / 2)))];
  for (const k of range(2, Math.min(power, SERIES_TERMS + 1)))
    series.push(
      declareLocal(multiply(multiplyComplex(series.at(-1)!, inverseFactor), constant((power - k) / (k + 1)))),
    );
  return {
    steps: declareLocal(constant(1)),
    orientation: declareLocal(orientation),
    a: declareLocal(multiply(multiplyComplex(value, inverseFactor), constant(power))),
    aExponent: declareLocal(multiply(exponent, constant(power - 1))),
    bX: declareLocal(constant(1, 0)),
    bY: declareLocal(constant(0, 1)),
    bExponent: declareLocal(constant(0)),
    series,
    unit: exponent,
    // At |z|/|Z| = 2 / (p − 1), the step's quadratic term equals its linear term.
    log2SeriesRadius: declareLocal(
      add(f64x2.loadSplat(point, 8 * POINT.log2Size), constant(Math.log2(2 / (power - 1)))),
    ),
    log2FoldRadius,
    log2ParameterSeriesRadius: declareLocal(constant(Infinity)),
  };
}
