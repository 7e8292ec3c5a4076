// Mandelbulb3D's dIFS loop. Each shape returns a signed distance, and the estimate is the least of them in world units.
import { limitDivisor } from '../divisor.ts';
import type { DifsFormula, DifsState, MapSampler } from '../formula.ts';
import { isDifsSlot } from '../hybrid-rules.ts';
import type { BoundConstants, Constants, Operations, Real, Vec3Tuple, Vector } from '../operations.ts';
import type { HybridPart, Shape } from '../shape.ts';
import type { Estimate } from './estimate.ts';
import { createExtraState } from './extra-state.ts';
import { getEstimatorTraits } from './kinds.ts';
import { computeSlotConstants, computeSlotCounts, countsAsIteration, getLoopFormulas } from './loop-config.ts';
import { repeatSteps } from './repeat-steps.ts';
import { countToColourIndex, type ColourIndexConstants } from './smooth-iteration.ts';
import { createStateVariable } from './state-variable.ts';

export type DifsConstants = {
  /** `repeats` is the slot's count in every cycle after the first. */
  slots: { count: number; repeats: number; constants: Constants }[];
  iterations: number;
  /** The loop ends when a coordinate or the accumulated scale exceeds this, before the next step can overflow. */
  maxMagnitude: number;
  /** Whether the loop ends at the first shape that is hit. From inside, the least distance of all shapes is needed. */
  endsAtHit: boolean;
  /** Only formula files read these. */
  isJulia: boolean;
  julia: Vec3Tuple;
  colourIndex: ColourIndexConstants;
};

export interface DifsLoop {
  operations: Operations;
  formulas: DifsFormula[];
  constants: BoundConstants<DifsConstants>;
  maps: MapSampler;
}

export interface DifsResult {
  /** The last value of v. */
  v: Vector;
  count: Real;
  /** The least distance, and the count and the colour value of the shape that gave it. */
  nearest: { distance: Real; count: Real; trap: Real };
}

const INITIAL_DISTANCE = 65_535;
const STOP_DISTANCE_PER_EPSILON = 1.03;
/** In f32 this makes `maxMagnitude` 1e9, whose product with any `scale` parameter can be squared. */
const MAX_MAGNITUDE_EXPONENT = 0.6;
/** A distance of this size can be divided by `MIN_DIVISOR` in f32. */
const MAX_DISTANCE = 1e24;

/** Omits escape-time slots, so that a hybrid that `getHybridError` rejects can still be evaluated for the panel. */
export const getDifsFormulas = (shape: Shape, { slots }: HybridPart): DifsFormula[] =>
  getLoopFormulas(shape, slots.filter(isDifsSlot), 'difs') as unknown as DifsFormula[];

export function computeDifsConstants(
  shape: Shape,
  part: HybridPart,
  iterations: number,
  maxLength: number,
): Omit<DifsConstants, 'colourIndex'> {
  const slots = part.slots.filter(isDifsSlot);
  const repeatFrom = Math.min(part.repeatFrom, slots.findLastIndex(countsAsIteration));
  return {
    slots: slots.map((slot, index) => ({
      ...computeSlotCounts(slots, index, repeatFrom, iterations),
      constants: computeSlotConstants(slot),
    })),
    iterations,
    maxMagnitude: maxLength ** MAX_MAGNITUDE_EXPONENT,
    endsAtHit: (shape.marching?.side ?? 'outside') === 'outside',
    isJulia: shape.julia !== undefined,
    julia: shape.julia ?? [0, 0, 0],
  };
}

export function iterateDifs(
  { operations, formulas, constants, maps }: DifsLoop,
  point: Vector,
  epsilon: Real,
): DifsResult {
  const { real, bool, select, variable, repeat } = operations;
  const { iterations, maxMagnitude, endsAtHit, isJulia, julia } = constants;
  const stopDistance = epsilon.mul(STOP_DISTANCE_PER_EPSILON);
  const state = createStateVariable<DifsState>(operations, {
    v: point.clamp(maxMagnitude.negate(), maxMagnitude),
    scale: real(1),
    distance: real(INITIAL_DISTANCE),
    trap: real(0),
    count: real(0),
    maxCount: iterations,
    stopDistance,
    ...createExtraState(operations, formulas, { point, isJulia, julia, iterations }),
  });
  const nearest = createStateVariable(operations, { distance: real(INITIAL_DISTANCE), count: real(0), trap: real(0) });
  const isFirstCycle = variable(bool(true));
  const hasEnded = variable(bool(false));

  function commitShape(): void {
    const { distance, scale, trap, count } = state.get();
    const previous = nearest.get();
    const worldDistance = distance.clamp(-MAX_DISTANCE, MAX_DISTANCE).div(limitDivisor(operations, scale));
    const isNearer = worldDistance.lessThan(previous.distance);
    const nextCount = count.add(1);
    state.set({ count: nextCount });
    nearest.set({
      distance: worldDistance.min(previous.distance),
      count: select(isNearer, nextCount, previous.count),
      trap: select(isNearer, trap, previous.trap),
    });
  }

  repeat(iterations, () => {
    for (const [index, slot] of constants.slots.entries()) {
      const formula = formulas[index]!;
      const stepCount = select(hasEnded.get(), real(0), select(isFirstCycle.get(), slot.count, slot.repeats));
      repeatSteps(operations, stepCount, () => {
        state.set(formula.step(state.get(), slot.constants, operations, { isAnalytic: true, maps }));
        if (!getEstimatorTraits(formula).isTransform) commitShape();
        const { v, scale, count } = state.get();
        const { x, y, z } = v.abs();
        const exceedsRange = x.max(y).max(z).max(scale.abs()).greaterThan(maxMagnitude);
        const isHit = endsAtHit.and(nearest.get().distance.lessThan(stopDistance));
        hasEnded.set(isHit.or(exceedsRange).or(count.lessThan(iterations).not()));
        return hasEnded.get();
      });
    }
    isFirstCycle.set(bool(false));
    return hasEnded.get();
  });
  const { v, count } = state.get();
  return { v, count, nearest: nearest.get() };
}

/** The iteration limit makes no point solid. `trap` is a square root, as it is for an escape-time loop. */
export const toDifsEstimate = (loop: DifsLoop, { count, nearest }: DifsResult, epsilon: Real): Estimate => ({
  distance: nearest.distance,
  count,
  isSolid: loop.operations.bool(false),
  trap: nearest.trap.max(0).sqrt(),
  colourIndex: countToColourIndex(loop.constants.colourIndex, nearest.count, epsilon),
});
