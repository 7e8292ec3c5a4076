import { create } from 'zustand';
import type { Exporter } from '../../output/exporter.ts';
import { DeviceLostError, GpuMemoryError } from '../../output/gpu-failure.ts';
import { trackProgress, type Progress } from '../../output/progress.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { Preset } from '../../presets/preset.ts';
import type { ProgressCallback } from '../../renderers/scene-renderer.ts';
import { getDisplayedPreset, useCanvasStore } from '../../state/canvas.ts';
import { showNotification } from '../../state/notifications.ts';
import { getFileBaseName } from '../files/file-name.ts';
import { useOutputDirectory } from './settings.ts';
import { openDestination, type Destination } from '../../platform/browser/destination.ts';

interface RunningExport extends Partial<Progress> {
  id: number;
  label: string;
  cancel(): void;
}

interface ExportRequest {
  label: string;
  preset: Preset;
  extension: string;
  /** Follows the preset's name in the file name. */
  nameSuffix?: string;
  write(exporter: Exporter, destination: Destination, onProgress: ProgressCallback): Promise<void>;
}

export const useExports = create<{ exports: RunningExport[] }>(() => ({ exports: [] }));

/** Each out-of-memory error splits a tile into 4 times as many subtiles, up to this count. */
const MAX_SUBTILE_COUNT = 64;

let nextId = 0;

/** Queues an export, reports its progress in `useExports`, and saves its file. It is retried after one device loss. */
export async function runExport({ label, preset, extension, nameSuffix = '', write }: ExportRequest): Promise<void> {
  const id = nextId++;
  const abortController = new AbortController();
  const { signal } = abortController;
  const updateExports = (edit: (exports: RunningExport[]) => RunningExport[]): void =>
    useExports.setState(({ exports }) => ({ exports: edit(exports) }));
  const updateEntry = (progress: Partial<Progress>): void =>
    updateExports((exports) => exports.map((entry) => (entry.id === id ? { ...entry, ...progress } : entry)));
  const onProgress = trackProgress(updateEntry);

  async function runAttempt(subtileCount: number, canRetryDeviceLoss: boolean): Promise<void> {
    const { withExporter } = await import('../../platform/browser/exporter.ts');
    const destination = await openDestination(
      getFileBaseName(preset) + nameSuffix,
      extension,
      useOutputDirectory.getState().directory,
    );
    try {
      await withExporter(preset.scene, signal, (exporter) => write(exporter, destination, onProgress), subtileCount);
      signal.throwIfAborted();
    } catch (error) {
      await destination.discard();
      if (error instanceof DeviceLostError && canRetryDeviceLoss) {
        showNotification('The GPU was reset, and the export starts again.');
        return runAttempt(subtileCount, false);
      }
      if (!(error instanceof GpuMemoryError)) throw error;
      if (subtileCount === MAX_SUBTILE_COUNT)
        throw new InputError('The GPU has too little memory for this. Try a smaller size.');
      showNotification('The GPU ran out of memory, and the export starts again in smaller tiles.');
      return runAttempt(4 * subtileCount, canRetryDeviceLoss);
    }
    await destination.commit();
    showNotification(`Saved ${destination.name}`);
  }

  updateExports((exports) => [
    ...exports,
    { id, label, timeLeft: 'waiting for another export', cancel: () => abortController.abort() },
  ]);
  useCanvasStore.setState({ pausedPreset: getDisplayedPreset() });
  function removeEntry(): void {
    updateExports((exports) => exports.filter((entry) => entry.id !== id));
    if (useExports.getState().exports.length === 0) useCanvasStore.setState({ pausedPreset: undefined });
  }
  // A cancelled export can still be waiting for a shader to compile.
  signal.addEventListener('abort', removeEntry);
  const confirmUnload = (event: Event): void => event.preventDefault();
  addEventListener('beforeunload', confirmUnload);
  try {
    // The lock queues exports, and a browser does not freeze a hidden tab that holds one.
    // Only secure contexts have locks.
    function startExport(): Promise<void> {
      updateEntry({ timeLeft: undefined });
      return runAttempt(1, true);
    }
    await (navigator.locks?.request('fractal-studio.export', { signal }, startExport) ?? startExport());
  } finally {
    removeEventListener('beforeunload', confirmUnload);
    removeEntry();
  }
}
