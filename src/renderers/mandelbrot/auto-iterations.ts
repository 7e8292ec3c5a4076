import { LOOK_AHEAD } from '../../perturbation/reference-layout.ts';
import { PROBE_COUNT } from '../../perturbation/probe.ts';
import { isFinalResult, PixelStatus, readResult, readIterationCount } from '../../materials/mandelbrot/result.ts';
import { selectIterationLimit, type LimitDecision, type ProbeCounts } from '../../perturbation/iteration-limit.ts';
import { MAX_ITERATIONS } from '../../presets/mandelbrot/fields.ts';
import { computePageLayout } from './page-layout.ts';
import type { ReferenceOrbit } from './reference-orbit.ts';

/** An orbit at a parabolic point never ends and decides no pixel, so it is followed for this many points only. */
const MAX_NON_EXPANDING_POINTS = 2 ** 25;

/** The highest automatic limit. It bounds the length of a reference orbit that has not ended. */
export function getMaxAutomaticLimit({ isComplete, isExpanding, request }: ReferenceOrbit): number {
  if (isComplete) return Infinity;
  const { maxSteps, orbitCount } = computePageLayout(request);
  const steps = isExpanding ? MAX_ITERATIONS : Math.floor(MAX_NON_EXPANDING_POINTS / orbitCount);
  return Math.min(steps, maxSteps) - 2 * LOOK_AHEAD;
}

/** Applies `selectIterationLimit` to the GPU's packed results. Returns `undefined` while a probe point is pending. */
export function estimateIterationLimit(
  probe: Uint32Array,
  probeLimit: number,
  reference: ReferenceOrbit,
): LimitDecision | undefined {
  const counts: ProbeCounts = { escapeCounts: [], interiorCounts: [] };
  for (let index = 0; index < PROBE_COUNT; index++) {
    if (!isFinalResult(probe, index)) return undefined;
    const { status, count } = readResult(probe, index);
    if (status === PixelStatus.escaped) counts.escapeCounts.push(count);
    if (status === PixelStatus.interior) counts.interiorCounts.push(readIterationCount(probe, index));
  }
  return selectIterationLimit(counts, probeLimit, {
    steps: reference.steps,
    isComplete: reference.isComplete,
    isJulia: reference.request.julia !== undefined,
    maxLimit: getMaxAutomaticLimit(reference),
  });
}
