import { z } from 'zod';
import {
  canBeTransparent,
  imageFormats,
  isFormatAvailable,
  type ImageFormatId,
} from '../../output/encoders/image-formats.ts';
import { OptionError, validateOptions } from '../../parameters/option-error.ts';
import type { Scene } from '../../presets/preset.ts';

export interface PixelFormatOptions {
  /** Bits per channel in a PNG. The default is 8. */
  depth?: 8 | 16;
  /** In 3D, makes the background transparent. */
  transparent?: boolean;
  /** In 3D, writes the distance from the camera as a 16-bit grey PNG, in place of the colour. */
  depthMap?: boolean;
}

const schema = z.object({
  depth: z.literal([8, 16]).default(8),
  transparent: z.boolean().default(false),
  depthMap: z.boolean().default(false),
});

export function resolveImageFormat(
  fileType: 'png' | 'bmp' | 'exr',
  scene: Scene,
  options: PixelFormatOptions,
): { format: ImageFormatId; isTransparent: boolean } {
  const { depth, transparent, depthMap } = validateOptions(schema, options);
  if (fileType !== 'png' && depth === 16) throw new OptionError('depth', '16 bits need a .png');
  if (fileType !== 'png' && depthMap)
    throw new OptionError('depthMap', 'it needs a .png; an .exr always holds the depth');
  const format = depthMap ? 'depth' : depth === 16 ? 'png16' : fileType;
  if (!isFormatAvailable(format, scene)) throw new OptionError('depthMap', 'a 2D view has no depth');
  if (transparent && !canBeTransparent(format, scene)) {
    const reason = imageFormats[format].hasAlpha ? 'a 2D view has no background' : 'it needs a colour .png or an .exr';
    throw new OptionError('transparent', reason);
  }
  return { format, isTransparent: transparent };
}

/** Throws if `options` ask for more than the 8-bit opaque frames of a video. */
export function assertVideoPixelFormat({
  depth,
  transparent,
  depthMap,
  format,
}: PixelFormatOptions & { format?: string }): void {
  const [option] =
    Object.entries({ depth: depth === 16, transparent, depthMap, format }).find(([, isSet]) => isSet) ?? [];
  if (option) throw new OptionError(option, 'it applies to frames, not to a video: name a directory for them');
}
