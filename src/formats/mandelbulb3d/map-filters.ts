// The values and images that Mandelbulb3D derives from a map when it loads it.
import { memoize } from 'es-toolkit';
import type { MapImage } from '../../formulas/3d/maps/map-images.ts';
import type { Vec3Tuple } from '../../formulas/3d/operations.ts';
import { createEulerMatrix, type Matrix } from '../../formulas/3d/rotation.ts';

/** The columns are the axes of a spherical map. The angles are in 256ths of a turn. */
export const createMapRotation = ([x, y, z]: number[]): Matrix =>
  createEulerMatrix([180 - (360 * x!) / 256, (360 * y!) / 256, (360 * z!) / 256]);

export const computeMeanColour = memoize(({ texels }: MapImage): Vec3Tuple => {
  const sums: [number, number, number, number] = [0, 0, 0, 0];
  for (const [index, value] of texels.entries()) sums[index % 4]! += (4 * value) / texels.length;
  return [sums[0], sums[1], sums[2]];
});

/** Stretches each row's part of the inscribed ellipse to the full width. */
export const projectToSphere = memoize(({ width, height, texels }: MapImage): MapImage => {
  const centre = (width - 1) / 2;
  const projected = texels.map((_, index) => {
    const [column, row] = [(index >> 2) % width, Math.floor((index >> 2) / width)];
    const source = centre + (column - centre) * Math.sqrt(1 - ((2 * row + 1) / height - 1) ** 2);
    const readChannel = (sourceColumn: number): number => texels[index + 4 * (sourceColumn - column)]!;
    return (1 - (source % 1)) * readChannel(Math.floor(source)) + (source % 1) * readChannel(Math.ceil(source));
  });
  return { width, height, texels: projected };
});
