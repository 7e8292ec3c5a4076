// Mandelbulb3D's iteration loop, for every shape except a single Mandelbox.
import type { OrbitState, StepResources, StepResult } from '../formula.ts';
import type { BoundConstants, Operations, Real, Bool, Vector } from '../operations.ts';
import { rotateVector4 } from '../rotation.ts';
import { blendVectors } from './blend.ts';
import { createExtraState } from './extra-state.ts';
import type { LoopConstants, LoopStructure } from './loop-config.ts';
import { repeatSteps } from './repeat-steps.ts';
import { createStateVariable } from './state-variable.ts';

export interface Loop extends LoopStructure, StepResources {
  operations: Operations;
  constants: BoundConstants<LoopConstants>;
  /**
   * Whether a numeric estimate is also computed for solid points. Otherwise it is 0 there, at a quarter of the cost.
   */
  estimatesInterior: boolean;
}

export interface LoopResult {
  orbit: OrbitState;
  count: Real;
  trap2: Real;
  /** |v|² after the last iteration, and after the one before. */
  radius2: Real;
  radius2Before: Real;
  /** That of the last step, if the loop `tracksExcess`. */
  logExcess?: Real;
}

/** Runs the slots on `point` until it has had `limit` iterations, or |v|² passes `bailout2`. */
export function iterateLoop(loop: Loop, point: Vector, limit: Real, bailout2: Real): LoopResult {
  const { real, bool, select, materialise, variable, when, repeat, repeatUntil } = loop.operations;
  const orbit = createStateVariable(loop.operations, createInitialOrbit(loop, point));
  const count = variable(real(0));
  const trap2 = variable(real(1e30));
  const radius2Before = variable(real(0));
  const logExcess = loop.tracksExcess ? variable(real(0)) : undefined;

  const commitIteration = (before: OrbitState, change: StepResult): Real => {
    const { v, w } = { ...before, ...change };
    const radius2 = computeRadius2(loop, v, w).min(loop.constants.maxRadius2);
    radius2Before.set(before.radius2);
    logExcess?.set(change.logExcess ?? real(0));
    count.set(count.get().add(1));
    orbit.set({ ...change, radius2, n: before.n?.add(1) });
    trap2.set(trap2.get().min(radius2));
    return radius2;
  };

  /** `limit`, or 0 once the orbit has escaped. */
  const activeLimit = variable(limit);
  /** Iterates `step` until the count is `endCount`, or the orbit escapes. */
  function iterateTo(endCount: Real, step: (before: OrbitState) => StepResult): void {
    when(count.get().lessThan(endCount), () => {
      repeatUntil(() => {
        const before = orbit.get();
        return commitIteration(before, step(before)).greaterThan(bailout2).or(count.get().lessThan(endCount).not());
      });
      activeLimit.set(select(orbit.get().radius2.greaterThan(bailout2), real(0), limit));
    });
  }

  if (loop.interpolates || loop.formulas.length === 1) {
    // After the first step, the bailout limits the input.
    for (const index of loop.formulas.keys()) orbit.set({ v: limitInput(loop, index, orbit.get()).v });
    iterateTo(limit, (before) => (loop.interpolates ? interpolateSteps(loop, before) : applyStep(loop, 0, before)));
  } else {
    const isFirstCycle = variable(bool(true));
    const isActive = (): Bool => count.get().lessThan(activeLimit.get());
    // Each cycle of the slots has at least one iteration unless only transforms repeat. `limit` bounds that case.
    repeat(limit, () => {
      for (const [index, slot] of loop.constants.slots.entries()) {
        const stepCount = select(isFirstCycle.get(), slot.count, slot.repeats);
        if (loop.formulas[index]!.kind === 'transform') {
          const transform = (): void => orbit.set(applyStep(loop, index, orbit.get()));
          repeatSteps(loop.operations, select(isActive(), stepCount, real(0)), transform);
        } else {
          const endCount = materialise(count.get().add(stepCount).min(activeLimit.get()));
          iterateTo(endCount, (before) => applyLimitedStep(loop, index, before));
        }
      }
      isFirstCycle.set(bool(false));
      return isActive().not();
    });
  }
  const last = orbit.get();
  return {
    orbit: last,
    count: count.get(),
    trap2: trap2.get(),
    radius2: last.radius2,
    radius2Before: radius2Before.get(),
    logExcess: logExcess?.get(),
  };
}

function applyStep(loop: Loop, index: number, orbit: OrbitState): StepResult {
  const { slots, maxDerivative } = loop.constants;
  const change = loop.formulas[index]!.step(orbit, slots[index]!.constants, loop.operations, loop);
  const key = loop.is4d ? 'derivative' : 'w';
  if (!loop.isAnalytic || !change[key]) return change;
  return { ...change, [key]: change[key].clamp(maxDerivative.negate(), maxDerivative) };
}

/** Shortens a v whose power would overflow. Such a v is beyond the bailout, so the orbit escapes either way. */
function limitInput(loop: Loop, index: number, orbit: OrbitState): OrbitState {
  if (!loop.formulas[index]!.degree) return orbit;
  const { maxInputLength } = loop.constants.slots[index]!;
  return { ...orbit, v: orbit.v.mul(maxInputLength.div(orbit.v.length().max(1)).min(1)) };
}

function applyLimitedStep(loop: Loop, index: number, orbit: OrbitState): StepResult {
  const change = applyStep(loop, index, limitInput(loop, index, orbit));
  if (!loop.tracksExcess || !loop.formulas[index]!.degree) return change;
  const { degree, maxInputLength } = loop.constants.slots[index]!;
  return { ...change, logExcess: orbit.v.length().div(maxInputLength).max(1).log().mul(degree) };
}

/** Applies both formulas to the same v and w, and mixes the results. */
function interpolateSteps(loop: Loop, before: OrbitState): Partial<OrbitState> {
  const { weight } = loop.constants;
  const first = { ...before, ...applyStep(loop, 0, before) };
  const intermediate = { ...first, v: before.v, w: before.w, derivative: before.derivative };
  const second = { ...intermediate, ...applyStep(loop, 1, intermediate) };
  const lerp = (a: Real, b: Real): Real => b.sub(a).mul(weight).add(a);
  return {
    ...second,
    v: blendVectors(first.v, second.v, weight),
    w: loop.isAnalytic && !loop.is4d ? lerp(first.w.abs(), second.w.abs()) : lerp(first.w, second.w),
    derivative: lerp(first.derivative.abs(), second.derivative.abs()),
  };
}

const computeRadius2 = ({ is4d }: Loop, v: Vector, w: Real): Real => (is4d ? v.dot(v).add(w.mul(w)) : v.dot(v));

function createInitialOrbit(loop: Loop, point: Vector): OrbitState {
  const { real, select } = loop.operations;
  const { rotation, isJulia, julia, juliaW, varyingScale, iterations } = loop.constants;
  const { v, w } = loop.is4d ? rotateVector4(rotation, point, real(0)) : { v: point, w: real(loop.isAnalytic ? 1 : 0) };
  return {
    v,
    w,
    c: select(isJulia, julia, v),
    cw: loop.is4d ? select(isJulia, juliaW, w) : juliaW,
    derivative: real(1),
    varyingScale,
    radius2: computeRadius2(loop, v, w),
    point,
    ...createExtraState(loop.operations, loop.formulas, { point, isJulia, julia, iterations }),
  };
}
