import type { Vec3Tuple } from '../formulas/3d/operations.ts';

/** An axis-aligned box. */
export interface Bounds {
  min: Vec3Tuple;
  max: Vec3Tuple;
}

/** Samples at `origin + index·spacing`. An occupancy array holds one bit for each, x first, in rows of whole words. */
export interface Grid {
  origin: Vec3Tuple;
  spacing: Vec3Tuple;
  counts: Vec3Tuple;
  rowWords: number;
  layerWords: number;
}

export const WORD_BITS = 32;

export const mapAxes = (getValue: (axis: 0 | 1 | 2) => number): Vec3Tuple => [getValue(0), getValue(1), getValue(2)];

export const getSides = ({ min, max }: Bounds): Vec3Tuple => mapAxes((axis) => max[axis] - min[axis]);

export const getLongestSide = (bounds: Bounds): number => Math.max(...getSides(bounds));

export const expandBounds = ({ min, max }: Bounds, margin: number): Bounds => ({
  min: mapAxes((axis) => min[axis] - margin),
  max: mapAxes((axis) => max[axis] + margin),
});

function createGrid(origin: Vec3Tuple, spacing: Vec3Tuple, counts: Vec3Tuple): Grid {
  const rowWords = Math.ceil(counts[0] / WORD_BITS);
  return { origin, spacing, counts, rowWords, layerWords: rowWords * counts[1] };
}

/**
 * Returns the centres of the cells of `bounds`, `resolution` of them along its longest side, and one more sample beyond
 * each face. Those are empty, which closes the surface.
 */
export function createCellGrid(bounds: Bounds, resolution: number): Grid {
  const sides = getSides(bounds);
  const cellCounts = mapAxes((axis) => Math.max(1, Math.round((resolution * sides[axis]) / getLongestSide(bounds))));
  const spacing = mapAxes((axis) => sides[axis] / cellCounts[axis]);
  return createGrid(
    mapAxes((axis) => bounds.min[axis] - spacing[axis] / 2),
    spacing,
    mapAxes((axis) => cellCounts[axis] + 2),
  );
}

/** Returns the centres of the blocks of `blockSize`³ samples that cover the words of `grid`. */
export function createBlockGrid({ origin, spacing, counts, rowWords }: Grid, blockSize: number): Grid {
  return createGrid(
    mapAxes((axis) => origin[axis] + (spacing[axis] * (blockSize - 1)) / 2),
    mapAxes((axis) => spacing[axis] * blockSize),
    mapAxes((axis) => Math.ceil((axis === 0 ? rowWords * WORD_BITS : counts[axis]) / blockSize)),
  );
}

export const getWordCount = ({ layerWords, counts }: Grid): number => layerWords * counts[2];
