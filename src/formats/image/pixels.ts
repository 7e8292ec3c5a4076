import { sumBy } from 'es-toolkit';
import type { Size } from '../../math/geometry.ts';
import { concatenateBytes } from '../concatenate-bytes.ts';

export type BitDepth = 8 | 16;

/** sRGB with an opaque alpha, top row first. 16-bit channels are little-endian. */
export interface Pixels extends Size {
  depth: BitDepth;
  rgba: Uint8Array<ArrayBuffer>;
}

/** Rows of equal length in a file format's own layout, top row first. */
export interface Raster extends Size {
  bytes: Uint8Array<ArrayBuffer>;
}

export const METRES_PER_INCH = 0.0254;

/** Concatenates strips of equal width and depth, top strip first. */
export function concatenateStrips(strips: Pixels[]): Pixels {
  const first = strips[0]!;
  if (strips.length === 1) return first;
  const height = sumBy(strips, (strip) => strip.height);
  return { ...first, height, rgba: concatenateBytes(strips.map(({ rgba }) => rgba)) };
}

export function concatenateRasters(strips: Raster[]): Raster {
  if (strips.length === 1) return strips[0]!;
  const bytes = concatenateBytes(strips.map((strip) => strip.bytes));
  return { width: strips[0]!.width, height: sumBy(strips, ({ height }) => height), bytes };
}
