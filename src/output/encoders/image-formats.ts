import { getBmpLength, MAX_BMP_BYTES } from '../../formats/image/bmp.ts';
import { defineNumber } from '../../parameters/declare.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { Size } from '../../math/geometry.ts';
import type { Scene } from '../../presets/preset.ts';

export const dpiParameter = defineNumber({
  label: 'DPI',
  help: 'The print resolution that the file is tagged with. It changes no pixel.',
  default: 300,
  min: 1,
  max: 100_000,
  step: 1,
});

interface ImageFormat {
  name: string;
  extension: string;
  hasAlpha?: boolean;
  is3DOnly?: boolean;
  /** Such a format needs no encoder threads. */
  isUncompressed?: boolean;
}

export type ImageFormatId = 'png' | 'png16' | 'bmp' | 'exr' | 'depth';

export const imageFormats: Record<ImageFormatId, ImageFormat> = {
  png: { name: 'PNG', extension: '.png', hasAlpha: true },
  png16: { name: 'PNG, 16 bits', extension: '.png', hasAlpha: true },
  bmp: { name: 'BMP', extension: '.bmp', isUncompressed: true },
  exr: { name: 'OpenEXR', extension: '.exr', hasAlpha: true },
  depth: { name: 'Depth map, 16-bit PNG', extension: '.png', is3DOnly: true },
};

export const isFormatAvailable = (format: ImageFormatId, scene: Scene): boolean =>
  scene === 'mandelbox' || !imageFormats[format].is3DOnly;

export const canBeTransparent = (format: ImageFormatId, scene: Scene): boolean =>
  scene === 'mandelbox' && imageFormats[format].hasAlpha === true;

export function assertSizeSupported(format: ImageFormatId, size: Size): void {
  if (format === 'bmp' && getBmpLength(size) > MAX_BMP_BYTES) {
    throw new InputError(`a BMP holds at most 4 GB, too little for ${size.width}x${size.height}: use PNG`);
  }
}
