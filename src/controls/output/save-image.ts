import { createPresetMetadata } from '../../formats/image/png-preset.ts';
import type { Size } from '../../math/geometry.ts';
import { createImageOutput } from '../../output/encoders/image-encoder.ts';
import { assertSizeSupported, imageFormats, type ImageFormatId } from '../../output/encoders/image-formats.ts';
import { writeImage } from '../../output/image-writer.ts';
import { getDefaultSize, isPanorama } from '../../presets/panorama.ts';
import type { Preset } from '../../presets/preset.ts';
import { createRenderPreset } from '../../presets/render-preset.ts';
import { useCanvasStore } from '../../state/canvas.ts';
import { runExport } from './exports.ts';
import { resolveImageSettings, useOutputSettings } from './settings.ts';
import { withViewportSize } from './viewport-size.ts';

export function saveImage(
  preset: Preset,
  size: Size,
  formatId: ImageFormatId = useOutputSettings.getState().pictureFormat,
): Promise<void> {
  const { dpi } = useOutputSettings.getState();
  const { format, isTransparent } = resolveImageSettings(formatId, preset.scene);
  assertSizeSupported(format, size);
  const rendered = createRenderPreset(withViewportSize(preset), size);
  const job = {
    preset: rendered,
    size,
    samples: preset.samples,
    format,
    isTransparent,
    dpi,
    texts: createPresetMetadata(rendered),
  };
  return runExport({
    label: `Image, ${size.width} × ${size.height}`,
    preset,
    extension: imageFormats[format].extension,
    nameSuffix: format === 'depth' ? '-depth' : '',
    write: (exporter, destination, onProgress) =>
      writeImage(exporter, job, createImageOutput(destination.write), { onProgress }),
  });
}

/** Saves `preset` at the size of its frame, or else of the canvas, unless it is a panorama. */
export function saveScreenshot(preset: Preset): Promise<void> {
  const size = preset.image || isPanorama(preset) ? getDefaultSize(preset) : useCanvasStore.getState().frame;
  const { pictureFormat } = useOutputSettings.getState();
  // A depth map does not show what is on screen.
  return saveImage(preset, size, pictureFormat === 'depth' ? 'png' : pictureFormat);
}
