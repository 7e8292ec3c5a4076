import { expandConstant, expandFactor, multiplyComplex } from '../../bignum/wasm/complex.ts';
import { approximateLimbs, type FloatExp } from '../../bignum/wasm/floatexp.ts';
import { f64x2, v128 } from '../../bignum/wasm/instructions.ts';
import type { LimbArithmetic, Register } from '../../bignum/wasm/limb-arithmetic.ts';
import { declareLocal, type Bytecode, type Local } from '../../bignum/wasm/module-builder.ts';
import type { ComplexOperations, Rotation } from '../../formulas/2d/formula.ts';

/** An intermediate value of a map, in limbs and in f64 with its derivatives. */
export interface Term {
  register: Register;
  /** The mantissa. A map is homogeneous, so the exponents are applied to its result. */
  value: Local;
  /** The columns of the view Jacobian, after the operations so far. */
  derivatives: Local[];
}

/**
 * Emits one step's operations. A product stays in `arithmetic.columns` until another operation reads it, so the last
 * product's carries are propagated together with those of adding c.
 */
export class StepOperations implements ComplexOperations<Term> {
  /** The argument of each absolute value so far. */
  readonly folds: FloatExp[] = [];
  private pendingProduct?: Term;
  private readonly arithmetic: LimbArithmetic;
  private readonly byteLength: Local;
  private readonly allocateRegister: () => Register;

  constructor(arithmetic: LimbArithmetic, byteLength: Local, allocateRegister: () => Register) {
    this.arithmetic = arithmetic;
    this.byteLength = byteLength;
    this.allocateRegister = allocateRegister;
  }

  square(a: Term): Term {
    this.finishProduct();
    this.arithmetic.multiply(a.register, a.register, this.byteLength);
    const doubled = expandFactor(declareLocal(f64x2.add(a.value, a.value)));
    return this.createProduct(
      multiplyComplex(a.value, expandFactor(a.value)),
      a.derivatives.map((derivative) => multiplyComplex(derivative, doubled)),
    );
  }

  multiply(a: Term, b: Term): Term {
    this.finishProduct();
    this.arithmetic.multiply(a.register, b.register, this.byteLength);
    const [factorA, factorB] = [expandFactor(a.value), expandFactor(b.value)];
    return this.createProduct(
      multiplyComplex(a.value, factorB),
      a.derivatives.map((derivative, axis) =>
        declareLocal(f64x2.add(multiplyComplex(derivative, factorB), multiplyComplex(b.derivatives[axis]!, factorA))),
      ),
    );
  }

  rotate(a: Term, rotation: Rotation): Term {
    this.finishProduct();
    this.arithmetic.multiplyByConstant(a.register, rotation, this.byteLength);
    const rotateValue = (value: Local): Local => multiplyComplex(value, expandConstant(...rotation));
    return this.createProduct(rotateValue(a.value), a.derivatives.map(rotateValue));
  }

  conjugate(a: Term): Term {
    return this.applySigns(a, f64x2.constant(1, -1));
  }

  negate(a: Term): Term {
    return this.applySigns(a, f64x2.constant(-1));
  }

  absRe(a: Term): Term {
    return this.fold(a, 0);
  }

  absIm(a: Term): Term {
    return this.fold(a, 1);
  }

  /** The sign comes from the limbs, since f64 cannot resolve it near zero. */
  private fold(a: Term, part: number): Term {
    this.finishProduct();
    const fold = approximateLimbs(a.register, this.byteLength, this.arithmetic.format.limbBits, part);
    this.folds.push(fold);
    const isNegative = f64x2.lessThan(fold.parts[0]!, f64x2.constant(0));
    const reflection = part === 0 ? f64x2.constant(-1, 1) : f64x2.constant(1, -1);
    return this.applySigns(a, v128.select(reflection, f64x2.constant(1), isNegative));
  }

  private applySigns(a: Term, signVector: Bytecode): Term {
    this.finishProduct();
    const [register, signs] = [this.allocateRegister(), declareLocal(signVector)];
    this.arithmetic.applySigns(register, a.register, signs, this.byteLength);
    const reflect = (value: Local): Local => declareLocal(f64x2.multiply(value, signs));
    return { register, value: reflect(a.value), derivatives: a.derivatives.map(reflect) };
  }

  private createProduct(value: Local, derivatives: Local[]): Term {
    return (this.pendingProduct = { register: this.arithmetic.columns, value, derivatives });
  }

  private finishProduct(): void {
    if (!this.pendingProduct) return;
    const { arithmetic, pendingProduct } = this;
    pendingProduct.register = this.allocateRegister();
    arithmetic.propagateCarries(pendingProduct.register, arithmetic.columns, undefined, this.byteLength);
    this.pendingProduct = undefined;
  }
}
