import { pow2, ZERO_EXPONENT } from '../../bignum/floatexp.ts';
import type { FixedComplex } from '../../bignum/wasm/limb-format.ts';
import type { IterationSpec } from '../../formulas/2d/iteration-spec.ts';
import { computeDeterminant, invertMatrix, transformVector, type Matrix2, type Vector2 } from '../../math/matrix2.ts';
import { createScaleJacobian, type Jacobian } from '../jacobian.ts';
import { HighPrecisionOrbit, type StopCondition } from '../orbit/high-precision-orbit.ts';
import { OrbitStatus, POINT } from '../orbit/kernel-layout.ts';

export interface FormulaContext extends IterationSpec {
  /** Called every few milliseconds while any orbit runs. */
  onAdvance(orbit: CriticalOrbit): void;
}

/** A parameter c in fixed point, with `bits` fractional bits. */
export interface FixedPointC {
  c: FixedComplex;
  bits: number;
}

/** The orbit of 0, with estimates for a nucleus whose period is `steps`. */
export class CriticalOrbit {
  private readonly orbit: HighPrecisionOrbit;
  private readonly formulaContext: FormulaContext;

  constructor(formulaContext: FormulaContext, { c, bits }: FixedPointC) {
    // An error in z equals an error in c times dz/dc. The view is the last bit of c, so precision falls as dz/dc grows.
    const lastBit = createScaleJacobian(-bits);
    const jacobians = { viewJacobian: lastBit, parameterJacobian: lastBit };
    this.orbit = new HighPrecisionOrbit({ spec: formulaContext, startPhase: 0, c, bits, guardBits: 0, ...jacobians });
    this.formulaContext = formulaContext;
  }

  get steps(): number {
    return this.orbit.state.steps;
  }

  /** log₂|dz/dz₁| */
  get log2Derivative(): number {
    return this.orbit.log2Derivative;
  }

  get log2Z(): number {
    const { mantissa, exponent } = this.z;
    return Math.max(Math.log2(Math.hypot(...mantissa)) + exponent, ZERO_EXPONENT);
  }

  /** Every formula's orbit diverges beyond |z| = 4. */
  get hasEscaped(): boolean {
    return this.orbit.state.status === OrbitStatus.escaped;
  }

  /** log₂ of the length of Newton's step, which is about the distance to the nucleus. */
  get log2NewtonStep(): number {
    const { mantissa, exponent } = this.z;
    const step = transformVector(this.planeFromMinibrot, mantissa);
    return Math.log2(Math.hypot(...step)) + exponent - this.parameterJacobian.exponent;
  }

  /** log₂ of the minibrot's scale relative to the whole set. */
  get log2Size(): number {
    const { mantissa, exponent } = this.parameterJacobian;
    const log2ParameterScale = Math.log2(Math.abs(computeDeterminant(mantissa))) / 2 + exponent;
    return -log2ParameterScale - this.log2Derivative / (this.formulaContext.steps[0]!.power - 1);
  }

  /** The map from the minibrot's coordinates to the complex plane, up to scale and rotation. */
  get planeFromMinibrot(): Matrix2 {
    return invertMatrix(this.parameterJacobian.mantissa);
  }

  /** z in units of 2^unitExponent. */
  getScaledZ(unitExponent: number): Vector2 {
    const { mantissa, exponent } = this.z;
    return [mantissa[0] * pow2(exponent - unitExponent), mantissa[1] * pow2(exponent - unitExponent)];
  }

  getExactZ(): FixedComplex {
    return this.orbit.getExactZ();
  }

  /** Returns `undefined` if the orbit escapes within `steps` iterations. */
  stepTo(steps: number): this | undefined {
    while (this.steps < steps && !this.hasEscaped) this.advance(steps - this.steps);
    return this.hasEscaped ? undefined : this;
  }

  /**
   * Takes at least one step, and goes no further than the first point whose `log2NewtonStep` is below `log2Distance` or
   * whose `log2Derivative` is below `log2MinDerivative`.
   */
  advanceTowards(log2Distance: number, log2MinDerivative: number): void {
    // The kernel's logarithms are approximate, so it stops at a wider distance.
    this.advance(Infinity, { log2MaxScaleFactor: log2Distance + this.orbit.options.bits + 0.5, log2MinDerivative });
  }

  private advance(maxSteps: number, stopCondition?: StopCondition): void {
    this.orbit.advance(maxSteps, stopCondition, true);
    this.formulaContext.onAdvance(this);
  }

  private get z(): { mantissa: Vector2; exponent: number } {
    const { point } = this.orbit;
    return { mantissa: [point[POINT.re]!, point[POINT.im]!], exponent: point[POINT.exponent]! };
  }

  /** dz/dc */
  private get parameterJacobian(): Jacobian {
    const { viewJacobian, options } = this.orbit;
    return { ...viewJacobian, exponent: viewJacobian.exponent + options.bits };
  }
}
