import { clamp } from 'es-toolkit';
import { decimalToFixed } from '../../bignum/decimal.ts';
import { ZERO_EXPONENT } from '../../bignum/floatexp.ts';
import { getMinLimbCount } from '../../bignum/wasm/floatexp.ts';
import { VECTOR_BYTES } from '../../bignum/wasm/instructions.ts';
import {
  fixedToLimbs,
  getLimbCount,
  limbsToFixed,
  selectLimbFormat,
  type FixedComplex,
} from '../../bignum/wasm/limb-format.ts';
import type { IterationSpec } from '../../formulas/2d/iteration-spec.ts';
import { getLog2MinScale, type Jacobian } from '../jacobian.ts';
import { CONTROL, getPointLength, MAX_RUN_STEPS, OrbitStatus, POINT, STATE, STATE_LENGTH } from './kernel-layout.ts';
import { getOrbitKernel, type OrbitKernel } from './kernel.ts';

export interface OrbitOptions {
  spec: IterationSpec;
  /** Step m of the orbit is `spec.steps[(startPhase + m) mod spec.steps.length]`. */
  startPhase: number;
  /** Z₀. Without it the orbit starts at the critical point 0, and `viewJacobian` applies to Z₁. */
  z?: FixedComplex;
  c: FixedComplex;
  /** The fractional bits of `z` and `c`, and the highest precision of a step. */
  bits: number;
  /** The derivative of Z with respect to the view position, in half diagonals: the size of the iterated view. */
  viewJacobian: Jacobian;
  /** The derivative of c with respect to the view position, which each step adds. Absent for a Julia set. */
  parameterJacobian?: Jacobian;
  /** A step's rounding error stays this many bits below the size of the iterated view. */
  guardBits: number;
  /** Points near this circle get a margin, and the orbit escapes well outside it. Otherwise it escapes at |Z| > 4. */
  escapeRadius?: number;
}

/** The orbit stops at a point where any of these limits is crossed. */
export interface StopCondition {
  /** |Z| is below 2^this times the smallest, or the largest, extent of the iterated view. */
  log2MinScaleFactor?: number;
  log2MaxScaleFactor?: number;
  /** log₂|dZ/dZ₁| is below this. */
  log2MinDerivative?: number;
  /** The same, where a step lowers it by at most `MAX_LOG2_DECREASE`, from at most `MAX_LOG2_SUSTAINED_DERIVATIVE`. */
  log2MinSustainedDerivative?: number;
}

/** All that changes along an orbit. It is serialisable, so another thread can resume from it. */
export interface OrbitState {
  steps: number;
  status: (typeof OrbitStatus)[keyof typeof OrbitStatus];
  /** Indexed by `STATE`. */
  fields: Float64Array;
  /** The limbs of Z at the last step's precision. */
  limbs: Float64Array;
}

const STOP_FIELDS = [
  'log2MinScaleFactor',
  'log2MaxScaleFactor',
  'log2MinDerivative',
  'log2MinSustainedDerivative',
] as const;

/** A run takes about a millisecond: this many steps divided by the power and by the square of the limb count, up to the FFT's range. */
const RUN_WORK = 2 ** 24;

/** Enough steps to amortise copying the limbs into the kernel and out of it. */
const MIN_RUN_STEPS = 32;

/** Limits the escape bound to 2¹⁴, the largest integer part with exact products. It exceeds every escape radius. */
const MAX_LOG2_SIZE = 26;

/** One point's orbit in arbitrary precision. Each step has the lowest precision that `guardBits` allows. */
export class HighPrecisionOrbit {
  state: OrbitState;
  /** The current point's record, indexed by `POINT`. Valid after `advance`. */
  readonly point = new Float64Array(POINT.folds);
  readonly options: OrbitOptions;
  private readonly kernel: OrbitKernel;
  private readonly limbBits: number;
  private readonly c: Float64Array;
  private readonly negatedEscapeNorm: Float64Array;

  constructor(options: OrbitOptions) {
    const { spec, z = [0n, 0n], c, bits, escapeRadius = 0 } = options;
    const format = selectLimbFormat(bits);
    const limbCount = Math.max(getLimbCount(format, bits), getMinLimbCount(format.limbBits));
    const toLimbs = (value: FixedComplex): Float64Array => fixedToLimbs(value, bits, format.limbBits, limbCount);
    this.options = options;
    this.kernel = getOrbitKernel(spec, format);
    this.limbBits = format.limbBits;
    this.c = toLimbs(c);
    this.negatedEscapeNorm = toLimbs([-((decimalToFixed(escapeRadius, bits) ** 2n) >> BigInt(bits)), 0n]);
    this.state = { steps: 0, status: OrbitStatus.running, fields: this.createFields(), limbs: toLimbs(z) };
  }

  get viewJacobian(): Jacobian {
    const { fields } = this.state;
    const getField = (offset: number): number => fields[STATE.viewXRe + offset]!;
    return { mantissa: [getField(0), getField(2), getField(1), getField(3)], exponent: getField(4) };
  }

  /** log₂|dZ/dZ₁| */
  get log2Derivative(): number {
    const { fields } = this.state;
    return Math.log2(fields[STATE.derivativeNorm]!) / 2 + fields[STATE.derivativeExponent]!;
  }

  /** Returns Z with `OrbitOptions.bits` fractional bits. */
  getExactZ(): FixedComplex {
    return limbsToFixed(this.state.limbs, this.limbBits, this.options.bits);
  }

  /**
   * Takes up to `maxSteps` steps: fewer if the orbit escapes or stops, or after a few milliseconds. Returns the records
   * of the points from the first to the new current one, valid until any orbit advances again.
   */
  advance(maxSteps: number, stopCondition: StopCondition = {}, skipsFirstStop = false): Float64Array {
    const { kernel, state, options } = this;
    const { spec, startPhase } = options;
    // The derivative at the critical point is 0. Its step runs alone, and leaves the derivatives as they were.
    const isAtCriticalPoint = !options.z && state.steps === 0;
    const limbCount = this.c.length / 2;
    const stepWork = spec.maxPower * limbCount * Math.min(limbCount, 256);
    const maxRunSteps = clamp(Math.floor(RUN_WORK / stepWork), MIN_RUN_STEPS, MAX_RUN_STEPS);
    kernel.state.set(state.fields);
    for (const name of STOP_FIELDS)
      kernel.state[STATE[name]] = isAtCriticalPoint ? -Infinity : (stopCondition[name] ?? -Infinity);
    kernel.z.set(state.limbs);
    kernel.c.set(this.c);
    kernel.negatedEscapeNorm.set(this.negatedEscapeNorm);
    kernel.control[CONTROL.phase] = (startPhase + state.steps) % spec.steps.length;
    kernel.control[CONTROL.byteLength] = state.limbs.byteLength;
    kernel.run(Math.min(maxSteps, isAtCriticalPoint ? 1 : maxRunSteps), skipsFirstStop);

    const stepCount = kernel.control[CONTROL.stepCount]!;
    const pointLength = getPointLength(spec.foldCount);
    this.state = {
      steps: state.steps + stepCount,
      status: kernel.control[CONTROL.status] as OrbitState['status'],
      fields: isAtCriticalPoint ? state.fields : kernel.state.slice(),
      limbs: kernel.z.slice(0, (2 * kernel.control[CONTROL.byteLength]!) / VECTOR_BYTES),
    };
    this.point.set(kernel.points.subarray(stepCount * pointLength, stepCount * pointLength + POINT.folds));
    return kernel.points.subarray(0, (stepCount + 1) * pointLength);
  }

  private createFields(): Float64Array {
    const { viewJacobian, parameterJacobian, guardBits, escapeRadius } = this.options;
    const fields = new Float64Array(STATE_LENGTH);
    const setJacobian = (index: number, { mantissa: [xRe, yRe, xIm, yIm], exponent }: Jacobian): void =>
      fields.set([xRe, xIm, yRe, yIm, exponent], index);
    setJacobian(STATE.viewXRe, viewJacobian);
    setJacobian(STATE.parameterXRe, parameterJacobian ?? { mantissa: [0, 0, 0, 0], exponent: 2 * ZERO_EXPONENT });
    fields[STATE.log2ParameterScale] = parameterJacobian ? getLog2MinScale(parameterJacobian) : -Infinity;
    fields[STATE.derivativeNorm] = 1;
    fields[STATE.guardBits] = guardBits;
    fields[STATE.maxLimbCount] = this.c.length / 2;
    if (!escapeRadius) return fields;
    const [re, im] = [0, 1].map((part) => this.c[part]! + this.c[2 + part]! / 2 ** this.limbBits);
    fields[STATE.inverseEscapeNorm] = escapeRadius ** -2;
    fields[STATE.log2MaxSize] = Math.min(Math.log2(escapeRadius + Math.hypot(re!, im!)), MAX_LOG2_SIZE);
    return fields;
  }
}
