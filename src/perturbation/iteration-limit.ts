// The criterion for the automatic iteration limit. The GPU probe and the CPU probe both apply it.
import { PROBE_COUNT } from './probe.ts';
import { MAX_ITERATIONS } from '../presets/mandelbrot/fields.ts';

export const MIN_AUTOMATIC_LIMIT = 2 ** 12;

/** A point is interior once |dz/dz₁| < 2^−this/n². Outside the set it falls no faster than 1/n², in a parabolic gate. */
export const INTERIOR_BITS = 12;

/**
 * An orbit that escapes can still pass arbitrarily close to 0: in a Julia set, and at a hybrid's later phases. Only a
 * sustained decrease of its derivative counts, so one step lowers it by at most this many bits.
 */
export const MAX_LOG2_DECREASE = 6;
export const MAX_LOG2_SUSTAINED_DERIVATIVE = 16;

/** This many probe points are 0.25% of the frame. */
const NEGLIGIBLE_POINT_COUNT = PROBE_COUNT / 400;

/** Each attempt restarts the undecided points, so the limit grows by a large factor. */
const LIMIT_GROWTH_FACTOR = 8;

/** Escapes have ceased if there was none while the iteration count grew by this factor. */
const ESCAPE_FREE_FACTOR = 32;

/**
 * A complete reference orbit is as long as the view takes to expand over the set. Nearly all points that escape do so
 * within this multiple of its length; chaotic orbits of the abs formulas, and points near a boundary, stay undecided.
 */
const SOFT_CAP_FACTOR = 2 ** 10;
const MIN_SOFT_CAP = 2 ** 14;

/** While points still escape, the limit may exceed the soft cap by this factor. */
const HARD_CAP_FACTOR = 64;

/** The critical orbit of a Julia set is searched for an escape up to this multiple of the limit. */
const CRITICAL_ORBIT_FACTOR = 2 ** 8;

/** The iteration counts at which probe points were classified. The other points are undecided. */
export interface ProbeCounts {
  escapeCounts: number[];
  interiorCounts: number[];
}

export interface ReferenceExtent {
  steps: number;
  isComplete: boolean;
  isJulia: boolean;
  /** The highest limit that a reference orbit supports if it never completes. */
  maxLimit: number;
}

export interface LimitDecision {
  limit: number;
  /** Otherwise `limit` is the next one to try. */
  isConverged: boolean;
  /** An incomplete reference orbit must have this many steps, or the decision is provisional. */
  requiredOrbitSteps: number;
}

const countInRange = (counts: number[], low: number, high: number): number =>
  counts.filter((count) => count > low && count <= high).length;

/**
 * Selects the lowest power of two beyond which a negligible part of the view escapes. The probe was iterated up to
 * `probeLimit`, which does not affect the converged limit.
 */
export function selectIterationLimit(
  probe: ProbeCounts,
  probeLimit: number,
  reference: ReferenceExtent,
): LimitDecision {
  const { escapeCounts, interiorCounts } = probe;
  const softCap = reference.isComplete
    ? Math.max(MIN_SOFT_CAP, 2 ** Math.ceil(Math.log2(SOFT_CAP_FACTOR * reference.steps)))
    : Infinity;
  const hardCap = reference.isComplete ? Math.min(HARD_CAP_FACTOR * softCap, MAX_ITERATIONS) : reference.maxLimit;

  for (let limit = MIN_AUTOMATIC_LIMIT; limit <= probeLimit; limit = Math.min(2 * limit, hardCap)) {
    const acceptLimit = (requiredOrbitSteps = 0): LimitDecision => ({ limit, isConverged: true, requiredOrbitSteps });
    const escapedCount = countInRange(escapeCounts, -1, limit);
    const recentEscapeCount = countInRange(escapeCounts, limit / 4, limit);
    const undecidedCount = PROBE_COUNT - escapedCount - countInRange(interiorCounts, -1, limit);
    if (undecidedCount <= NEGLIGIBLE_POINT_COUNT && recentEscapeCount <= 1) return acceptLimit();
    if (limit >= softCap && recentEscapeCount <= NEGLIGIBLE_POINT_COUNT) return acceptLimit();
    if (limit >= hardCap) return acceptLimit(limit);
    if (!haveEscapesCeased(probe, limit)) continue;

    // In the parameter plane the iteration count is continuous. In a Julia set it can jump: if the critical orbit
    // escapes late, whole regions follow it through the same gate.
    if (!reference.isJulia) return acceptLimit();
    const searchedSteps = Math.min(CRITICAL_ORBIT_FACTOR * limit, reference.maxLimit);
    const isLateEscapeExpected =
      reference.isComplete && reference.steps <= searchedSteps && limit < 4 * reference.steps;
    if (!isLateEscapeExpected) return acceptLimit(searchedSteps);
  }
  const nextCap = probeLimit < softCap ? Math.min(softCap, hardCap) : hardCap;
  const growthFactor = probeLimit < softCap ? LIMIT_GROWTH_FACTOR : 2;
  return { limit: Math.min(growthFactor * probeLimit, nextCap), isConverged: false, requiredOrbitSteps: 0 };
}

function haveEscapesCeased({ escapeCounts, interiorCounts }: ProbeCounts, limit: number): boolean {
  if (countInRange(escapeCounts, limit / ESCAPE_FREE_FACTOR, limit) > 0) return false;
  if (countInRange(escapeCounts, -1, limit) > 0) return true;
  // Points near a nucleus are found interior before any point escapes. The median interior point takes longer than
  // an exterior point at the same distance from the boundary.
  return countInRange(interiorCounts, -1, limit / 4) >= PROBE_COUNT / 2;
}
