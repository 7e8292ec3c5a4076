import type { Rect, Size } from '../math/geometry.ts';

/** Enough to saturate a large GPU, and to hold a 1440p image in one strip. */
const STRIP_PIXELS = 2 ** 22;

/** For formats that read back floating-point passes, at up to 100 bytes per pixel. */
export const PASS_STRIP_PIXELS: number = 2 ** 20;

/** Splits the rows from `firstRow` into full-width strips of at most `stripPixels`, or of one row if that is larger. */
export function splitIntoStrips({ width, height }: Size, firstRow = 0, stripPixels: number = STRIP_PIXELS): Rect[] {
  const rowsPerStrip = Math.max(1, Math.floor(stripPixels / width));
  return Array.from({ length: Math.ceil((height - firstRow) / rowsPerStrip) }, (_, index) => {
    const y = firstRow + index * rowsPerStrip;
    return { x: 0, y, width, height: Math.min(rowsPerStrip, height - y) };
  });
}
