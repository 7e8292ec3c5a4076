import { resolveIteration } from '../../formulas/2d/iteration-spec.ts';
import { MAX_BINDING_BYTES } from '../../materials/gpu/buffer.ts';
import { BLA_STEP_ROWS, getOrbitCount, POINT_WORDS } from '../../perturbation/reference-layout.ts';
import type { ReferenceRequest } from '../../perturbation/reference-tracer.ts';

/** The capacity for the summaries of evicted pages, which have one point and one BLA step for each orbit. */
export const SUMMARY_POINTS = 2 ** 17;

/** Pixels index points in u32, and look ahead. */
const MAX_POINTS = 2 ** 32 - 2 ** 18;

/** The `points` buffer holds the slots for resident pages, then the summaries, then the page table. */
export interface PageLayout {
  orbitCount: number;
  foldCount: number;
  pagePoints: number;
  slotCount: number;
  summaryStart: number;
  pageTableStart: number;
  maxPageCount: number;
  /** The longest orbit that needs no paging, and the longest of all. */
  residentSteps: number;
  maxSteps: number;
}

export function computePageLayout(request: ReferenceRequest): PageLayout {
  const { steps, foldCount } = resolveIteration(request);
  const { chunkSteps } = request;
  const orbitCount = getOrbitCount(steps.length, request.julia !== undefined);
  const pagePoints = chunkSteps * orbitCount;
  // Two folds take as many bytes as a point, and so does a row of a BLA step.
  const pointCapacity = MAX_BINDING_BYTES / (4 * POINT_WORDS) / Math.max(1, foldCount / 2);
  const slotCount = Math.floor((pointCapacity - (BLA_STEP_ROWS + 1) * SUMMARY_POINTS) / pagePoints);
  const pageCount = Math.floor(Math.min(SUMMARY_POINTS / orbitCount, MAX_POINTS / pagePoints));
  return {
    orbitCount,
    foldCount,
    pagePoints,
    slotCount,
    summaryStart: slotCount * pagePoints,
    pageTableStart: slotCount * pagePoints + SUMMARY_POINTS,
    maxPageCount: pageCount,
    residentSteps: slotCount * chunkSteps,
    maxSteps: pageCount * chunkSteps,
  };
}
