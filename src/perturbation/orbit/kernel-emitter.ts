// Emits the serial part of an orbit: the arbitrary-precision steps, and the view Jacobian, which selects the precision
// of each step and ends the orbit.
import { computeNorm } from '../../bignum/wasm/complex.ts';
import {
  approximateLimbs,
  getMinLimbCount,
  isLess,
  normalise,
  normToLog2,
  pow2,
  type FloatExp,
} from '../../bignum/wasm/floatexp.ts';
import { f64x2, i32, v128, VECTOR_BYTES } from '../../bignum/wasm/instructions.ts';
import { LimbArithmetic, type Register } from '../../bignum/wasm/limb-arithmetic.ts';
import { getExtraLimbs, type LimbFormat } from '../../bignum/wasm/limb-format.ts';
import {
  assign,
  declareLocal,
  emitDoWhile,
  emitIf,
  emitReturn,
  I32,
  ModuleBuilder,
  type Bytecode,
  type Local,
} from '../../bignum/wasm/module-builder.ts';
import { groupSteps, type IterationSpec, type IterationStep } from '../../formulas/2d/iteration-spec.ts';
import { getPointLength, isInGroup, MAX_RUN_STEPS, OrbitStatus, POINT, STATE } from './kernel-layout.ts';
import { StateEmitter } from './state-emitter.ts';
import { StepOperations } from './step-operations.ts';

const { abs, add, constant, max, min, multiply, multiplyAdd, subtract } = f64x2;

/**
 * Where |Z|²/R² − 1 is at least this, a view that reaches the escape circle has pixels far larger than the rounding
 * error of Z in f32.
 */
const MAX_ESCAPE_MARGIN = 2 ** -6;

/** The module exports `run(maxSteps, skipsFirstStop)`, which writes one more point than it takes steps. */
export class KernelEmitter {
  readonly builder = new ModuleBuilder();
  readonly arithmetic: LimbArithmetic;
  readonly addresses: Record<'state' | 'control' | 'points' | 'z' | 'c' | 'negatedEscapeNorm', number>;
  private readonly state = new StateEmitter(this.builder);
  private readonly temporaries: Register[] = [];

  constructor({ steps, foldCount }: IterationSpec, format: LimbFormat) {
    const { builder } = this;
    const pointBytes = 8 * getPointLength(foldCount);
    this.arithmetic = new LimbArithmetic(builder, format);
    this.addresses = {
      state: this.state.fields,
      control: this.state.control,
      points: builder.allocate((MAX_RUN_STEPS + 1) * pointBytes),
      z: this.arithmetic.allocateRegister(),
      c: this.arithmetic.allocateRegister(),
      negatedEscapeNorm: this.arithmetic.allocateRegister(),
    };
    builder.defineFunction('run', (maxSteps, skipsStop) => {
      const [stepCount, phase] = [
        declareLocal(i32.constant(0), I32),
        declareLocal(this.state.loadControl('phase'), I32),
      ];
      const point = declareLocal(i32.constant(this.addresses.points), I32);
      this.state.storeControl('status', i32.constant(OrbitStatus.running));
      emitDoWhile(() => {
        // V8 cannot optimise a function while it runs, so the work is in functions that return at every step.
        for (const group of groupSteps(steps)) {
          const runStep = builder.defineFunction(`step ${group.startPhase}`, (address, isLast, skips) =>
            this.emitStep(group.step, address, isLast, skips),
          );
          emitIf(isInGroup(phase, group), () => runStep(point, i32.equal(stepCount, maxSteps), skipsStop));
        }
        emitIf(i32.or(this.state.loadControl('status'), i32.equal(stepCount, maxSteps)), () => {
          this.state.storeControl('stepCount', stepCount);
          emitReturn();
        });
        assign(skipsStop, i32.constant(0));
        i32.increment(stepCount, 1);
        i32.increment(point, pointBytes);
        i32.increment(phase, 1);
        emitIf(i32.equal(phase, i32.constant(steps.length)), () => assign(phase, i32.constant(0)));
      }, i32.constant(1));
    });
  }

  /** Records the current point, and steps from it unless it `isLast` or sets a status. */
  private emitStep({ map, power }: IterationStep, point: Local, isLast: Local, skipsStop: Local): void {
    const { arithmetic, addresses } = this;
    const byteLength = declareLocal(this.state.loadControl('byteLength'), I32);
    const z = approximateLimbs(addresses.z, byteLength, arithmetic.format.limbBits);
    const norm = computeNorm(z.parts[0]!);
    const log2Size = declareLocal(normToLog2(norm, z.exponent));
    v128.store(point, 8 * POINT.re, z.parts[0]!);
    v128.store(point, 8 * POINT.exponent, f64x2.combine(z.exponent, log2Size));
    // A scaled Z is far inside the escape circle.
    this.emitEscapeMargin(point, multiply(norm, pow2(z.exponent)));

    const view = this.state.loadJacobian(STATE.viewXRe);
    const log2ViewScale = this.state.emitStopTests(power, log2Size, view, skipsStop);
    emitIf(isLast, emitReturn);

    // A rounding error in this step equals a shift of the view by that error over the view's scale after the step.
    const log2StepDerivative = declareLocal(multiplyAdd(log2Size, constant(power - 1), constant(Math.log2(power))));
    this.emitPrecisionChange(
      byteLength,
      max(add(log2ViewScale, log2StepDerivative), this.state.load('log2ParameterScale')),
    );
    let temporaryCount = 0;
    const operations = new StepOperations(arithmetic, byteLength, () => this.getTemporary(temporaryCount++));
    const result = map(operations, { register: addresses.z, value: z.parts[0]!, derivatives: view.parts });
    arithmetic.propagateCarries(addresses.z, result.register, addresses.c, byteLength);
    for (const [index, fold] of operations.folds.entries()) storeFloatExp(point, POINT.folds + 2 * index, fold);

    const derivativeExponent = declareLocal(multiply(z.exponent, constant(power - 1)));
    this.state.emitViewUpdate({
      parts: result.derivatives,
      exponent: declareLocal(add(view.exponent, derivativeExponent)),
    });
    const stepNorm = Array<Bytecode>(power - 1)
      .fill(norm)
      .reduce((a, b) => multiply(a, b), constant(power ** 2));
    this.state.emitDerivativeUpdate(stepNorm, derivativeExponent, log2StepDerivative);
  }

  private emitEscapeMargin(point: Local, norm: Bytecode): void {
    const { arithmetic, addresses } = this;
    const computeMargin = this.builder.defineFunction('computeMargin', (address) => {
      const [byteLength, register] = [declareLocal(this.state.loadControl('byteLength'), I32), this.getTemporary(0)];
      arithmetic.applySigns(register, addresses.z, declareLocal(constant(1, -1)), byteLength);
      arithmetic.multiply(addresses.z, register, byteLength);
      arithmetic.propagateCarries(register, arithmetic.columns, addresses.negatedEscapeNorm, byteLength);
      const { parts, exponent } = approximateLimbs(register, byteLength, arithmetic.format.limbBits, 0);
      const mantissa = declareLocal(multiply(parts[0]!, this.state.load('inverseEscapeNorm')));
      storeFloatExp(address, POINT.marginMantissa, normalise([mantissa], exponent));
    });
    f64x2.storeLane(point, 8 * POINT.marginMantissa, constant(Infinity));
    const margin = abs(multiplyAdd(norm, this.state.load('inverseEscapeNorm'), constant(-1)));
    emitIf(isLess(margin, constant(MAX_ESCAPE_MARGIN)), () => computeMargin(point));
  }

  /** Sets `byteLength` for a view of size 2^log2Scale. As a branch, it lets the product start before the size is known. */
  private emitPrecisionChange(byteLength: Local, log2Scale: Bytecode): void {
    const { format } = this.arithmetic;
    const bits = subtract(this.state.load('guardBits'), min(log2Scale, constant(0)));
    const limbCount = multiplyAdd(bits, constant(1 / format.limbBits), constant(getExtraLimbs(format) + 1));
    const clampedCount = min(
      max(limbCount, constant(getMinLimbCount(format.limbBits))),
      this.state.load('maxLimbCount'),
    );
    const requiredBytes = declareLocal(i32.multiply(i32.truncateLane(clampedCount), i32.constant(VECTOR_BYTES)), I32);
    emitIf(i32.notEqual(requiredBytes, byteLength), () => {
      this.arithmetic.clearLimbs(this.addresses.z, byteLength, requiredBytes);
      assign(byteLength, requiredBytes);
      this.state.storeControl('byteLength', byteLength);
    });
  }

  private getTemporary(index: number): Register {
    return (this.temporaries[index] ??= this.arithmetic.allocateRegister());
  }
}

function storeFloatExp(point: Local, index: number, { parts, exponent }: FloatExp): void {
  f64x2.storeLane(point, 8 * index, parts[0]!);
  f64x2.storeLane(point, 8 * (index + 1), exponent);
}
