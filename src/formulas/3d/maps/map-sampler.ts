// Mandelbulb3D's lookups in an image map, in any number system.
import { cpuOperations, toCpuValue, toNumber } from '../cpu-operations.ts';
import { mapLeaves, type BoundConstants, type Operations, type Real, type Vector } from '../operations.ts';
import type { MapSampler } from '../formula.ts';
import type { MapAtlas, MapRegion } from './map-images.ts';

/** Returns the red, green and blue of an atlas at whole coordinates. */
export type TexelLoader = (column: Real, row: Real) => Vector;

/** The four texels around `coordinate`, which wraps at 1, and their weights in a uniform cubic B-spline. */
function computeTaps(coordinate: Real, size: Real): { index: Real; weight: Real }[] {
  const position = coordinate.sub(coordinate.floor()).mul(size);
  const start = position.floor();
  const computeOuterWeight = (t: Real): Real => t.mul(t).mul(t).div(6);
  const computeInnerWeight = (t: Real): Real =>
    t
      .mul(t)
      .mul(t.mul(0.5).sub(1))
      .add(2 / 3);
  const [after, before] = [position.sub(start), start.add(1).sub(position)];
  const weights = [
    computeOuterWeight(before),
    computeInnerWeight(after),
    computeInnerWeight(before),
    computeOuterWeight(after),
  ];
  return weights.map((weight, tap) => {
    const index = start.add(tap - 1);
    // Adding 0.5 keeps an approximate division from rounding a multiple of `size` down.
    return { index: index.sub(index.add(0.5).div(size).floor().mul(size)), weight };
  });
}

export function createMapSampler(
  { real, vector, select, polarAngle }: Operations,
  regions: BoundConstants<MapRegion>[],
  loadTexel: TexelLoader,
): MapSampler {
  function sampleMap(mapNumber: Real, u: Real, v: Real): Vector {
    const selectField = (getValue: (region: BoundConstants<MapRegion>) => Real, fallback: number): Real =>
      regions.reduce(
        (value, region) => select(region.mapNumber.equal(mapNumber), getValue(region), value),
        real(fallback),
      );
    const firstRow = selectField((region) => region.firstRow, 0);
    const columns = computeTaps(
      u,
      selectField(({ width }) => width, 1),
    );
    const rows = computeTaps(
      v,
      selectField(({ height }) => height, 1),
    );
    let colour = vector(0, 0, 0);
    for (const row of rows)
      for (const column of columns)
        colour = colour.add(loadTexel(column.index, row.index.add(firstRow)).mul(column.weight.mul(row.weight)));
    return colour.mul(selectField(() => real(1), 0));
  }

  return {
    sampleFlat: (mapNumber, { x, y }) => sampleMap(mapNumber, x, y),
    sampleSphere(mapNumber, { x, y, z }) {
      const latitude = polarAngle(vector(x, y, 0).length(), z);
      return sampleMap(
        mapNumber,
        polarAngle(y, x)
          .div(-2 * Math.PI)
          .add(0.5),
        latitude.div(-Math.PI).add(0.5),
      );
    },
  };
}

export const createCpuMapSampler = ({ width, texels, regions }: MapAtlas): MapSampler =>
  createMapSampler(cpuOperations, mapLeaves(regions, toCpuValue), (column, row) => {
    const start = 4 * (toNumber(row) * width + toNumber(column));
    return cpuOperations.vector(texels[start] ?? 0, texels[start + 1] ?? 0, texels[start + 2] ?? 0);
  });
