import { range } from 'es-toolkit';
import { ZERO_EXPONENT } from '../../bignum/floatexp.ts';
import { expandFactor, multiplyComplex } from '../../bignum/wasm/complex.ts';
import {
  addFloatExp,
  approximateLog2,
  getLog2Magnitude,
  isLess,
  limitMantissas,
  pow2,
} from '../../bignum/wasm/floatexp.ts';
import { f64x2, v128, VECTOR_BYTES } from '../../bignum/wasm/instructions.ts';
import { assign, declareLocal, emitIf, type Bytecode, type Local } from '../../bignum/wasm/module-builder.ts';
import { SERIES_TERMS } from '../reference-layout.ts';

const { add, constant, min, multiply, multiplyAdd, subtract } = f64x2;

/** log₂ of the relative error allowed in the offset after a BLA step: a few f32 roundings. */
const LOG2_TOLERANCE = -20;

/**
 * A bilinear approximation (BLA) with series terms, in local variables. Over `steps` iterations it maps an offset w to
 * A·v·(1 + α₁u + … + α₄u⁴) + B·δc, where v is w or its conjugate and u = v / 2^unit. The series is valid up to about
 * |w| = |Z|/30, and a linear BLA only up to 10⁻⁶·|Z|.
 */
export interface BlaStep {
  steps: Local;
  /** −1 if v is the conjugate of w, and otherwise 1. */
  orientation: Local;
  a: Local;
  aExponent: Local;
  /** The columns of B. */
  bX: Local;
  bY: Local;
  bExponent: Local;
  /** α₁ to α₄. A single iteration of a low power omits those that are zero. */
  series: Local[];
  unit: Local;
  /** log₂ of the |w| that reaches |Z| at some iteration of the step. */
  log2SeriesRadius: Local;
  /** log₂ of the |w| that crosses a fold or the escape circle at some iteration of the step. */
  log2FoldRadius: Local;
  /** log₂ of the |δc| whose nonlinear error reaches the tolerance in one iteration. */
  log2ParameterSeriesRadius: Local;
}

/** The step of zero iterations. */
export function declareIdentityStep(): BlaStep {
  const declare = (re: number, im: number = re): Local => declareLocal(constant(re, im));
  return {
    steps: declare(0),
    orientation: declare(1),
    a: declare(1, 0),
    aExponent: declare(0),
    bX: declare(0),
    bY: declare(0),
    bExponent: declare(ZERO_EXPONENT),
    series: range(SERIES_TERMS).map(() => declare(0)),
    unit: declare(0),
    log2SeriesRadius: declare(Infinity),
    log2FoldRadius: declare(Infinity),
    log2ParameterSeriesRadius: declare(Infinity),
  };
}

export const BLA_STEP_BYTES = (11 + SERIES_TERMS) * VECTOR_BYTES;

export function loadStep(address: Bytecode): BlaStep {
  const step = declareIdentityStep();
  for (const [index, field] of Object.values(step).flatMap(listLocals).entries())
    assign(field, v128.load(address, index * VECTOR_BYTES));
  return step;
}

export function storeStep(address: Bytecode, step: BlaStep): void {
  for (const [index, field] of Object.values(step).flatMap(listLocals).entries())
    v128.store(address, index * VECTOR_BYTES, field);
}

const listLocals = (field: Local | Local[]): Local[] =>
  Array.isArray(field[0]) ? (field as Local[]) : [field as Local];

/** Merges `next`, the step that follows `step`, into `step`. A holomorphic formula has no step that conjugates. */
export function appendStep(step: BlaStep, next: BlaStep, isHolomorphic: boolean): void {
  const lower = (radius: Local, bound: Bytecode): void => assign(radius, min(radius, bound));
  const log2NextRadius = min(add(next.log2SeriesRadius, constant(LOG2_TOLERANCE)), next.log2FoldRadius);
  const log2A = declareLocal(getLog2Magnitude({ parts: [step.a], exponent: step.aExponent }));
  const log2B = getLog2Magnitude({ parts: [step.bX, step.bY], exponent: step.bExponent });
  lower(step.log2ParameterSeriesRadius, min(next.log2ParameterSeriesRadius, subtract(log2NextRadius, log2B)));
  lower(step.log2SeriesRadius, subtract(next.log2SeriesRadius, log2A));
  lower(step.log2FoldRadius, subtract(next.log2FoldRadius, log2A));

  if (!isHolomorphic) {
    const signs = declareLocal(f64x2.combine(constant(1), next.orientation));
    for (const value of [step.a, step.bX, step.bY, ...step.series]) assign(value, multiply(value, signs));
    assign(step.orientation, multiply(step.orientation, next.orientation));
  }
  const nextUnit = declareLocal(subtract(next.unit, step.aExponent));
  emitIf(isLess(nextUnit, step.unit), () => {
    for (const [k, term] of scaleSeries(step, nextUnit).entries()) assign(step.series[k]!, term);
    assign(step.unit, nextUnit);
  });
  composeSeries(step.series, next.series, declareLocal(multiply(step.a, pow2(subtract(step.unit, nextUnit)))));

  const factor = expandFactor(next.a);
  const b = addFloatExp(
    {
      parts: [step.bX, step.bY].map((column) => multiplyComplex(column, factor)),
      exponent: declareLocal(add(step.bExponent, next.aExponent)),
    },
    { parts: [next.bX, next.bY], exponent: next.bExponent },
  );
  assign(step.bX, b.parts[0]!);
  assign(step.bY, b.parts[1]!);
  assign(step.bExponent, b.exponent);
  assign(step.a, multiplyComplex(step.a, factor));
  assign(step.aExponent, add(step.aExponent, next.aExponent));
  assign(step.steps, add(step.steps, next.steps));
  limitMantissas({ parts: [step.a], exponent: step.aExponent });
  limitMantissas({ parts: [step.bX, step.bY], exponent: step.bExponent });
}

/** The terms of the series for u = v / 2^unit. */
export function scaleSeries(step: BlaStep, unit: Bytecode): Local[] {
  const scales = [declareLocal(pow2(subtract(unit, step.unit)))];
  while (scales.length < SERIES_TERMS) scales.push(declareLocal(multiply(scales.at(-1)!, scales[0]!)));
  return step.series.map((term, k) => declareLocal(multiply(term, scales[k]!)));
}

/**
 * With βₖ the terms of `nextSeries` times the kth power of `scaledA`, which is A in the ratio of the two units:
 *   α₁ += β₁
 *   α₂ += β₁·2α₁ + β₂
 *   α₃ += β₁(2α₂ + α₁²) + β₂·3α₁ + β₃
 *   α₄ += β₁·2(α₃ + α₁α₂) + β₂·3(α₂ + α₁²) + β₃·4α₁ + β₄
 */
function composeSeries(series: Local[], nextSeries: Local[], scaledA: Local): void {
  const [alpha1, alpha2, alpha3] = series as [Local, Local, Local];
  const scale = (factor: number, value: Bytecode): Local => declareLocal(multiply(value, constant(factor)));
  const firstFactor = expandFactor(alpha1);
  const [square, cross] = [multiplyComplex(alpha1, firstFactor), multiplyComplex(alpha2, firstFactor)];
  const coefficients = [
    [scale(2, alpha1), declareLocal(multiplyAdd(alpha2, constant(2), square)), scale(2, add(alpha3, cross))],
    [scale(3, alpha1), scale(3, add(alpha2, square))],
    [scale(4, alpha1)],
    [],
  ];
  const factorA = expandFactor(scaledA);
  let powerOfA = scaledA;
  for (const [k, term] of nextSeries.entries()) {
    if (k > 0) powerOfA = multiplyComplex(powerOfA, factorA);
    const beta = multiplyComplex(term, expandFactor(powerOfA));
    const factorBeta = expandFactor(beta);
    const increments = [beta, ...coefficients[k]!.map((coefficient) => multiplyComplex(coefficient, factorBeta))];
    for (const [offset, increment] of increments.entries())
      assign(series[k + offset]!, add(series[k + offset]!, increment));
  }
}

/** log₂ of the largest |w| for which `step` is valid. */
export function getLog2Radius(step: BlaStep): Bytecode {
  // The truncation error has two estimates: from the retained terms, and as the sum of one term per iteration.
  const log2Scale = step.series.reduce<Bytecode>(
    (bound, term, k) => {
      const log2Term = getLog2Magnitude({ parts: [term], exponent: declareLocal(constant(0)) });
      return min(bound, multiplyAdd(log2Term, constant(-1 / (k + 1)), step.unit));
    },
    multiplyAdd(approximateLog2(step.steps), constant(-1 / (SERIES_TERMS + 1)), step.log2SeriesRadius),
  );
  // w and δc may each use less than half of the fold radius.
  return min(add(log2Scale, constant(LOG2_TOLERANCE / (SERIES_TERMS + 1))), add(step.log2FoldRadius, constant(-1.5)));
}

/** log₂ of the largest |δc| for which `step` is valid, even if the errors of all its iterations add up. */
export const getLog2ParameterRadius = (step: BlaStep): Bytecode =>
  min(subtract(step.log2ParameterSeriesRadius, add(approximateLog2(step.steps), constant(1))), constant(0));
