import {
  BLA_STEP_ROWS,
  ESCAPE_GAP_TAG,
  FIRST_BLA_STEP,
  NO_BLA_STEP,
  ORBIT_END,
  POINT_WORDS,
} from './reference-layout.ts';

/** A range of the reference orbit in GPU layout. No BLA step crosses its end, so it is usable before the next exists. */
export interface Chunk {
  firstPoint: number;
  points: Uint32Array;
  folds: Float32Array;
  /** The links to these count from `FIRST_BLA_STEP`. */
  blaSteps: Float32Array;
}

export const BLA_STEP_FLOATS = 4 * BLA_STEP_ROWS;

/** The index of the link to the next shorter step, within a BLA step. */
const NEXT_LINK = 2;

/** Replaces the index of the BLA step that each point links to. */
function mapPointLinks(points: Uint32Array, mapLink: (link: number) => number): void {
  for (let index = 0; index < points.length; index += POINT_WORDS) {
    const link = points[index + 3]!;
    if (link !== NO_BLA_STEP && link !== ORBIT_END && points[index + 2]! < ESCAPE_GAP_TAG)
      points[index + 3] = mapLink(link);
  }
}

/** Changes the links of `chunk`, in place, for a table in which its BLA steps start at index `firstBlaStep`. */
export function relocateChunk({ points, blaSteps }: Chunk, firstBlaStep: number): void {
  const offset = firstBlaStep - FIRST_BLA_STEP;
  if (offset === 0) return;
  mapPointLinks(points, (link) => link + offset);
  for (let index = NEXT_LINK; index < blaSteps.length; index += BLA_STEP_FLOATS)
    if (blaSteps[index] !== NO_BLA_STEP) blaSteps[index]! += offset;
}

/**
 * Returns a chunk with only the first point of each orbit, and the longest BLA step from it. That step spans the whole
 * of `chunk`, so a pixel within its radius needs nothing else.
 */
export function summariseChunk(chunk: Chunk, orbitCount: number, foldCount: number): Chunk {
  const points = chunk.points.slice(0, POINT_WORDS * orbitCount);
  const blaSteps = new Float32Array(BLA_STEP_FLOATS * orbitCount);
  let blaStepCount = 0;
  mapPointLinks(points, (link) => {
    const start = BLA_STEP_FLOATS * (link - FIRST_BLA_STEP);
    blaSteps.set(chunk.blaSteps.subarray(start, start + BLA_STEP_FLOATS), BLA_STEP_FLOATS * blaStepCount);
    blaSteps[BLA_STEP_FLOATS * blaStepCount + NEXT_LINK] = NO_BLA_STEP;
    return FIRST_BLA_STEP + blaStepCount++;
  });
  return { firstPoint: chunk.firstPoint, points, folds: chunk.folds.slice(0, 2 * foldCount * orbitCount), blaSteps };
}
