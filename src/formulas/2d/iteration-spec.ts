import { isEqual, sumBy } from 'es-toolkit';
import { ParameterError } from '../../parameters/parameter-error.ts';
import { createCustomMap, type CustomStep } from './custom-step.ts';
import type { BoundMap } from './formula.ts';
import { formulas2D, type Formula2DId } from './index.ts';
import { analyseMap, type MapTraits } from './traits.ts';

/** Each phase of a hybrid has a reference orbit of its own. */
export const MAX_PHASES = 64;

/** |z| in the iteration after the last one inside the escape circle must fit f32 and the exact engines' integer part. */
const MAX_ESCAPED_MAGNITUDE = 1e32;

export interface BuiltInStep {
  id: Formula2DId;
  power: number;
}

export type StepDefinition = BuiltInStep | ({ id: 'custom' } & CustomStep);
export type HybridStep = StepDefinition & { count: number };

/** The keys of a preset that select the iterated maps. `hybrid` takes the place of `formula`. */
export interface FormulaSelection {
  formula: BuiltInStep;
  hybrid?: HybridStep[];
}

export interface IterationStep extends MapTraits {
  definition: StepDefinition;
  map: BoundMap;
  power: number;
}

/** The maps that a preset iterates. The step from zₙ is `steps[n mod steps.length]`, and that index is its phase. */
export interface IterationSpec {
  /** The shortest cycle, with counts expanded. The repetitions of a hybrid's step are the same object. */
  steps: IterationStep[];
  /** Equal for two specs whose maps differ at most in their rotation angles, which shaders read from memory. */
  shaderKey: string;
  /** The maximum over the steps. */
  foldCount: number;
  maxPower: number;
  isHolomorphic: boolean;
}

export function createIterationStep(definition: StepDefinition): IterationStep {
  const { power } = definition;
  const map: BoundMap =
    definition.id === 'custom'
      ? createCustomMap(definition)
      : (operations, z) => formulas2D[definition.id].map(operations, z, power);
  return { ...analyseMap(map), definition, map, power };
}

export function assertPhaseCount(hybrid: Pick<HybridStep, 'count'>[]): void {
  const phaseCount = sumBy(hybrid, ({ count }) => count);
  if (phaseCount > MAX_PHASES)
    throw new ParameterError(['hybrid'], `the counts add up to ${phaseCount}; the limit is ${MAX_PHASES}`);
}

/** Throws a `ParameterError` if the hybrid has more than `MAX_PHASES` phases. */
export function resolveIteration({ formula, hybrid = [{ ...formula, count: 1 }] }: FormulaSelection): IterationSpec {
  assertPhaseCount(hybrid);
  const steps = getShortestCycle(
    hybrid.flatMap(({ count, ...definition }) => Array<IterationStep>(count).fill(createIterationStep(definition))),
    (a, b) => isEqual(a.definition, b.definition),
  );
  return {
    steps,
    shaderKey: JSON.stringify(
      groupSteps(steps).map(({ step, endPhase }) => [
        { ...step.definition, rotation: Boolean(step.rotation) },
        endPhase,
      ]),
    ),
    foldCount: Math.max(...steps.map(({ foldCount }) => foldCount)),
    maxPower: Math.max(...steps.map(({ power }) => power)),
    isHolomorphic: steps.every(({ isHolomorphic }) => isHolomorphic),
  };
}

/** Returns the shortest prefix of `steps` whose repetition gives the same sequence as the repetition of `steps`. */
export function getShortestCycle<Step>(steps: Step[], isSame: (a: Step, b: Step) => boolean): Step[] {
  const hasPeriod = (period: number): boolean =>
    steps.length % period === 0 && steps.every((step, phase) => isSame(step, steps[phase % period]!));
  return steps.slice(0, steps.findIndex((_, phase) => hasPeriod(phase + 1)) + 1);
}

/** The consecutive phases from `startPhase` to below `endPhase` that repeat one step. */
export interface StepGroup<Step = IterationStep> {
  step: Step;
  startPhase: number;
  endPhase: number;
}

export const groupSteps = (steps: IterationStep[]): StepGroup[] =>
  [...new Set(steps)].map((step) => ({ step, startPhase: steps.indexOf(step), endPhase: steps.lastIndexOf(step) + 1 }));

/** The escape radius in use: above power 8, the highest power limits it. */
export function getEscapeRadius(preset: FormulaSelection & { escapeRadius: number }): number {
  const maxPower = Math.max(...(preset.hybrid ?? [preset.formula]).map(({ power }) => power));
  return Math.min(preset.escapeRadius, Math.round(MAX_ESCAPED_MAGNITUDE ** (1 / maxPower)));
}
