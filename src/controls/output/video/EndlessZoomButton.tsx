import { Infinity as InfinityIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { InputError } from '../../../parameters/input-error.ts';
import { startWorker } from '../../../platform/browser/browser-host.ts';
import { WorkerPool } from '../../../renderers/worker-pool.ts';
import type { WorkerTasks } from '../../../renderers/worker-tasks.ts';
import { hasWebGpu, useCanvasStore } from '../../../state/canvas.ts';
import { watchForPresetChange } from '../../../state/preset-change.ts';
import { editPreset, getScenePreset } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { usePlayhead } from './playhead.ts';

/** A change of the view cancels the search. */
async function addEndlessZoom(): Promise<void> {
  const preset = getScenePreset('mandelbrot');
  using pool = new WorkerPool<WorkerTasks>(startWorker, 1);
  using presetChange = watchForPresetChange();
  const { signal } = presetChange;
  signal.addEventListener('abort', () => pool.dispose(signal.reason));
  const zoom = await pool.run((tasks) => tasks.createEndlessZoom(preset));
  if (!zoom)
    throw new InputError('No repeating pattern was found here. Centre the view on a spiral or a branch point.');
  editPreset('mandelbrot', () => zoom);
  usePlayhead.setState({ time: 0 });
}

export function EndlessZoomButton(): ReactNode {
  const [isSearching, setIsSearching] = useState(false);
  const isAvailable = useCanvasStore(hasWebGpu);
  function startSearch(): Promise<void> {
    setIsSearching(true);
    return addEndlessZoom().finally(() => setIsSearching(false));
  }
  const label = isAvailable ? 'Endless zoom' : 'Endless zoom (needs WebGPU)';
  return (
    <Button
      label={isSearching ? 'Finding a pattern…' : label}
      icon={InfinityIcon}
      disabled={isSearching || !isAvailable}
      onClick={startSearch}
    />
  );
}
