// Shader code that depends on a hybrid's phase. For a single formula it emits no test.
import { float, If, uint, uniform } from 'three/tsl';
import { Vector2, type Node, type UniformNode } from 'three/webgpu';
import { groupSteps, type IterationSpec, type StepGroup } from '../../formulas/2d/iteration-spec.ts';
import { MAX_HYBRID_STEPS } from '../../presets/mandelbrot/hybrid.ts';

/** The rotation of each `StepGroup`, so that a new angle needs no new shader. */
export type RotationUniforms = UniformNode<'vec2', Vector2>[];

export const createRotationUniforms = (): RotationUniforms =>
  Array.from({ length: MAX_HYBRID_STEPS }, () => uniform(new Vector2()));

export function setRotations(uniforms: RotationUniforms, { steps }: IterationSpec): void {
  for (const [index, { step }] of groupSteps(steps).entries())
    if (step.rotation) uniforms[index]!.value.fromArray(step.rotation);
}

/** The phase of the step that follows `count` iterations. */
export function getPhase(groups: StepGroup<unknown>[], count: Node<'uint'>): Node<'uint'> {
  const phaseCount = groups.at(-1)!.endPhase;
  return phaseCount === 1 ? uint(0) : count.mod(phaseCount).toVar();
}

/** Emits `body` for each group, on the condition that `phase` is in that group. */
export function branchOnPhase<Step>(
  groups: StepGroup<Step>[],
  phase: Node<'uint'>,
  body: (step: Step, groupIndex: number) => void,
): void {
  const emitFrom = (index: number): void => {
    const { step, endPhase } = groups[index]!;
    if (index === groups.length - 1) body(step, index);
    else If(phase.lessThan(endPhase), () => body(step, index)).Else(() => emitFrom(index + 1));
  };
  emitFrom(0);
}

/** log₂ of the power of iteration number `count`, counted from 1. */
export function getLastLog2Power(groups: StepGroup<{ power: number }>[], count: Node<'uint'>): Node<'float'> {
  const log2Power = float(0).toVar();
  branchOnPhase(groups, getPhase(groups, count.sub(1)), ({ power }) => void log2Power.assign(Math.log2(power)));
  return log2Power;
}
