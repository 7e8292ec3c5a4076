import { multiplyMatrices, invertMatrix } from '../../math/matrix2.ts';
import { computeSkewCorrection, type SkewCorrection } from '../../camera/navigation.ts';
import { MAX_STRETCH } from '../../presets/mandelbrot/view.ts';
import type { ReferenceCache } from './reference-cache.ts';
import { createReferenceRequest } from './reference-reuse.ts';
import type { ResolvedView2D } from './resolved-view.ts';

/** The skew of an orbit that has not ended after this many steps is taken from there. */
const MAX_STEPS = 2 ** 24;

/**
 * Returns the stretch that removes the view's skew. The image is an undistorted part of the set mapped through the
 * inverse of the reference orbit's final view Jacobian, so the correction is the stretch of that inverse.
 */
export async function computeAutoSkew(
  referenceCache: ReferenceCache,
  view: ResolvedView2D,
  limit: number,
): Promise<SkewCorrection> {
  const reference = referenceCache.createDetached({ ...createReferenceRequest(view), usesBla: false });
  const steps = Math.min(limit, MAX_STEPS);
  reference.requestSteps(steps);
  while (!reference.isComplete && reference.steps < steps) await reference.waitForProgress();
  reference.cancel();
  const { stretch, stretchAngle } = computeSkewCorrection(
    multiplyMatrices(view.pixelTransform, invertMatrix(reference.progress!.viewJacobian)),
  );
  return { stretch: Math.min(stretch, MAX_STRETCH), stretchAngle };
}
