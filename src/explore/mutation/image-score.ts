// Scores the colouring and the lighting of a small render.
import type { Pixels } from '../../formats/image/pixels.ts';
import { getQuantile } from '../../math/scalars.ts';
import { computeRamp, type Scored } from '../selection.ts';

const LUMA_WEIGHTS = [0.2126, 0.7152, 0.0722];
const SIGNATURE_GRID = { width: 4, height: 3 };
/** Scales the signature to the unit that `Scored` defines. */
const SIGNATURE_SCALE = 5;

/** `pixels` have 8 bits per channel. The signature is the mean colour of each block. */
export function scoreImage({ width, height, rgba }: Pixels): Scored {
  const lumas = new Float32Array(width * height);
  const blockCount = SIGNATURE_GRID.width * SIGNATURE_GRID.height;
  const signature = new Float32Array(3 * blockCount);
  let gradientSum = 0;
  for (let index = 0; index < lumas.length; index++) {
    const column = Math.floor(((index % width) * SIGNATURE_GRID.width) / width);
    const row = Math.floor((index * SIGNATURE_GRID.height) / lumas.length);
    for (let channel = 0; channel < 3; channel++) {
      const value = rgba[4 * index + channel]! / 255;
      lumas[index]! += LUMA_WEIGHTS[channel]! * value;
      signature[3 * (row * SIGNATURE_GRID.width + column) + channel]! +=
        (SIGNATURE_SCALE * blockCount * value) / lumas.length;
    }
    if (index % width > 0) gradientSum += Math.abs(lumas[index]! - lumas[index - 1]!);
  }
  lumas.sort();
  const [shadow, upperQuartile, highlight] = [0.05, 0.75, 0.95].map((fraction) =>
    getQuantile(lumas, fraction),
  ) as number[];
  const gradient = gradientSum / lumas.length;
  const exposure =
    computeRamp(highlight!, 0.15, 0.75, 0.05) *
    computeRamp(upperQuartile!, 0.1, 0.45, 0.3) *
    computeRamp(upperQuartile!, 1, 0.8, 0.3);
  const contrast = computeRamp(highlight! - shadow!, 0.1, 0.6, 0.05);
  const detail = computeRamp(gradient, 0, 0.06, 0.2) * computeRamp(gradient, 0.3, 0.14, 0.3);
  return { score: exposure * contrast * detail, signature };
}
