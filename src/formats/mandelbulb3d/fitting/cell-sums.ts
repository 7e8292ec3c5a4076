import type { ProbeSample } from '../../../shading/cpu-probe.ts';

/** In frame heights. */
const CELL_SIZE = 1 / 8;
/** The weight of a cell's mean error relative to that of its samples. Without it, unpredictable detail flattens the fit. */
const CELL_WEIGHT = 3;

/** Returns a function that extends per-sample errors, or their derivatives, by weighted sums over the cells of a grid. */
export function createCellSummer(samples: ProbeSample[]): (errors: Float64Array) => Float64Array {
  const getCellKey = (index: number): string =>
    samples[index]!.screenPosition.map((coordinate) => Math.floor(coordinate / CELL_SIZE)).join();
  const cells = Map.groupBy(samples.keys(), getCellKey).values().toArray();
  return (errors) => {
    const extended = new Float64Array(errors.length + 3 * cells.length);
    extended.set(errors);
    for (const [cellIndex, sampleIndices] of cells.entries()) {
      const weight = Math.sqrt(CELL_WEIGHT / sampleIndices.length);
      for (const index of sampleIndices)
        for (let channel = 0; channel < 3; channel++)
          extended[errors.length + 3 * cellIndex + channel]! += weight * errors[3 * index + channel]!;
    }
    return extended;
  };
}
