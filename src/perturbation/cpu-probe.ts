// Iterates the probe on the CPU, for exports that need the automatic iteration limit where there may be no GPU.
import type { Size } from '../math/geometry.ts';
import { computeLog2 } from '../bignum/decimal.ts';
import { transformVector } from '../math/matrix2.ts';
import { getEscapeRadius } from '../formulas/2d/iteration-spec.ts';
import { PROBE, PROBE_COUNT } from './probe.ts';
import { MAX_ITERATIONS } from '../presets/mandelbrot/fields.ts';
import { getViewTransform } from '../camera/navigation.ts';
import type { MandelbrotPreset } from '../presets/preset.ts';
import { CpuPixel } from './cpu-pixel.ts';
import { CpuReference } from './cpu-reference.ts';
import { MIN_AUTOMATIC_LIMIT, selectIterationLimit } from './iteration-limit.ts';

/** The limit for a reference orbit that never completes, which takes 32 bytes per step and phase. */
const MAX_INCOMPLETE_LIMIT = 2 ** 23;

/** The budget in perturbation steps over all points: a few seconds of CPU time. */
const MAX_STEP_COUNT = 2 ** 27;

/** When the budget is exhausted, the limit that was being probed is multiplied by this. */
const ESTIMATE_FACTOR = 64;

export interface ProbedLimit {
  limit: number;
  /** The budget was exhausted before the limit converged. */
  isEstimate: boolean;
}

/** The automatic iteration limit of a view of the parameter plane. Only the aspect ratio of `frame` matters. */
export function probeIterationLimit(preset: MandelbrotPreset, frame: Size): ProbedLimit {
  const { formula, hybrid, view } = preset;
  const escapeRadius = getEscapeRadius(preset);
  const aspectRatio = frame.width / frame.height;
  const viewTransform = getViewTransform(view);
  const log2Radius = computeLog2(view.radius);
  const log2Extent = log2Radius + Math.log2(Math.hypot(aspectRatio, 1));
  const reference = new CpuReference({ formula, hybrid, escapeRadius, centre: view, viewTransform, log2Extent });

  const exponent = Math.floor(log2Radius);
  const scale = 2 ** (log2Radius - exponent);
  const pixels = Array.from({ length: PROBE_COUNT }, (_, index) => {
    const right = (2 * (index % PROBE.width) + 1) / PROBE.width - 1;
    const up = 1 - (2 * Math.floor(index / PROBE.width) + 1) / PROBE.height;
    return new CpuPixel(reference, transformVector(viewTransform, [right * aspectRatio * scale, up * scale]), exponent);
  });
  const getCounts = (state: CpuPixel['state']): number[] =>
    pixels.filter((pixel) => pixel.state === state).map(({ count }) => count);

  let stepCount = 0;
  for (let limit = MIN_AUTOMATIC_LIMIT; ;) {
    for (const pixel of pixels) {
      stepCount += pixel.iterate(limit);
      if (stepCount > MAX_STEP_COUNT)
        return { limit: Math.min(ESTIMATE_FACTOR * limit, MAX_ITERATIONS), isEstimate: true };
    }
    const counts = { escapeCounts: getCounts('escaped'), interiorCounts: getCounts('interior') };
    const { steps, isComplete } = reference;
    const extent = {
      steps,
      isComplete,
      isJulia: false,
      maxLimit: Math.floor(MAX_INCOMPLETE_LIMIT / reference.spec.steps.length),
    };
    const decision = selectIterationLimit(counts, limit, extent);
    if (decision.isConverged) return { limit: decision.limit, isEstimate: false };
    // Points resume where they stopped, so a small increase wastes no work.
    limit = Math.min(2 * limit, decision.limit);
  }
}
