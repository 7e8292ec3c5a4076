// The positions and weights with which screen-space occlusion samples its height map. They are the same for every pixel.
import { range } from 'es-toolkit';
import { Vector2 } from 'three';
import type { Size } from '../../../../math/geometry.ts';
import { MAX_LEVEL_COUNT } from './height-map.ts';

export const DIRECTION_COUNT = 16;
export const MAX_SAMPLES_PER_DIRECTION = 4 * MAX_LEVEL_COUNT;

export interface HorizonSettings {
  /** The 15-bit method searches about an eighth of the frame's width, and the 24-bit methods all of it. */
  isWide: boolean;
  /** The random 24-bit method offsets each sample within its level's stride, which darkens slopes. */
  isJittered: boolean;
  /** The slope at which an occluder's effect saturates. */
  threshold: number;
  /** Beyond `threshold`, an occluder's effect returns to 0. */
  fadesOut: boolean;
  /** The fraction of the frame that is mirrored beyond its border. */
  mirrorSize: number;
}

export interface HorizonSample {
  level: number;
  /** From the pixel, in texels. */
  offset: Vector2;
  /** The distance over which the slope is taken, in texels. */
  radius: number;
}

export function getLevelCount({ width, height }: Size, isWide: boolean): number {
  const count = isWide ? Math.log2(Math.hypot(width, height) / 10) + 2 : Math.log2(width / 16);
  return Math.max(2, Math.floor(count));
}

/** The level and the radius of each sample along a direction. The radii ascend. */
function listRadii(levelCount: number, isWide: boolean): Omit<HorizonSample, 'offset'>[] {
  return range(levelCount).flatMap((level) => {
    const stride = 2 ** level;
    const [start, count] = isWide ? (level === 0 ? [0, 5] : [2.25 * stride, 3]) : [4 * (stride - 1), 4];
    return range(1, count + 1).map((index) => ({ level, radius: start + index * stride }));
  });
}

/** The PCG hash, from 0 to 1. The mean occlusion depends on these values by a few levels of 255. */
function hashPcg(seed: number): number {
  const state = (Math.imul(seed, 747_796_405) + 2_891_336_453) >>> 0;
  const word = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277_803_737);
  return (((word >>> 22) ^ word) >>> 0) / 2 ** 32;
}

/** The samples of each direction in turn. `roundsOffsets` says whether they read the nearest texel. */
export function listSamples(
  { isWide, isJittered, fadesOut }: HorizonSettings,
  levelCount: number,
  roundsOffsets: boolean,
): HorizonSample[] {
  const radii = listRadii(levelCount, isWide);
  const firstHalf = range(DIRECTION_COUNT / 2).flatMap((directionIndex) =>
    radii.map(({ level, radius }, sampleIndex) => {
      const angle = (2 * Math.PI * directionIndex) / DIRECTION_COUNT;
      const offset = new Vector2(Math.cos(angle), Math.sin(angle)).multiplyScalar(radius);
      if (!isJittered) return { level, offset, radius };
      // Every pixel has the same jitter, which adds Mandelbulb3D's bias without its noise.
      const width = 2 ** level * (fadesOut ? 2 : 1);
      const seed = 2 * (directionIndex * MAX_SAMPLES_PER_DIRECTION + sampleIndex + 1);
      offset.sub(
        new Vector2(hashPcg(seed), hashPcg(seed + 1))
          .multiplyScalar(width)
          .floor()
          .subScalar((width - 1) / 2),
      );
      return { level, offset, radius: Math.max(1, (roundsOffsets ? offset.clone().round() : offset).length()) };
    }),
  );
  // Opposite directions have opposite jitter, so that its mean is 0.
  return [...firstHalf, ...firstHalf.map((sample) => ({ ...sample, offset: sample.offset.clone().negate() }))];
}

/** The factor from the mean horizon angle to the occlusion. */
export function computeGain({ isWide, isJittered, threshold, fadesOut }: HorizonSettings, levelCount: number): number {
  const getAngle = (factor: number): number => Math.atan(factor * threshold * levelCount ** 0.25);
  if (isWide) return 3 / Math.PI / getAngle(isJittered ? 0.645 : 0.6) ** (fadesOut ? 1 : 0.9);
  return 2.7 / Math.PI / (fadesOut ? getAngle(0.8) ** 0.9 : getAngle(1) ** 0.8);
}
