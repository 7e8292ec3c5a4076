import { swapParts } from '../../bignum/wasm/complex.ts';
import {
  addFloatExp,
  approximateLog2,
  assignFloatExp,
  computeTotalNorm,
  isLess,
  limitMantissas,
  LOG2_NEGLIGIBLE,
  normToLog2,
  pow2,
  type FloatExp,
} from '../../bignum/wasm/floatexp.ts';
import { ABSOLUTE, f64x2, i32, v128, VECTOR_BYTES } from '../../bignum/wasm/instructions.ts';
import {
  assign,
  declareLocal,
  emitIf,
  emitReturn,
  type Bytecode,
  type Local,
  type ModuleBuilder,
} from '../../bignum/wasm/module-builder.ts';
import { MAX_LOG2_DECREASE, MAX_LOG2_SUSTAINED_DERIVATIVE } from '../iteration-limit.ts';
import { CONTROL, OrbitStatus, STATE, STATE_LENGTH } from './kernel-layout.ts';

const { abs, add, constant, max, min, multiply, multiplyAdd, subtract } = f64x2;

type StateField = keyof typeof STATE;

/** Emits the code that reads and updates an orbit's low-precision state: its derivatives, and the tests that end it. */
export class StateEmitter {
  /** The addresses of the records that `STATE` and `CONTROL` index. */
  readonly fields: number;
  readonly control: number;

  constructor(builder: ModuleBuilder) {
    this.fields = builder.allocate(8 * STATE_LENGTH);
    this.control = builder.allocate(4 * Object.keys(CONTROL).length);
  }

  /** Leaves the function if the orbit escapes or stops here. Returns `getLog2MinScale` of `view`. */
  emitStopTests(power: number, log2Size: Local, view: FloatExp, skipsStop: Local): Local {
    const norm = declareLocal(max(computeTotalNorm(view.parts), constant(2 ** LOG2_NEGLIGIBLE)));
    const products = declareLocal(multiply(view.parts[0]!, swapParts(view.parts[1]!)));
    const determinant = declareLocal(
      max(abs(subtract(products, swapParts(products))), multiply(norm, constant(2 ** -50))),
    );
    const log2MaxScale = declareLocal(normToLog2(norm, view.exponent));
    const log2Area = multiplyAdd(view.exponent, constant(2), approximateLog2(determinant));
    const log2ViewScale = declareLocal(subtract(log2Area, log2MaxScale));
    this.store('log2Size', log2Size);
    this.store('log2ViewScale', log2ViewScale);

    const emitExit = (condition: Bytecode, status: number): void =>
      emitIf(condition, () => {
        this.storeControl('status', i32.constant(status));
        emitReturn();
      });
    const log2Bound = max(constant(2), multiplyAdd(this.load('log2MaxSize'), constant(1 / power), constant(1)));
    emitExit(isLess(log2Bound, log2Size), OrbitStatus.escaped);
    const stopTests = [
      f64x2.lessThan(log2Size, add(log2ViewScale, this.load('log2MinScaleFactor'))),
      f64x2.lessThan(log2Size, add(log2MaxScale, this.load('log2MaxScaleFactor'))),
      f64x2.lessThan(this.load('log2Derivative'), this.load('log2MinDerivative')),
      f64x2.lessThan(this.load('log2SustainedDerivative'), this.load('log2MinSustainedDerivative')),
    ];
    emitExit(
      i32.and(i32.isZero(skipsStop), v128.anyTrue(stopTests.reduce((a, b) => v128.or(a, b)))),
      OrbitStatus.stopped,
    );
    return log2ViewScale;
  }

  emitViewUpdate(view: FloatExp): void {
    emitIf(isLess(add(view.exponent, constant(LOG2_NEGLIGIBLE)), this.load('parameterExponent')), () =>
      assignFloatExp(view, addFloatExp(view, this.loadJacobian(STATE.parameterXRe))),
    );
    limitMantissas(view);
    for (const [axis, part] of view.parts.entries())
      v128.store(ABSOLUTE, this.fields + 8 * STATE.viewXRe + axis * VECTOR_BYTES, part);
    this.store('viewExponent', view.exponent);
  }

  /** The step's derivative has the squared magnitude `stepNorm`·4^stepExponent. */
  emitDerivativeUpdate(stepNorm: Bytecode, stepExponent: Local, log2StepDerivative: Local): void {
    const norm = declareLocal(multiply(this.load('derivativeNorm'), stepNorm));
    const exponent = declareLocal(add(this.load('derivativeExponent'), stepExponent));
    const log2Derivative = declareLocal(normToLog2(norm, exponent));
    const shift = declareLocal(subtract(log2Derivative, exponent));
    emitIf(isLess(constant(32), abs(shift)), () => {
      assign(shift, min(max(f64x2.floor(shift), constant(-100)), constant(100)));
      assign(norm, multiply(norm, pow2(multiply(shift, constant(-2)))));
      assign(exponent, add(exponent, shift));
    });
    this.store('derivativeNorm', norm);
    this.store('derivativeExponent', exponent);
    this.store('log2Derivative', log2Derivative);
    this.store('log2Contraction', min(this.load('log2Contraction'), log2Derivative));
    const log2Sustained = add(
      this.load('log2SustainedDerivative'),
      max(log2StepDerivative, constant(-MAX_LOG2_DECREASE)),
    );
    this.store('log2SustainedDerivative', min(log2Sustained, constant(MAX_LOG2_SUSTAINED_DERIVATIVE)));
  }

  loadJacobian(firstIndex: number): FloatExp {
    const address = this.fields + 8 * firstIndex;
    return {
      parts: [0, 1].map((axis) => declareLocal(v128.load(ABSOLUTE, address + axis * VECTOR_BYTES))),
      exponent: declareLocal(f64x2.loadSplat(ABSOLUTE, address + 2 * VECTOR_BYTES)),
    };
  }

  load(field: StateField): Bytecode {
    return f64x2.loadSplat(ABSOLUTE, this.fields + 8 * STATE[field]);
  }

  private store(field: StateField, value: Bytecode): void {
    f64x2.storeLane(ABSOLUTE, this.fields + 8 * STATE[field], value);
  }

  loadControl(field: keyof typeof CONTROL): Bytecode {
    return i32.load(ABSOLUTE, this.control + 4 * CONTROL[field]);
  }

  storeControl(field: keyof typeof CONTROL, value: Bytecode): void {
    i32.store(ABSOLUTE, this.control + 4 * CONTROL[field], value);
  }
}
