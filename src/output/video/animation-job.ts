import type { Size } from '../../math/geometry.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { Animation } from '../../presets/animation.ts';
import type { Preset } from '../../presets/preset.ts';
import { imageFormats, type ImageFormatId } from '../encoders/image-formats.ts';

export interface AnimationJob {
  preset: Preset & { animation: Animation };
  size: Size;
  samples: number;
  /** Renders every frame independently, even in a zoom that could use exponential maps. */
  isFrameByFrame?: boolean;
  /** The format of a frame sequence. The default is 'png'. */
  format?: ImageFormatId;
  isTransparent?: boolean;
}

export const getFrameName = ({ format = 'png' }: AnimationJob, index: number): string =>
  String(index).padStart(5, '0') + imageFormats[format].extension;

/** The maximum width and height. Unlike an exported image, a frame is kept in memory whole. */
export const MAX_FRAME_SIZE = 8192;

export function assertFrameSize({ width, height }: Size, isVideo: boolean): void {
  if (Math.max(width, height) > MAX_FRAME_SIZE) {
    throw new InputError(
      `size: animation width and height must be at most ${MAX_FRAME_SIZE} pixels, got ${width}x${height}`,
    );
  }
  if (isVideo && (width % 2 || height % 2)) {
    throw new InputError(`size: video width and height must be even, got ${width}x${height}`);
  }
}
