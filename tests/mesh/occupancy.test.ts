import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createCellGrid, getWordCount } from '../../src/mesh/grid.ts';
import { fillCavities, keepLargestPiece } from '../../src/mesh/occupancy.ts';
import { expectProperty } from '../support/random.ts';

// Rows of 40 samples span two words.
const GRID = createCellGrid({ min: [0, 0, 0], max: [38, 4, 4] }, 38);
const SAMPLES = Array.from({ length: 40 * 6 * 6 }, (_, index) => [
  index % 40,
  Math.floor(index / 40) % 6,
  Math.floor(index / 240),
]);
const isBorder = (sample) => sample.some((coordinate, axis) => coordinate % (GRID.counts[axis] - 1) === 0);

const createSolidArbitrary = (density) =>
  fc
    .array(fc.noBias(fc.nat(99)), { minLength: SAMPLES.length, maxLength: SAMPLES.length })
    .map((values) => SAMPLES.filter((sample, index) => !isBorder(sample) && values[index] < density));

function packBits(samples) {
  const bits = new Uint32Array(getWordCount(GRID));
  for (const [x, y, z] of samples) bits[z * GRID.layerWords + y * GRID.rowWords + (x >> 5)] |= 1 << x;
  return bits;
}

function findComponents(samples) {
  const remaining = new Set(samples.map(String));
  return samples.flatMap((seed) => {
    if (!remaining.delete(String(seed))) return [];
    const component = [seed];
    for (const sample of component) {
      const neighbours = [0, 1, 2].flatMap((axis) => [-1, 1].map((step) => sample.with(axis, sample[axis] + step)));
      component.push(...neighbours.filter((neighbour) => remaining.delete(String(neighbour))));
    }
    return [component];
  });
}

test('fillCavities sets the samples that a search from outside does not reach', () =>
  expectProperty(
    fc.asyncProperty(createSolidArbitrary(70), (solid) => {
      const [, ...cavities] = findComponents(SAMPLES.filter((sample) => !solid.includes(sample)));
      const bits = packBits(solid);
      fillCavities(bits, GRID);
      expect(bits).toEqual(packBits([...solid, ...cavities.flat()]));
    }),
    30,
  ));

test('keepLargestPiece leaves the largest component of a search', () =>
  expectProperty(
    fc.asyncProperty(createSolidArbitrary(35), (solid) => {
      const bits = packBits(solid);
      keepLargestPiece(bits, GRID);
      expect(bits).toEqual(packBits(findComponents(solid).toSorted((a, b) => b.length - a.length)[0]));
    }),
    30,
  ));
