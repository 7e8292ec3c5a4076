// The reference orbit that a view requires, and the conditions under which another view can reuse it.
import { clamp, isEqual } from 'es-toolkit';
import { ExactDecimal, LowPrecisionDecimal } from '../../bignum/decimal.ts';
import {
  computeSingularValues,
  multiplyMatrices,
  invertMatrix,
  type Matrix2,
  type Vector2,
} from '../../math/matrix2.ts';
import { getEscapeRadius } from '../../formulas/2d/iteration-spec.ts';
import { LOOK_AHEAD, MAX_CHUNK_STEPS } from '../../perturbation/reference-layout.ts';
import type { ComplexPoint } from '../../camera/navigation.ts';
import { computePageLayout } from './page-layout.ts';
import type { ResolvedView2D } from './resolved-view.ts';
import type { ReferenceProgress, ReferenceRequest } from '../../perturbation/reference-tracer.ts';

/** The orbit's error may displace a sample by 2^−ACCURACY_BITS of the sample spacing. */
const ACCURACY_BITS = 10;
/** Rounding errors total about 2^−19 of a sample's offset: below 0.01 pixels within 2^MAX_OFFSET_BITS pixels. */
const MAX_OFFSET_BITS = 12;
/** Extra precision, so that the orbit stays valid for this many bits of further zoom. */
const ZOOM_HEADROOM_BITS = 12;

/** In a wider view, δc limits BLA steps to lengths that save no time. */
const LOG2_MAX_BLA_EXTENT = -28;

const [MIN_CHUNK_STEPS, DEFAULT_CHUNK_STEPS] = [2 ** 10, 2 ** 14];

export function createReferenceRequest({
  preset,
  spec,
  pixelTransform: viewTransform,
  log2Pixel,
  maxSampleRadius,
  spacing,
}: ResolvedView2D): ReferenceRequest {
  const { formula, hybrid, julia, view, maxIterations } = preset;
  const log2Extent = log2Pixel + Math.log2(maxSampleRadius);
  const requiredSteps = maxIterations === 'auto' ? DEFAULT_CHUNK_STEPS : maxIterations + 2 * LOOK_AHEAD;
  return {
    formula,
    hybrid,
    julia,
    escapeRadius: getEscapeRadius(preset),
    centre: { re: view.re, im: view.im },
    viewTransform,
    log2Extent,
    detailBits: Math.log2(maxSampleRadius / spacing) + ACCURACY_BITS + ZOOM_HEADROOM_BITS,
    chunkSteps: clamp(requiredSteps, MIN_CHUNK_STEPS, Math.floor(MAX_CHUNK_STEPS / spec.steps.length)),
    usesBla: log2Extent < LOG2_MAX_BLA_EXTENT,
  };
}

/** Returns the offset from `point` to the view's centre, in units of 2^log2Pixel. */
export function getCentreOffset(point: ComplexPoint, { preset: { view }, frame }: ResolvedView2D): Vector2 {
  const getAxisOffset = (axis: 're' | 'im'): number =>
    view[axis] === point[axis]
      ? 0
      : (LowPrecisionDecimal.div(ExactDecimal.sub(view[axis], point[axis]), view.radius).toNumber() * frame.height) / 2;
  return [getAxisOffset('re'), getAxisOffset('im')];
}

const getMaxScale = (matrix: Matrix2): number => computeSingularValues(matrix)[0];

export function canReuseReference(
  request: ReferenceRequest,
  progress: ReferenceProgress | undefined,
  view: ResolvedView2D,
): boolean {
  const required = createReferenceRequest(view);
  const isSameSet = (['formula', 'hybrid', 'julia', 'escapeRadius'] as const).every((key) =>
    isEqual(request[key], required[key]),
  );
  // Short chunks fill the page table sooner.
  const { maxIterations } = view.preset;
  const requiredSteps = maxIterations === 'auto' ? Infinity : maxIterations;
  const isTooShort =
    !progress?.isComplete &&
    computePageLayout(request).maxSteps < Math.min(requiredSteps, computePageLayout(required).maxSteps);
  if (!isSameSet || isTooShort || (required.usesBla && !request.usesBla)) return false;

  const log2Spacing =
    view.log2Pixel +
    Math.log2(view.spacing / getMaxScale(multiplyMatrices(invertMatrix(request.viewTransform), view.pixelTransform)));
  const isPrecise = log2Spacing - ACCURACY_BITS >= request.log2Extent - request.detailBits;
  // Rebasing at the orbit's end rounds an offset as large as the orbit's original view, which itself always passes.
  const log2MaxOffset = Math.max(MAX_OFFSET_BITS, Math.log2(view.maxSampleRadius / view.spacing) + 1);
  const isRebasingPrecise =
    request.log2Extent - (progress?.isComplete ? progress.log2Slack : 0) - log2Spacing <= log2MaxOffset;
  const distance = Math.hypot(...getCentreOffset(request.centre, view)) * getMaxScale(view.pixelTransform);
  return isPrecise && isRebasingPrecise && distance / view.spacing <= 2 ** MAX_OFFSET_BITS;
}
