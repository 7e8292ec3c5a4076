import type { Size } from '../../math/geometry.ts';

/** An equirectangular image of linear RGB, top row first. */
export interface RadianceImage extends Size {
  rgb: Float32Array;
}

/** A larger image is reduced to this size, because every preset embeds it. */
export const MAX_ENVIRONMENT_SIZE: Size = { width: 2048, height: 1024 };

/** Averages blocks of texels, weighted by solid angle, which keeps the power of a small, bright sun. */
export function reduceImage(image: RadianceImage, maxSize: Size): RadianceImage {
  const [width, height] = [Math.min(image.width, maxSize.width), Math.min(image.height, maxSize.height)];
  if (width === image.width && height === image.height) return image;
  const [sums, solidAngles] = [new Float64Array(3 * width * height), new Float64Array(width * height)];
  for (let y = 0; y < image.height; y++) {
    const solidAngle = Math.sin((Math.PI * (y + 0.5)) / image.height);
    const rowStart = Math.floor(((y + 0.5) * height) / image.height) * width;
    for (let x = 0; x < image.width; x++) {
      const index = rowStart + Math.floor(((x + 0.5) * width) / image.width);
      solidAngles[index]! += solidAngle;
      for (let channel = 0; channel < 3; channel++)
        sums[3 * index + channel]! += solidAngle * image.rgb[3 * (y * image.width + x) + channel]!;
    }
  }
  return { width, height, rgb: Float32Array.from(sums, (sum, index) => sum / solidAngles[Math.floor(index / 3)]!) };
}
