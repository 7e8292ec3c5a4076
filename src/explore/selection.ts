// Chooses candidates that score well and differ from each other.
import { maxBy } from 'es-toolkit';
import { lerp, smoothstep } from '../math/scalars.ts';

export interface Scored {
  /** From 0, for a candidate that must not be used, to 1. */
  score: number;
  /** A feature vector, scaled so that candidates at an RMS distance of 1 or more look unrelated. */
  signature: Float32Array;
}

/** The fraction of its score that a duplicate keeps. */
const DUPLICATE_WEIGHT = 0.1;

/** Rises smoothly from `floor` to 1 as `value` goes from `start` to `end`, which may be the smaller. */
export const computeRamp = (value: number, start: number, end: number, floor = 0): number =>
  lerp(floor, 1, smoothstep((value - start) / (end - start)));

export function computeDifference({ signature: a }: Scored, { signature: b }: Scored): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index]! - b[index]!) ** 2;
  return Math.sqrt(sum / a.length);
}

/** Greedily selects up to `count` usable candidates, discounting each by its likeness to `others` and earlier choices. */
export function selectDiverse<Candidate extends Scored>(
  candidates: Candidate[],
  count: number,
  others: Scored[] = [],
): Candidate[] {
  const differences = new Map(candidates.filter(({ score }) => score > 0).map((candidate) => [candidate, 1]));
  function discountLikeness(chosen: Scored): void {
    for (const [candidate, difference] of differences)
      differences.set(candidate, Math.min(difference, computeDifference(candidate, chosen)));
  }
  others.forEach(discountLikeness);
  const selected: Candidate[] = [];
  while (selected.length < count && differences.size > 0) {
    const [best] = maxBy([...differences], ([{ score }, difference]) =>
      lerp(DUPLICATE_WEIGHT * score, score, difference),
    )!;
    differences.delete(best);
    discountLikeness(best);
    selected.push(best);
  }
  return selected;
}
