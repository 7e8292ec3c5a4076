import { If, log2, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import {
  INTERIOR_BITS,
  MAX_LOG2_DECREASE,
  MAX_LOG2_SUSTAINED_DERIVATIVE,
} from '../../../perturbation/iteration-limit.ts';
import { bitsToFloat } from '../../tsl/bits.ts';
import { PixelStatus } from '../result.ts';
import type { Complex } from '../floatexp.ts';
import type { PixelState, DeltaC } from './pixel-state.ts';
import type { ReferenceBuffers } from './reference-buffers.ts';
import type { KernelVariant } from './variant.ts';

/** The state shared by the step functions, each of which emits statements into the iterate kernel. */
export interface IterationContext {
  variant: KernelVariant;
  reference: ReferenceBuffers;
  pixel: PixelState;
  /** Undefined for a Julia set. */
  deltaC?: DeltaC;
  /** A variable that holds a `PixelStatus`. On escape, `pixel.z` holds the full value Z + z. */
  status: Node<'uint'>;
  /** Restricts the BLA steps that a pixel takes. By default it takes the longest valid one. */
  acceptsBlaStep?: (candidate: BlaCandidate) => Node<'bool'>;
  /** Present while an escaped pixel is replayed, which needs no interior test. */
  observer?: OrbitObserver;
}

/** Its methods are called before the pixel advances. */
interface OrbitObserver {
  /** `z` is Z + z. A tiny value may be scaled up, to at most 2⁻⁴⁰. */
  visitPoint(z: Complex): void;
  /** A BLA step is about to skip `stepCount` points, from the pixel's current one. */
  visitBlaStep(stepCount: Node<'uint'>): void;
}

interface BlaCandidate {
  stepCount: Node<'uint'>;
  /** log₂ of the step's validity radius over the pixel's offset. */
  log2Margin: Node<'float'>;
  /** log₂ of the step's linear coefficient, rounded down. */
  log2Factor: Node<'float'>;
}

export const unpackReferencePoint = (point: Node<'uvec4'>): Complex => vec2(bitsToFloat(point.x), bitsToFloat(point.y));

export function updateInteriorTest(
  { variant, pixel, status, observer }: IterationContext,
  log2StepDerivative: Node<'float'>,
): void {
  if (observer) return;
  if (variant.isJulia)
    pixel.log2Derivative.assign(
      pixel.log2Derivative.add(log2StepDerivative.max(-MAX_LOG2_DECREASE)).min(MAX_LOG2_SUSTAINED_DERIVATIVE),
    );
  else pixel.log2Derivative.addAssign(log2StepDerivative);
  const isContracted = pixel.log2Derivative.add(log2(pixel.count.toFloat().add(1)).mul(2)).lessThan(-INTERIOR_BITS);
  If(isContracted.and(status.equal(PixelStatus.pending)), () => void status.assign(PixelStatus.interior));
}
