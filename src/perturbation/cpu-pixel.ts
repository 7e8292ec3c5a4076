import { getExponent, pow2, ZERO_EXPONENT } from '../bignum/floatexp.ts';
import type { Vector2 } from '../math/matrix2.ts';
import {
  ESCAPE_GAP_END_TAG,
  ESCAPE_GAP_TAG,
  EXPONENT_MASK,
  FIRST_BLA_STEP,
  NO_BLA_STEP,
  ORBIT_END,
  POINT_WORDS,
  SERIES_TERMS,
  BLA_STEP_ROWS,
} from './reference-layout.ts';
import type { CpuChunk, CpuReference } from './cpu-reference.ts';
import { INTERIOR_BITS, MAX_LOG2_DECREASE } from './iteration-limit.ts';
import { PerturbedStep } from './perturbed-step.ts';

const perturbedStep = new PerturbedStep();

const computeLog2Length = (re: number, im: number): number => Math.log(re * re + im * im) * (Math.LOG2E / 2);

/**
 * A point of the parameter plane, iterated by perturbation with rebasing and BLA. It reads the same tables as the GPU's
 * iterate pass, and finds only the iteration count.
 */
export class CpuPixel {
  state: 'undecided' | 'escaped' | 'interior' = 'undecided';
  count = 0;
  private pointIndex = 0;
  /** log₂|dz/dz₁| */
  private log2Derivative = 0;
  /** The offset from the reference, z = (re + i·im)·2^exponent. */
  private re = 0;
  private im = 0;
  private exponent = ZERO_EXPONENT;
  /** δc, in the same form. */
  private readonly deltaRe: number;
  private readonly deltaIm: number;
  private readonly deltaExponent: number;
  private readonly log2Delta: number;
  private readonly reference: CpuReference;

  constructor(reference: CpuReference, delta: Vector2, deltaExponent: number) {
    this.reference = reference;
    [this.deltaRe, this.deltaIm] = delta;
    this.deltaExponent = deltaExponent;
    this.log2Delta = computeLog2Length(...delta) + deltaExponent;
  }

  /** Continues until the point is classified or `count` exceeds `limit`. Returns the number of perturbation steps. */
  iterate(limit: number): number {
    let stepCount = 0;
    for (; this.state === 'undecided' && this.count <= limit; stepCount++) this.step();
    return stepCount;
  }

  /** One iteration, then the longest BLA step that is valid. */
  private step(): void {
    const { reference } = this;
    const { escapeRadius } = reference.request;
    const { steps, foldCount } = reference.spec;
    const phase = this.count % steps.length;
    let chunk = reference.getChunk(this.pointIndex);
    const wordIndex = POINT_WORDS * (this.pointIndex - chunk.firstPoint);
    const tagWord = chunk.points[wordIndex + 2]!;
    const hasEscapeMargin = tagWord >= ESCAPE_GAP_TAG;
    let blaIndex = hasEscapeMargin ? NO_BLA_STEP : chunk.points[wordIndex + 3]!;

    const pointExponent = hasEscapeMargin ? 0 : -(tagWord & EXPONENT_MASK);
    const fullExponent = Math.max(pointExponent, this.exponent);
    const pointScale = pow2(pointExponent - fullExponent);
    const offsetScale = pow2(this.exponent - fullExponent);
    const fullRe = chunk.floats[wordIndex]! * pointScale + this.re * offsetScale;
    const fullIm = chunk.floats[wordIndex + 1]! * pointScale + this.im * offsetScale;
    const fullNorm = fullRe * fullRe + fullIm * fullIm;
    if (fullNorm * pow2(2 * fullExponent) > escapeRadius * escapeRadius) {
      this.state = 'escaped';
      return;
    }
    const isOrbitEnd = blaIndex === ORBIT_END || tagWord >= ESCAPE_GAP_END_TAG;
    if (isOrbitEnd || fullNorm < (this.re * this.re + this.im * this.im) * offsetScale * offsetScale) {
      this.re = fullRe;
      this.im = fullIm;
      this.exponent = fullExponent;
      this.pointIndex = phase;
      chunk = reference.getChunk(0);
      blaIndex = chunk.points[POINT_WORDS * phase + 3]!;
    }

    const { map, power } = steps[phase]!;
    const { input } = perturbedStep;
    input.fullRe = fullRe;
    input.fullIm = fullIm;
    input.offsetRe = this.re;
    input.offsetIm = this.im;
    perturbedStep.fullExponent = fullExponent;
    perturbedStep.offsetExponent = this.exponent;
    const foldIndex = 2 * foldCount * (this.pointIndex - chunk.firstPoint);
    const { offsetRe, offsetIm } = perturbedStep.apply(map, chunk.folds, foldIndex);
    const exponent = this.exponent + (power - 1) * fullExponent;
    this.setOffset(offsetRe, offsetIm, exponent, this.deltaRe, this.deltaIm, this.deltaExponent);
    this.pointIndex += steps.length;
    const log2StepDerivative = (power - 1) * (computeLog2Length(fullRe, fullIm) + fullExponent) + Math.log2(power);
    // The first step starts from zero, and is not part of dz/dz₁.
    if (this.count++ > 0)
      this.log2Derivative += phase === 0 ? log2StepDerivative : Math.max(log2StepDerivative, -MAX_LOG2_DECREASE);
    if (this.log2Derivative < -INTERIOR_BITS && this.log2Derivative + 2 * Math.log2(this.count + 1) < -INTERIOR_BITS) {
      this.state = 'interior';
    } else if (blaIndex !== NO_BLA_STEP) this.applyLongestBlaStep(chunk, blaIndex);
  }

  private applyLongestBlaStep({ blaSteps }: CpuChunk, longestIndex: number): void {
    const log2Offset = computeLog2Length(this.re, this.im) + this.exponent;
    for (let blaIndex = longestIndex; blaIndex !== NO_BLA_STEP;) {
      const start = 4 * BLA_STEP_ROWS * (blaIndex - FIRST_BLA_STEP);
      if (log2Offset < blaSteps[start]! && this.log2Delta < blaSteps[start + 1]!)
        return this.applyBlaStep(blaSteps, start);
      blaIndex = blaSteps[start + 2]!;
    }
  }

  /** z ← A·v·(1 + α₁u + … + α₄u⁴) + B·δc, for the BLA step whose rows begin at `blaSteps[start]`. */
  private applyBlaStep(blaSteps: Float32Array, start: number): void {
    const signedSteps = blaSteps[start + 3]!;
    const vRe = this.re;
    const vIm = Math.sign(signedSteps) * this.im;
    const unitScale = pow2(this.exponent - Math.floor(blaSteps[start]!));
    const uRe = vRe * unitScale;
    const uIm = vIm * unitScale;
    let seriesRe = 0;
    let seriesIm = 0;
    for (let index = start + 10 + 2 * SERIES_TERMS; index >= start + 12; index -= 2) {
      const sumRe = seriesRe + blaSteps[index]!;
      const sumIm = seriesIm + blaSteps[index + 1]!;
      seriesRe = sumRe * uRe - sumIm * uIm;
      seriesIm = sumRe * uIm + sumIm * uRe;
    }
    const factorRe = blaSteps[start + 4]! * (1 + seriesRe) - blaSteps[start + 5]! * seriesIm;
    const factorIm = blaSteps[start + 4]! * seriesIm + blaSteps[start + 5]! * (1 + seriesRe);
    this.setOffset(
      factorRe * vRe - factorIm * vIm,
      factorRe * vIm + factorIm * vRe,
      this.exponent + blaSteps[start + 6]!,
      blaSteps[start + 8]! * this.deltaRe + blaSteps[start + 10]! * this.deltaIm,
      blaSteps[start + 9]! * this.deltaRe + blaSteps[start + 11]! * this.deltaIm,
      this.deltaExponent + blaSteps[start + 7]!,
    );
    // The derivative of the step is A·(1 + 2α₁u + …), here to first order in u.
    const log2Series = 2 * computeLog2Length(1 + seriesRe, seriesIm);
    this.log2Derivative +=
      computeLog2Length(blaSteps[start + 4]!, blaSteps[start + 5]!) + log2Series + blaSteps[start + 6]!;
    this.pointIndex += Math.abs(signedSteps) * this.reference.spec.steps.length;
    this.count += Math.abs(signedSteps);
  }

  /** z ← a·2^aExponent + b·2^bExponent, normalised. */
  private setOffset(aRe: number, aIm: number, aExponent: number, bRe: number, bIm: number, bExponent: number): void {
    const exponent = Math.max(aExponent, bExponent) | 0;
    const aScale = pow2((aExponent - exponent) | 0);
    const bScale = pow2((bExponent - exponent) | 0);
    const re = aRe * aScale + bRe * bScale;
    const im = aIm * aScale + bIm * bScale;
    const shift = getExponent(Math.abs(re) + Math.abs(im));
    this.re = re * pow2(-shift);
    this.im = im * pow2(-shift);
    this.exponent = Math.max(exponent + shift, ZERO_EXPONENT);
  }
}
