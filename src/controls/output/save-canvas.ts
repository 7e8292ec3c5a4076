import { createPresetMetadata } from '../../formats/image/png-preset.ts';
import { writeTextChunk } from '../../formats/image/png-text.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { Preset } from '../../presets/preset.ts';
import { createRenderPreset } from '../../presets/render-preset.ts';
import { fallbackScenes, type FallbackScene } from '../../renderers/webgl/fallback-scenes.ts';
import { showNotification } from '../../state/notifications.ts';
import { redrawCanvas, getDisplayedPreset, useCanvasStore } from '../../state/canvas.ts';
import { getExportedPreset } from '../../state/exported-preset.ts';
import { downloadFile } from '../../platform/browser/files.ts';
import { getFileBaseName } from '../files/file-name.ts';

/** The length of a PNG's signature and IHDR chunk, after which any text chunk may follow. */
const PNG_HEADER_BYTES = 33;

/** The screenshot on WebGL2: downloads the canvas as a PNG that holds the displayed preset. */
export async function saveCanvas(): Promise<void> {
  const { shaderError } = useCanvasStore.getState();
  if (shaderError) throw shaderError;
  const canvas = redrawCanvas();
  if (!canvas) throw new InputError('The canvas is not ready for a screenshot. Try again once it shows the view.');
  const preset = getExportedPreset(getDisplayedPreset());
  const { rejectionReason } = (fallbackScenes[preset.scene] as FallbackScene<Preset>).checkSupport(preset, canvas);
  if (rejectionReason) throw new InputError(rejectionReason);
  const texts = createPresetMetadata(createRenderPreset(preset, canvas));
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png) throw new InputError('The browser could not encode the canvas as a PNG.');
  const chunks = Object.entries(texts).map(([keyword, text]) => writeTextChunk(keyword, text) as BlobPart);
  const name = `${getFileBaseName(preset)}.png`;
  downloadFile(name, new Blob([png.slice(0, PNG_HEADER_BYTES), ...chunks, png.slice(PNG_HEADER_BYTES)]));
  showNotification(`Saved ${name}`);
}
