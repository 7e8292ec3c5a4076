import type { Pixels } from '../formats/image/pixels.ts';
import type { Size } from '../math/geometry.ts';

const THUMBNAIL_PIXELS = 384 * 216;
const GAP = 4;
const OPAQUE_BLACK = 0xff00_0000;

/** The size of a thumbnail whose width / height is `aspect`. */
export const getThumbnailSize = (aspect: number, scale = 1): Size => ({
  width: Math.ceil(scale * Math.sqrt(THUMBNAIL_PIXELS * aspect)),
  height: Math.ceil(scale * Math.sqrt(THUMBNAIL_PIXELS / aspect)),
});

/** Arranges 8-bit images of one size in rows, in a grid that is about as many images wide as high. */
export function createContactSheet(images: Pixels[]): Pixels {
  const tile = images[0]!;
  const columnCount = Math.ceil(Math.sqrt(images.length));
  const width = columnCount * (tile.width + GAP) - GAP;
  const height = Math.ceil(images.length / columnCount) * (tile.height + GAP) - GAP;
  const rgba = new Uint8Array(new Uint32Array(width * height).fill(OPAQUE_BLACK).buffer);
  for (const [index, image] of images.entries()) {
    const [left, top] = [
      (index % columnCount) * (tile.width + GAP),
      Math.floor(index / columnCount) * (tile.height + GAP),
    ];
    for (let y = 0; y < tile.height; y++)
      rgba.set(image.rgba.subarray(4 * y * tile.width, 4 * (y + 1) * tile.width), 4 * ((top + y) * width + left));
  }
  return { width, height, depth: 8, rgba };
}
