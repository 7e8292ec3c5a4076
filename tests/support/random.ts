import * as fc from 'fast-check';

/** Checks a fast-check property on the same inputs in every run. */
export const expectProperty = (property, numRuns = 200) => fc.assert(property, { seed: 1, numRuns });

/** `count` values of an arbitrary, the same in every run. */
export const sampleWithSeed = (arbitrary, count, seed = 1) =>
  fc.sample(arbitrary, { seed, numRuns: count, unbiased: true });
