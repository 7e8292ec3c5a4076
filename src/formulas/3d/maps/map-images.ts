// The decoded image maps, and the atlas of those that a shape's formulas sample.
import { isEqual, sum } from 'es-toolkit';
import type { Size } from '../../../math/geometry.ts';
import { InputError } from '../../../parameters/input-error.ts';
import { getFormula } from '../registry.ts';
import type { Shape } from '../shape.ts';

/** Mandelbulb3D's limit. Further map numbers sample as zeros. */
const MAX_MAPS_PER_SHAPE = 3;

export interface MapImage extends Size {
  /** Four values from 0 to 1 per pixel, top row first. The fourth is unused. */
  texels: Float32Array;
}

/** The rows of an atlas that hold one map. */
export type MapRegion = { mapNumber: number; firstRow: number; width: number; height: number };

export interface MapAtlas extends MapImage {
  /** A shape's atlas always has `MAX_MAPS_PER_SHAPE`, so that a shader serves any such atlas. */
  regions: MapRegion[];
}

/** By data URL. An image is never removed, since undo can restore any preset synchronously. */
export const decodedMaps = new Map<string, MapImage>();

const MISSING_MAP: MapImage = { width: 1, height: 1, texels: new Float32Array(4) };

export function getMapImage(dataUrl: string | undefined): MapImage {
  const image = dataUrl === undefined ? MISSING_MAP : decodedMaps.get(dataUrl);
  if (!image) throw new InputError('maps: the images are not decoded; await loadPreset before rendering');
  return image;
}

/** The numbers of the maps that the slots sample, including bypassed slots. */
export const listMapNumbers = ({ formulas }: Pick<Shape, 'formulas'>): number[] => [
  ...new Set(formulas.flatMap((slot) => getFormula(slot).getMapNumbers?.(slot) ?? [])),
];

export function createAtlas(mapNumbers: number[], images: MapImage[]): MapAtlas {
  const [width, heights] = [Math.max(...images.map((image) => image.width)), images.map(({ height }) => height)];
  const texels = new Float32Array(4 * width * sum(heights));
  const regions = images.map((image, index) => {
    const [firstRow, rowLength] = [sum(heights.slice(0, index)), 4 * image.width];
    for (let row = 0; row < image.height; row++)
      texels.set(image.texels.subarray(row * rowLength, (row + 1) * rowLength), 4 * width * (firstRow + row));
    return { mapNumber: mapNumbers[index]!, firstRow, width: image.width, height: image.height };
  });
  return { width, height: sum(heights), texels, regions };
}

let lastAtlas: { key: unknown[]; atlas: MapAtlas } | undefined;

/** Returns the same object until the shape's maps change. */
export function getMapAtlas({ formulas, maps }: Shape): MapAtlas {
  const usedNumbers = listMapNumbers({ formulas: formulas.filter(({ bypass }) => !bypass) });
  const mapNumbers = Array.from({ length: MAX_MAPS_PER_SHAPE }, (_, index) => usedNumbers[index] ?? -1);
  const dataUrls = mapNumbers.map((mapNumber) => maps?.[mapNumber]);
  const key = [...mapNumbers, ...dataUrls];
  if (!isEqual(lastAtlas?.key, key)) lastAtlas = { key, atlas: createAtlas(mapNumbers, dataUrls.map(getMapImage)) };
  return lastAtlas!.atlas;
}
