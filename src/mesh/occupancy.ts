// Edits of the occupancy bits of a grid. Samples are connected across faces only.
import { Box3, Vector3 } from 'three/webgpu';
import { mapAxes, WORD_BITS, type Bounds, type Grid } from './grid.ts';

const countTrailingZeros = (word: number): number => 31 - Math.clz32(word & -word);

function countBits(word: number): number {
  let count = 0;
  for (let remaining = word; remaining !== 0; remaining &= remaining - 1) count++;
  return count;
}

export const countSolidSamples = (bits: Uint32Array): number => bits.reduce((sum, word) => sum + countBits(word), 0);

/** Returns the bounds of the solid samples, or `undefined` if there are none. */
export function computeSolidBounds(
  bits: Uint32Array,
  { origin, spacing, rowWords, layerWords }: Grid,
): Bounds | undefined {
  const [box, sample] = [new Box3(), new Vector3()];
  bits.forEach((word, index) => {
    if (word === 0) return;
    const [y, z] = [Math.floor((index % layerWords) / rowWords), Math.floor(index / layerWords)];
    for (const bit of [countTrailingZeros(word), 31 - Math.clz32(word)])
      box.expandByPoint(sample.set((index % rowWords) * WORD_BITS + bit, y, z));
  });
  const toPosition = (indices: Vector3): Bounds['min'] =>
    mapAxes((axis) => origin[axis] + spacing[axis] * indices.getComponent(axis));
  return box.isEmpty() ? undefined : { min: toPosition(box.min), max: toPosition(box.max) };
}

/** Returns the runs of set bits in `word` that contain a bit of `seeds`. */
function spreadInWord(word: number, seeds: number): number {
  let [reached, upward, downward] = [seeds, word, word];
  for (let shift = 1; shift < WORD_BITS; shift *= 2) {
    reached |= (upward & (reached << shift)) | (downward & (reached >>> shift));
    upward &= upward << shift;
    downward &= downward >>> shift;
  }
  return reached;
}

/**
 * Clears the connected set bits around the lowest set bit of word `firstIndex`, and calls `onCleared` for each word.
 * Rows are not separated: the grid's outer samples are all empty, so they are connected anyway.
 */
function clearComponent(
  bits: Uint32Array,
  { rowWords, layerWords }: Grid,
  firstIndex: number,
  onCleared?: (index: number, cleared: number) => void,
): void {
  /** Pairs of a word's index and its cleared bits. A breadth-first front is far smaller than a depth-first stack. */
  let front: number[] = [];

  function clearRuns(index: number, seeds: number): void {
    const word = index >= 0 && index < bits.length ? bits[index]! : 0;
    if ((word & seeds) === 0) return;
    const cleared = spreadInWord(word, word & seeds);
    bits[index] = word & ~cleared;
    onCleared?.(index, cleared);
    front.push(index, cleared);
  }

  clearRuns(firstIndex, 1 << countTrailingZeros(bits[firstIndex]!));
  while (front.length > 0) {
    const previous = front;
    front = [];
    for (let position = 0; position < previous.length; position += 2) {
      const index = previous[position]!;
      const cleared = previous[position + 1]!;
      clearRuns(index - 1, cleared << 31);
      clearRuns(index + 1, cleared >>> 31);
      clearRuns(index - rowWords, cleared);
      clearRuns(index + rowWords, cleared);
      clearRuns(index - layerWords, cleared);
      clearRuns(index + layerWords, cleared);
    }
  }
}

/** Sets every empty sample that is not connected to the outside. */
export function fillCavities(bits: Uint32Array, grid: Grid): void {
  const cavities = bits.map((word) => ~word);
  clearComponent(cavities, grid, 0);
  cavities.forEach((word, index) => (bits[index]! |= word));
}

/** Clears every solid sample outside the connected set that has the most. */
export function keepLargestPiece(bits: Uint32Array, grid: Grid): void {
  const remaining = bits.slice();
  let largest = { size: 0, index: 0, word: 0 };
  for (let index = 0; index < bits.length; index++) {
    while (remaining[index] !== 0) {
      const piece = { size: 0, index, word: remaining[index]! };
      clearComponent(remaining, grid, index, (_, cleared) => (piece.size += countBits(cleared)));
      if (piece.size > largest.size) largest = piece;
    }
  }
  remaining.set(bits);
  remaining[largest.index] = largest.word;
  bits.fill(0);
  clearComponent(remaining, grid, largest.index, (index, cleared) => (bits[index]! |= cleared));
}
