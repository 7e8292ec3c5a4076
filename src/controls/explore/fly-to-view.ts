import { createFlight, type Flight } from '../../animation/planning/flight.ts';
import { planFlightPath } from '../../explore/flight-path.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { setPreview, useCanvasStore } from '../../state/canvas.ts';
import { showNotification } from '../../state/notifications.ts';
import { watchForPresetChange } from '../../state/preset-change.ts';
import { getScenePreset, setPreset } from '../../state/store.ts';

/** A longer frame slows the flight, instead of skipping a part of it. */
const MAX_STEP_SECONDS = 0.25;

const waitForFrame = (): Promise<number> => new Promise(requestAnimationFrame);

async function playFlight(
  { duration, sampleCamera }: Flight,
  view: MandelboxPreset,
  signal: AbortSignal,
): Promise<void> {
  let lastTimestamp = await waitForFrame();
  for (let time = 0; time < duration && !signal.aborted;) {
    setPreview({ ...view, camera: sampleCamera(time) });
    const timestamp = await waitForFrame();
    time += Math.min(MAX_STEP_SECONDS, (timestamp - lastTimestamp) / 1000);
    lastTimestamp = timestamp;
  }
}

/**
 * Makes `view` the preset, as one undo step, and previews a flight to it from the current camera. Any other change of
 * the preset ends the flight.
 */
export async function flyToView(view: MandelboxPreset): Promise<void> {
  const gpuRenderer = useCanvasStore.getState().host?.gpuRenderer;
  // There is none while a lost device is being replaced.
  if (!gpuRenderer) return setPreset(view);
  const origin = getScenePreset('mandelbox');
  setPreview(origin);
  setPreset(view);
  using cleanup = new DisposableStack();
  cleanup.defer(() => setPreview(undefined));
  const { signal } = cleanup.use(watchForPresetChange());
  const path = await planFlightPath(origin, view, gpuRenderer, signal);
  if (path) await playFlight(createFlight(origin.camera, view.camera, path), view, signal);
  else showNotification('No open path to that view was found, so the camera jumped there.');
}
