import { create } from 'zustand';
import type { Size } from '../../math/geometry.ts';
import {
  canBeTransparent,
  dpiParameter,
  isFormatAvailable,
  type ImageFormatId,
} from '../../output/encoders/image-formats.ts';
import type { Scene } from '../../presets/preset.ts';
import { createPersisted } from '../../state/persisted.ts';

interface SizeChoice {
  size: Size;
  /** The preset's `image` when `size` was chosen. */
  presetFrame?: Size;
  /** `size` was chosen for a panorama. */
  isPanorama?: boolean;
}

interface OutputSettings {
  pictureFormat: ImageFormatId;
  videoFormat: 'mp4' | 'webm';
  /** If set, the video card saves frames of this format in place of a video. */
  frameFormat?: ImageFormatId;
  isTransparent?: boolean;
  dpi: number;
  imageSize?: SizeChoice;
  videoSize?: SizeChoice;
}

/** The directory that receives exports. Without one they are downloaded. It is not persisted. */
export const useOutputDirectory = create<{ directory?: FileSystemDirectoryHandle }>(() => ({}));

export const useOutputSettings = createPersisted<OutputSettings>('output', {
  pictureFormat: 'png',
  videoFormat: 'mp4',
  dpi: dpiParameter.schema.parse(undefined),
});

/** Returns the settings that apply to `scene`. Those stored may have been chosen for the other. */
export function resolveImageSettings(
  storedFormat: ImageFormatId,
  scene: Scene,
): { format: ImageFormatId; isTransparent: boolean } {
  const format = isFormatAvailable(storedFormat, scene) ? storedFormat : 'png';
  return {
    format,
    isTransparent: useOutputSettings.getState().isTransparent === true && canBeTransparent(format, scene),
  };
}
