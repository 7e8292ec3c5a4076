// The lookup and the evaluation of a BLA step, in the layout of `reference-layout.ts`.
import { Break, If, log2, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { BLA_STEP_ROWS, NO_BLA_STEP, ORBIT_END } from '../../../perturbation/reference-layout.ts';
import { repeatWhile } from '../../tsl/loops.ts';
import {
  addFloatExp,
  assignFloatExp,
  multiplyAddComplex,
  multiplyComplex,
  normaliseFloatExp,
  rescaleToExponent,
  type Complex,
  type FloatExp,
} from '../floatexp.ts';
import type { IterationContext } from './context.ts';

/**
 * Advances `blaIndex` along the chain of shorter steps to the first that is valid for this pixel, or to `NO_BLA_STEP`.
 */
export function findBlaStep(
  { reference, pixel, deltaC, acceptsBlaStep }: IterationContext,
  blaIndex: Node<'uint'>,
): void {
  const computeLog2 = ({ parts, exponent }: FloatExp): Node<'float'> =>
    computeLog2Magnitude(parts[0]!).add(exponent.toFloat()).toVar();
  const [log2Offset, log2DeltaC] = [computeLog2(pixel.z), deltaC && computeLog2(deltaC.offset)];
  If(blaIndex.equal(ORBIT_END), () => void blaIndex.assign(NO_BLA_STEP));
  repeatWhile(blaIndex.notEqual(NO_BLA_STEP), () => {
    const header = reference.blaSteps.readOnly.element(blaIndex.mul(BLA_STEP_ROWS)).toVar();
    const isWithinRadius = log2Offset.lessThan(header.x);
    const isValid = log2DeltaC ? isWithinRadius.and(log2DeltaC.lessThan(header.y)) : isWithinRadius;
    const isAccepted = acceptsBlaStep?.({
      stepCount: header.w.abs().toUint(),
      log2Margin: header.x.sub(log2Offset),
      log2Factor: reference.blaSteps.readOnly.element(blaIndex.mul(BLA_STEP_ROWS).add(1)).z,
    });
    If(isAccepted ? isValid.and(isAccepted) : isValid, () => void Break());
    blaIndex.assign(header.z.toUint());
  });
}

export function applyBlaStep(
  { variant, reference, pixel, deltaC, observer }: IterationContext,
  blaIndex: Node<'uint'>,
): Node<'float'> {
  const { z, derivatives } = pixel;
  const loadRow = (index: number): Node<'vec4'> =>
    reference.blaSteps.readOnly.element(blaIndex.mul(BLA_STEP_ROWS).add(index)).toVar();
  const [header, linear, b, low, high] = [loadRow(0), loadRow(1), loadRow(2), loadRow(3), loadRow(4)];
  const conjugateIfNeeded = (value: Complex): Complex =>
    variant.isHolomorphic ? value : value.mul(vec2(1, header.w.sign())).toVar();

  const u = conjugateIfNeeded(rescaleToExponent(z, header.x.floor().toInt())[0]!);
  const series = [vec2(1, 0), low.xy, low.zw, high.xy, high.zw];
  const evaluateSeries = (terms: Complex[]): Complex =>
    multiplyComplex(
      linear.xy,
      terms.reduceRight((sum, term) => multiplyAddComplex(sum, u, term)),
    );
  const factor = evaluateSeries(series);
  const derivative = evaluateSeries(series.map((term, k) => term.mul(k + 1).toVar()));

  const computeNext = (previous: FloatExp, multiplier: Complex, addend?: FloatExp): FloatExp => {
    const scaled = {
      parts: previous.parts.map((part) => multiplyComplex(multiplier, conjugateIfNeeded(part))),
      exponent: previous.exponent.add(linear.z.toInt()).toVar(),
    };
    if (!addend) return normaliseFloatExp(scaled);
    const parts = addend.parts.map((part) => b.xy.mul(part.x).add(b.zw.mul(part.y)).toVar());
    return addFloatExp(scaled, { parts, exponent: addend.exponent.add(linear.w.toInt()).toVar() });
  };
  assignFloatExp(z, computeNext(z, factor, deltaC?.offset));
  assignFloatExp(derivatives, computeNext(derivatives, derivative, deltaC?.derivatives));
  const stepCount = header.w.abs().toUint().toVar();
  observer?.visitBlaStep(stepCount);
  pixel.referenceIndex.addAssign(stepCount.mul(variant.stride));
  pixel.count.addAssign(stepCount);
  return computeLog2Magnitude(derivative).add(linear.z).toVar();
}

export const computeLog2Magnitude = (z: Complex): Node<'float'> => log2(z.dot(z).max(2 ** -126)).mul(0.5);
