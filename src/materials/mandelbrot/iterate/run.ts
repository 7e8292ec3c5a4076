// The loop around a run of f32 steps.
import { Break, float, If, log2, uint } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { MAX_LOG2_DECREASE } from '../../../perturbation/iteration-limit.ts';
import { repeatNamed } from '../../tsl/loops.ts';
import { assignFloatExp, normaliseFloatExp, rescaleToExponent, type Complex } from '../floatexp.ts';
import { getPhase } from '../phases.ts';
import { updateInteriorTest, type IterationContext } from './context.ts';
import type { Perturbation, Perturbed } from './operations.ts';
import type { KernelStep, KernelVariant } from './variant.ts';

const UNROLLED_STEPS = 4;

export interface RunStep {
  power: number;
  phase: Node<'uint'>;
  /** The squared magnitude of the derivative of the run's steps so far. */
  derivative2: Node<'float'>;
  /** Maps `full`, which is Z + z, and updates `derivative2` and the pixel's derivatives and count. */
  advance(full: Complex, stepDerivative2: Node<'float'>, perturbation: Perturbation): Perturbed;
}

/** Emits up to `runSteps` iterations of `emitStep`, which either calls `advance` or ends the run with `Break`. */
export function emitRun(context: IterationContext, emitStep: (step: RunStep) => void): void {
  const { variant, pixel, deltaC } = context;
  const { derivatives } = pixel;
  const deltaCDerivatives = deltaC ? rescaleToExponent(deltaC.derivatives, derivatives.exponent) : [];
  const derivative2 = float(1).toVar();
  const isHybrid = variant.phaseCount > 1;
  const interiorDerivative2 = isHybrid ? float(1).toVar() : derivative2;

  const emitPhase = ({ power, map }: KernelStep, phase: Node<'uint'>): void =>
    emitStep({
      power,
      phase,
      derivative2,
      advance(full, stepDerivative2, perturbation) {
        derivative2.mulAssign(stepDerivative2);
        if (isHybrid) interiorDerivative2.mulAssign(stepDerivative2.max(phase.toFloat().min(4 ** -MAX_LOG2_DECREASE)));
        const mapped = map(full, pixel.z.parts[0]!, derivatives.parts, perturbation);
        const next = mapped.derivatives.map((derivative, axis) => derivative(deltaCDerivatives[axis]).toVar());
        derivatives.parts.forEach((derivative, axis) => derivative.assign(next[axis]!));
        pixel.count.addAssign(1);
        return mapped;
      },
    });
  repeatPhases(variant, pixel.count, emitPhase);
  assignFloatExp(derivatives, normaliseFloatExp(derivatives));
  updateInteriorTest(context, log2(interiorDerivative2.clamp(2 ** -126, 2 ** 126)).mul(0.5));
}

/**
 * Emits the loop of a run. A hybrid's loop passes through its steps in order, and a thread skips those before its own
 * phase. The threads of a warp are then in phase, so each step costs what it does alone.
 */
function repeatPhases(
  { groups, phaseCount, runSteps }: KernelVariant,
  count: Node<'uint'>,
  emitPhase: (step: KernelStep, phase: Node<'uint'>) => void,
): void {
  if (phaseCount === 1) {
    return repeatNamed('runIndex', runSteps / UNROLLED_STEPS, () => {
      for (let unrollIndex = 0; unrollIndex < UNROLLED_STEPS; unrollIndex++) emitPhase(groups[0]!.step, uint(0));
    });
  }
  const phase = getPhase(groups, count);
  const endCount = count.add(runSteps).toVar();
  const emitCheckedPhase = (step: KernelStep, currentPhase: Node<'uint'>): void => {
    If(count.equal(endCount), () => void Break());
    emitPhase(step, currentPhase);
    phase.addAssign(1);
  };
  repeatNamed('cycleIndex', Math.ceil(runSteps / phaseCount) + 1, () => {
    for (const { step, startPhase, endPhase } of groups) {
      if (endPhase - startPhase <= UNROLLED_STEPS) {
        for (let index = startPhase; index < endPhase; index++)
          If(phase.equal(index), () => emitCheckedPhase(step, uint(index)));
        continue;
      }
      repeatNamed('repeatIndex', endPhase - startPhase, () => {
        If(phase.greaterThanEqual(endPhase), () => void Break());
        emitCheckedPhase(step, phase);
      });
      If(phase.lessThan(endPhase), () => void Break());
    }
    phase.assign(0);
  });
}
