// One perturbed iteration in floatexp, valid at any zoom depth, followed by the longest valid BLA step.
import { float, If, int, uint, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { ZERO_EXPONENT } from '../../../bignum/floatexp.ts';
import { bitsToFloat } from '../../tsl/bits.ts';
import { maxInt, minInt } from '../../tsl/integer-math.ts';
import { PixelStatus } from '../result.ts';
import {
  addFloatExp,
  assignFloatExp,
  computeCappedNorm,
  rescaleToExponent,
  normaliseFloatExp,
  exp2Exact,
  declareFloatExp,
  toComplex,
  type Complex,
  type FloatExp,
} from '../floatexp.ts';
import { branchOnPhase, getPhase } from '../phases.ts';
import { MAX_LOG2_DECREASE } from '../../../perturbation/iteration-limit.ts';
import { applyBlaStep, computeLog2Magnitude, findBlaStep } from './bla-step.ts';
import { updateInteriorTest, unpackReferencePoint, type IterationContext } from './context.ts';
import {
  ESCAPE_GAP_END_TAG,
  ESCAPE_GAP_TAG,
  EXPONENT_MASK,
  NO_BLA_STEP,
  ORBIT_END,
  MIN_F32_EXPONENT,
} from '../../../perturbation/reference-layout.ts';

export interface RebasedState {
  /** Z + z, at the larger of their two exponents. */
  full: FloatExp;
  /** The index of the longest BLA step from this reference point. */
  blaStep: Node<'uint'>;
  phase: Node<'uint'>;
  /** |Z + z| exceeds the escape radius. */
  hasEscaped: Node<'bool'>;
}

/** Computes Z + z, and rebases if |Z + z| < |z| or the reference orbit ends here. Leaves z normalised. */
export function loadAndRebase(context: IterationContext): RebasedState {
  const { variant, reference, pixel } = context;
  const phase = getPhase(variant.groups, pixel.count);
  const point = reference.getPoint(pixel.referenceIndex).toVar();
  const hasEscapeGap = point.z.greaterThanEqual(uint(ESCAPE_GAP_TAG)).toVar();
  const storedExponent = point.z.bitAnd(EXPONENT_MASK).toInt().negate().toVar();
  const value = normaliseFloatExp({
    parts: [unpackReferencePoint(point).toVar()],
    exponent: hasEscapeGap.select(int(0), storedExponent).toVar(),
  });
  assignFloatExp(pixel.z, normaliseFloatExp(pixel.z));
  const exponent = maxInt(value.exponent, pixel.z.exponent).toVar();
  const offset = rescaleToExponent(pixel.z, exponent)[0]!;
  const sum = rescaleToExponent(value, exponent)[0]!.add(offset).toVar();
  const hasEscaped = computeCappedNorm(sum.mul(exp2Exact(exponent)))
    .greaterThan(reference.escapeRadius.pow2())
    .toVar();
  const rebased = { full: declareFloatExp({ parts: [sum], exponent }), blaStep: point.w.toVar(), phase, hasEscaped };
  If(hasEscapeGap, () => {
    const gap = normaliseFloatExp({ parts: [vec2(bitsToFloat(point.w), 0).toVar()], exponent: storedExponent });
    hasEscaped.assign(isOutsideEscapeCircle(context, unpackReferencePoint(point), gap));
    rebased.blaStep.assign(NO_BLA_STEP);
  });

  const isOrbitEnd = point.w.equal(ORBIT_END).or(point.z.greaterThanEqual(uint(ESCAPE_GAP_END_TAG)));
  If(sum.dot(sum).lessThan(offset.dot(offset)).or(isOrbitEnd), () => {
    assignFloatExp(pixel.z, normaliseFloatExp(rebased.full));
    assignFloatExp(rebased.full, pixel.z);
    pixel.referenceIndex.assign(phase);
    rebased.blaStep.assign(reference.getPoint(phase).w);
  });
  return rebased;
}

/** |Z + z|²/R² − 1 = gap + (2Z + z)·z/R², which preserves the precision of an arbitrarily small z. */
function isOutsideEscapeCircle(
  { reference, pixel: { z } }: IterationContext,
  value: Complex,
  gap: FloatExp,
): Node<'bool'> {
  const change = value
    .mul(2)
    .add(rescaleToExponent(z, int(0))[0]!)
    .dot(z.parts[0]!)
    .div(reference.escapeRadius.pow2());
  return addFloatExp(gap, { parts: [vec2(change, 0).toVar()], exponent: z.exponent }).parts[0]!.x.greaterThan(0);
}

/** Does nothing if a run has taken the pixel to a point that is paged out. */
export function stepFloatExp(context: IterationContext): void {
  const { reference, pixel } = context;
  if (reference.isPaged) If(reference.isWaiting(pixel.referenceIndex).not(), () => stepFromPresentPoint(context));
  else stepFromPresentPoint(context);
}

function stepFromPresentPoint(context: IterationContext): void {
  const { variant, pixel, status } = context;
  const rebased = loadAndRebase(context);
  If(rebased.hasEscaped, () => {
    assignFloatExp(pixel.z, { parts: rescaleToExponent(rebased.full, int(0)), exponent: int(0) });
    status.assign(PixelStatus.escaped);
  }).Else(() => {
    context.observer?.visitPoint(toComplex(rebased.full));
    stepAndApplyBla(context, rebased, (log2StepDerivative) => {
      const isLimited = rebased.phase.notEqual(0).and(log2StepDerivative.lessThan(-MAX_LOG2_DECREASE));
      updateInteriorTest(
        context,
        variant.phaseCount > 1 ? isLimited.select(-MAX_LOG2_DECREASE, log2StepDerivative).toVar() : log2StepDerivative,
      );
    });
    If(pixel.z.exponent.greaterThanEqual(MIN_F32_EXPONENT), () => {
      assignFloatExp(pixel.z, { parts: rescaleToExponent(pixel.z, int(0)), exponent: int(0) });
    });
  });
}

/** Performs one iteration from `rebased`, then a BLA step if the pixel is within the validity radius of one. */
export function stepAndApplyBla(
  context: IterationContext,
  rebased: RebasedState,
  onDerivative: (log2StepDerivative: Node<'float'>) => void,
): void {
  const { variant, pixel } = context;
  const log2FirstDerivative = applyPerturbedStep(context, rebased);
  // The Mandelbrot set's first step starts at the critical point, so its derivative of 0 is excluded.
  onDerivative(variant.isJulia ? log2FirstDerivative : pixel.count.equal(1).select(0, log2FirstDerivative).toVar());
  findBlaStep(context, rebased.blaStep);
  If(rebased.blaStep.notEqual(NO_BLA_STEP), () => {
    const log2BlaDerivative = applyBlaStep(context, rebased.blaStep);
    pixel.log2Derivative.addAssign(log2BlaDerivative);
  });
}

/** Returns map(Z + z) − map(Z), then the derivatives, without their exponents. Only this part diverges in a hybrid. */
function mapMantissas(
  { variant, reference, pixel: { z, derivatives, referenceIndex } }: IterationContext,
  { full, phase }: RebasedState,
): { parts: Complex[]; power: Node<'int'>; log2Power: Node<'float'> } {
  const parts = [...z.parts, ...derivatives.parts].map(() => vec2(0).toVar());
  const [power, log2Power] = [int(0).toVar(), float(0).toVar()];
  const scale = exp2Exact(z.exponent.sub(full.exponent));
  branchOnPhase(variant.groups, phase, (step) => {
    let foldIndex = 0;
    const nextFold = (degree: number): Node<'float'> => {
      const fold = reference.getFold(referenceIndex, variant.foldCount, foldIndex++).toVar();
      const gap = normaliseFloatExp({ parts: [vec2(fold.x, 0)], exponent: fold.y.toInt().toVar() });
      const unit = z.exponent.add(full.exponent.mul(degree - 1));
      return gap.parts[0]!.x.mul(exp2Exact(minInt(gap.exponent.sub(unit), int(60))));
    };
    const mapped = step.map(full.parts[0]!, z.parts[0]!, derivatives.parts, { scale, nextFold });
    [mapped.offset, ...mapped.derivatives].forEach((part, index) => parts[index]!.assign(part()));
    power.assign(step.power);
    log2Power.assign(Math.log2(step.power));
  });
  return { parts, power, log2Power };
}

function applyPerturbedStep(context: IterationContext, rebased: RebasedState): Node<'float'> {
  const { variant, pixel, deltaC } = context;
  const { z, derivatives } = pixel;
  const { full } = rebased;
  const { parts: mappedParts, power, log2Power } = mapMantissas(context, rebased);

  // The map is homogeneous of degree `power`, so the exponents factor out.
  const exponentIncrease = full.exponent.mul(power.sub(1)).toVar();
  const computeNext = (parts: Complex[], previous: FloatExp, addend?: FloatExp): FloatExp => {
    const scaled = { parts, exponent: maxInt(previous.exponent.add(exponentIncrease), int(ZERO_EXPONENT)).toVar() };
    return addend ? addFloatExp(scaled, addend) : normaliseFloatExp(scaled);
  };
  const nextZ = computeNext(mappedParts.slice(0, 1), z, deltaC?.offset);
  const nextDerivatives = computeNext(mappedParts.slice(1), derivatives, deltaC?.derivatives);
  const log2StepDerivative = computeLog2Magnitude(full.parts[0]!)
    .mul(power.sub(1).toFloat())
    .add(exponentIncrease.toFloat())
    .add(log2Power)
    .toVar();
  assignFloatExp(z, nextZ);
  assignFloatExp(derivatives, nextDerivatives);
  pixel.referenceIndex.addAssign(variant.stride);
  pixel.count.addAssign(1);
  return log2StepDerivative;
}
