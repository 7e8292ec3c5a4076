import { union } from 'es-toolkit';
import { exportPreset } from '../../formats/files.ts';
import type { WriteOptions, ExportResult } from '../../formats/format.ts';
import { EXPORT_NOTES } from '../../formats/mandelbulb3d/export-notes.ts';
import type { Size } from '../../math/geometry.ts';
import { createCheckpoint } from '../../math/time-slices.ts';
import { DEFAULT_IMAGE } from '../../presets/image.ts';
import type { Preset } from '../../presets/preset.ts';
import { writeLink } from '../../state/link.ts';
import { showNotification } from '../../state/notifications.ts';
import { createPersisted } from '../../state/persisted.ts';
import { useCanvasStore } from '../../state/canvas.ts';
import { getExportedPreset } from '../../state/exported-preset.ts';
import { getCurrentPreset } from '../../state/store.ts';
import { copyText } from '../../platform/browser/clipboard.ts';
import { downloadFile } from '../../platform/browser/files.ts';
import { withViewportSize } from '../output/viewport-size.ts';
import { getFileBaseName } from './file-name.ts';

const useExportNotes = createPersisted('export-notes', { shownIds: [] as string[] });

/** Removes each of `EXPORT_NOTES` that an earlier notification showed. The options dialog always lists them. */
function omitShownNotes(warnings: string[]): string[] {
  const { shownIds } = useExportNotes.getState();
  const notes = Object.entries(EXPORT_NOTES).filter(([, note]) => warnings.includes(note));
  useExportNotes.setState({
    shownIds: union(
      shownIds,
      notes.map(([id]) => id),
    ),
  });
  return warnings.filter((warning) => !notes.some(([id, note]) => note === warning && shownIds.includes(id)));
}

/** Other formats need a size: `image`, or else the default size with the canvas's aspect ratio. */
export function getPresetSize({ image }: Preset): Size {
  const { width, height } = useCanvasStore.getState().frame;
  const scale = DEFAULT_IMAGE.width / Math.max(width, height);
  return image ?? { width: Math.round(width * scale), height: Math.round(height * scale) };
}

/** Encodes the displayed preset in the format of `extension`. */
export async function exportCurrentPreset(extension: string, options: WriteOptions = {}): Promise<ExportResult> {
  const preset = getExportedPreset();
  if (extension === '.json') return exportPreset(preset, extension, options);
  const { size = getPresetSize(preset) } = options;
  if (preset.scene === 'mandelbox')
    return exportPreset(withViewportSize(preset), extension, { checkpoint: createCheckpoint(), ...options, size });
  // The other 2D formats are location files, which need a number of iterations and reject Julia sets.
  if (preset.maxIterations !== 'auto' || preset.julia) {
    return exportPreset(preset, extension, { ...options, size });
  }
  const { computeIterationLimit } = await import('./iteration-limit.ts');
  const { iterations, warnings } = await computeIterationLimit(preset, size);
  const result = await exportPreset({ ...preset, maxIterations: iterations }, extension, { ...options, size });
  return { ...result, warnings: [...warnings, ...result.warnings] };
}

export async function downloadPreset(extension: string, options?: WriteOptions): Promise<void> {
  const name = getFileBaseName(getCurrentPreset()) + extension;
  const { bytes, warnings } = await exportCurrentPreset(extension, options);
  downloadFile(name, bytes);
  showNotification(`Exported ${name}.`, { details: omitShownNotes(warnings) });
}

export async function copyForMandelbulb3D(options?: WriteOptions): Promise<void> {
  const result = exportCurrentPreset('.txt', options);
  await copyText(result.then(({ bytes }) => new TextDecoder().decode(bytes)));
  showNotification('Copied. Paste it into Mandelbulb3D.', { details: omitShownNotes((await result).warnings) });
}

export async function copyAsJsx(): Promise<void> {
  const preset = getExportedPreset();
  await copyText(import('../../formats/jsx.ts').then(({ writeJsx }) => writeJsx(preset)));
  showNotification('Copied a React Three Fiber component.');
}

export async function copyLink(query = ''): Promise<void> {
  const link = writeLink(getExportedPreset());
  await copyText(link.then(({ fragment }) => new URL(query + fragment, location.href).href));
  const { isImageOmitted } = await link;
  showNotification('Link copied.', {
    details: isImageOmitted ? ['Your image is too large for a link. A preset file keeps it.'] : [],
  });
}
