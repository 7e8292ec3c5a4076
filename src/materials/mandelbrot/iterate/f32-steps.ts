// Runs of iterations in f32, which account for nearly all of the render time.
import { Break, exp2, If, int, uint } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { bitsToFloat } from '../../tsl/bits.ts';
import { PixelStatus } from '../result.ts';
import { computeCappedNorm, rescaleToExponent, type Complex } from '../floatexp.ts';
import { unpackReferencePoint, type IterationContext } from './context.ts';
import { ORBIT_END, MIN_F32_EXPONENT } from '../../../perturbation/reference-layout.ts';
import { getPhase } from '../phases.ts';
import { emitRun } from './run.ts';
import { computeLog2MinDerivative } from './pixel-state.ts';

/** Hysteresis, so that a pixel does not alternate between direct and perturbed iteration. */
const DIRECT_MARGIN_BITS = 2;

/**
 * Near zero, z^p + c rounds to c, whose f32 orbit can be an exact repelling cycle that never escapes. Scaling z by this
 * factor before each run leaves such a cycle. It applies where the derivatives exceed 1, so it moves a sample by about
 * 2⁻²⁰ pixels.
 */
const DITHER_FACTOR = 1 - 2 ** -20;

/** Up to this power, |z|² stays finite one step beyond the largest escape radius. */
const MAX_UNCAPPED_POWER = 4;

const computeNorm = (z: Complex, power: number): Node<'float'> =>
  power > MAX_UNCAPPED_POWER ? computeCappedNorm(z) : z.dot(z);

/** Whether the orbits of adjacent pixels differ enough for f32 to resolve them without the reference orbit. */
export const canIterateDirect = ({ pixel, reference }: IterationContext): Node<'bool'> =>
  computeLog2MinDerivative(pixel.derivatives)
    .greaterThan(reference.log2DirectDerivative.add(DIRECT_MARGIN_BITS))
    .and(pixel.count.greaterThan(0));

/**
 * Iterates z ← map(z) + c without the reference, at half the cost. Stops before a step that would reduce the derivative
 * below `log2DirectDerivative`.
 */
export function iterateDirect(context: IterationContext): void {
  const { variant, reference, pixel, deltaC } = context;
  const z = pixel.z.parts[0]!;
  z.assign(
    unpackReferencePoint(reference.getPoint(pixel.referenceIndex).toVar()).add(rescaleToExponent(pixel.z, int(0))[0]!),
  );
  pixel.z.exponent.assign(0);
  If(computeLog2MinDerivative(pixel.derivatives).greaterThan(0), () => void z.mulAssign(DITHER_FACTOR));

  const c = deltaC ? reference.constant.add(rescaleToExponent(deltaC.offset, int(0))[0]!).toVar() : reference.constant;
  const minDerivative2 = exp2(
    reference.log2DirectDerivative.sub(computeLog2MinDerivative(pixel.derivatives)).mul(2).max(-126),
  ).toVar();
  // In a shallow view, the derivative of c that each step adds is enough to separate adjacent pixels.
  if (deltaC)
    If(
      computeLog2MinDerivative(deltaC.derivatives).greaterThan(reference.log2DirectDerivative),
      () => void minDerivative2.assign(0),
    );
  // |derivativeScale·z|^(p − 1) equals the magnitude of the step's derivative, p·|z|^(p − 1).
  const getDerivativeScale = (power: number): number => power ** (1 / (power - 1));
  const escapeNorms = new Map(
    variant.groups.map(({ step: { power } }) => [
      power,
      reference.escapeRadius.mul(getDerivativeScale(power)).pow2().toVar(),
    ]),
  );

  emitRun(context, ({ power, derivative2, advance }) => {
    const scaledZ = z.mul(getDerivativeScale(power)).toVar();
    const norm = computeNorm(scaledZ, variant.maxPower).toVar();
    const stepDerivative2 = raiseNorm(norm, power - 1).toVar();
    const isUnresolved = derivative2.mul(stepDerivative2).lessThan(minDerivative2);
    If(norm.greaterThan(escapeNorms.get(power)!).or(isUnresolved), () => void Break());
    z.assign(advance(z, stepDerivative2, {}).full(c));
  });
  pixel.referenceIndex.assign(getPhase(variant.groups, pixel.count));
  If(
    computeNorm(z, variant.maxPower).greaterThan(reference.escapeRadius.pow2()),
    () => void context.status.assign(PixelStatus.escaped),
  );
}

/** Iterates by perturbation, with rebasing. Stops where the offset is below the reference's BLA lookup threshold. */
export function iteratePerturbed(context: IterationContext): void {
  const { variant, reference, pixel, deltaC } = context;
  const { maxPower, foldCount, stride } = variant;
  const z = pixel.z.parts[0]!;
  const c = deltaC && rescaleToExponent(deltaC.offset, int(0))[0]!;
  const escapeNorm = reference.escapeRadius.pow2().toVar();
  const loadInitialThreshold = (phase: Node<'uint'>): Node<'float'> => bitsToFloat(reference.getPoint(phase).z);
  const onlyInitialThreshold = variant.phaseCount === 1 ? loadInitialThreshold(uint(0)).toVar() : undefined;

  emitRun(context, ({ power, phase, advance }) => {
    if (reference.isPaged) If(reference.isWaiting(pixel.referenceIndex), () => void Break());
    const point = reference.getPoint(pixel.referenceIndex).toVar();
    const full = unpackReferencePoint(point).add(z).toVar();
    const norm = computeNorm(full, maxPower).toVar();
    const offsetNorm = computeNorm(z, maxPower).toVar();
    const blaThreshold = bitsToFloat(point.z).toVar();
    If(norm.lessThan(offsetNorm).or(point.w.equal(ORBIT_END)), () => {
      z.assign(full);
      pixel.referenceIndex.assign(phase);
      blaThreshold.assign(onlyInitialThreshold ?? loadInitialThreshold(phase));
    });
    const raisedNorm = raiseNorm(norm, power - 1).toVar();
    const isBelowBlaThreshold = offsetNorm.min(norm).lessThan(blaThreshold);
    const needsFloatExp =
      power > 2 ? isBelowBlaThreshold.or(raisedNorm.lessThan(4 ** MIN_F32_EXPONENT)) : isBelowBlaThreshold;
    If(norm.greaterThan(escapeNorm).or(needsFloatExp), () => void Break());

    context.observer?.visitPoint(full);
    let foldIndex = 0;
    const nextFold = (): Node<'float'> => reference.getFold(pixel.referenceIndex, foldCount, foldIndex++).x;
    z.assign(advance(full, raisedNorm.mul(power ** 2), { nextFold }).offset(c));
    pixel.referenceIndex.addAssign(stride);
  });
}

const raiseNorm = (base: Node<'float'>, power: number): Node<'float'> =>
  Array<Node<'float'>>(power)
    .fill(base)
    .reduce((product, factor) => product.mul(factor));
