import type { Pixels } from '../../../formats/image/pixels.ts';

/** The luma coefficients of red and blue, by WebCodecs' name for the matrix. `smpte170m` is BT.601. */
const LUMA_COEFFICIENTS = { bt709: [0.2126, 0.0722], smpte170m: [0.299, 0.114] } as const;

export type YuvMatrix = keyof typeof LUMA_COEFFICIENTS;

/** Limited range: luma spans 16 to 235, and chroma 128 ± 112. */
const LUMA_SCALE = 219 / 255;
const CHROMA_SCALE = 112 / 255;

/** The colour space of `convertToI420`'s result. */
export function getI420ColourSpace(matrix: YuvMatrix): VideoColorSpaceInit {
  return { primaries: 'bt709', transfer: 'iec61966-2-1', matrix, fullRange: false };
}

/** Converts 8-bit RGBA of even width and height to the planes Y, Cb and Cr. Chroma is the mean of 2 × 2 pixels. */
export function convertToI420({ width, height, rgba }: Pixels, matrix: YuvMatrix): Uint8Array {
  const [kr, kb] = LUMA_COEFFICIENTS[matrix];
  const kg = 1 - kr - kb;
  const [cbScale, crScale] = [CHROMA_SCALE / (1 - kb) / 4, CHROMA_SCALE / (1 - kr) / 4];
  const pixelCount = width * height;
  const planes = new Uint8Array(1.5 * pixelCount);
  let chromaIndex = pixelCount;
  for (let y = 0; y < height; y += 2) {
    for (let x = 0; x < width; x += 2, chromaIndex++) {
      let blueDifference = 0;
      let redDifference = 0;
      for (let corner = 0; corner < 4; corner++) {
        const index = (y + (corner >> 1)) * width + x + (corner & 1);
        const red = rgba[4 * index]!;
        const blue = rgba[4 * index + 2]!;
        const luma = kr * red + kg * rgba[4 * index + 1]! + kb * blue;
        // A typed array truncates, so each offset includes 0.5 to round.
        planes[index] = 16.5 + LUMA_SCALE * luma;
        blueDifference += blue - luma;
        redDifference += red - luma;
      }
      planes[chromaIndex] = 128.5 + cbScale * blueDifference;
      planes[chromaIndex + pixelCount / 4] = 128.5 + crScale * redDifference;
    }
  }
  return planes;
}

/** The first four bits of a VP9 frame of profile 0: the frame marker, and the profile. */
const VP9_PROFILE_0_PREFIX = 0b1000;
/** `color_space` = CS_BT_709 in three bits, then `color_range` = limited. */
const VP9_BT709_LIMITED = 0b0100;

/**
 * Sets the colour fields in the header of a VP9 key frame, which follow its first byte and 3-byte sync code. Firefox
 * leaves the matrix unknown there, and ffmpeg then ignores the container's tag and decodes with BT.601.
 */
export function tagVp9KeyFrameAsBt709(frame: Uint8Array): void {
  if (frame[0]! >> 4 === VP9_PROFILE_0_PREFIX) frame[4] = (VP9_BT709_LIMITED << 4) | (frame[4]! & 0x0f);
}
