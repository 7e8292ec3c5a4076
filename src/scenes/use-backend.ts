import { useEffect, useState } from 'react';
import { showNotification } from '../state/notifications.ts';
import { useCanvasStore } from '../state/canvas.ts';
import type { GraphicsBackend } from '../platform/browser/backend.ts';
import { retryDeviceRequest } from '../platform/browser/device-retry.ts';
import { openWebGpu } from '../platform/browser/webgpu.ts';

export type BackendState =
  | { phase: 'opening' | 'missing' | 'failing' }
  /** `generation` is the number of lost devices. `scale` multiplies the pixel ratio, and halves on each out-of-memory error. */
  | { phase: 'open'; backend: GraphicsBackend; generation: number; scale: number };

/** Recovery stops after this many consecutive devices were each lost within `MIN_STABLE_MILLISECONDS`. */
const MAX_CONSECUTIVE_LOSSES = 3;
const MIN_STABLE_MILLISECONDS = 10_000;

/** Opens the graphics backend, and replaces it after each device loss, from which three cannot recover. */
export function useGraphicsBackend(): BackendState {
  const [state, setState] = useState<BackendState>({ phase: 'opening' });
  useEffect(() => void runDeviceRecovery(setState), []);
  return state;
}

async function openPreferredBackend(): Promise<GraphicsBackend | undefined> {
  const hadWebGpu = useCanvasStore.getState().adapter?.hasWebGpu;
  const backend = await (hadWebGpu ? retryDeviceRequest(openWebGpu) : openWebGpu().catch(() => undefined));
  return backend ?? (await import('../platform/browser/webgl.ts')).openWebGl();
}

async function runDeviceRecovery(onStateChange: (state: BackendState) => void): Promise<void> {
  let scale = 1;
  for (let generation = 0, consecutiveLossCount = 0; consecutiveLossCount < MAX_CONSECUTIVE_LOSSES; generation++) {
    const backend = await openPreferredBackend();
    if (!backend) return onStateChange({ phase: generation === 0 ? 'missing' : 'failing' });
    const openTime = performance.now();
    useCanvasStore.setState({ adapter: backend.adapter });
    onStateChange({ phase: 'open', backend, generation, scale });

    const lossReason = await backend.lost;
    useCanvasStore.setState({ host: undefined, status: { isFinished: false } });
    onStateChange({ phase: 'opening' });
    if (lossReason === 'out-of-memory') {
      scale /= 2;
      showNotification('The GPU ran out of memory.', {
        details: ['Until the next reload, the view is drawn with fewer pixels.'],
      });
    } else showNotification('The GPU was reset, and the view is being drawn again.');
    consecutiveLossCount = performance.now() - openTime < MIN_STABLE_MILLISECONDS ? consecutiveLossCount + 1 : 0;
  }
  onStateChange({ phase: 'failing' });
}
