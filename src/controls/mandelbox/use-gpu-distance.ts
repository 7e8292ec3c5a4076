import { isGpuOnly } from '../../presets/mandelbox/shader-code.ts';
import { useEffect } from 'react';
import type { MandelboxRenderer } from '../../renderers/mandelbox/renderer.ts';
import { getActiveRenderer, useCanvasStore } from '../../state/canvas.ts';
import { usePreset } from '../../state/store.ts';
import { useIsShaderAllowed } from './shader-editor/permissions.ts';
import { useFlightStore } from './camera-controller.ts';

/** Reads the distance to the surface back from the GPU after each view change, while a user distance function runs. */
export function useGpuDistance(): void {
  const hasFunction = usePreset('mandelbox', isGpuOnly);
  const isAllowed = useIsShaderAllowed();
  useEffect(() => {
    if (!hasFunction || !isAllowed) return;
    let isBusy = false;
    const unsubscribe = useCanvasStore.subscribe(async () => {
      const renderer = getActiveRenderer<MandelboxRenderer>('mandelbox');
      if (
        isBusy ||
        !renderer?.displayedPreset ||
        renderer.displayedPreset === useFlightStore.getState().gpuSample?.preset
      )
        return;
      isBusy = true;
      // A rejection is ignored, because the scene has already reported its cause.
      const [result] = await Promise.allSettled([renderer.pickSurface([0, 0])]);
      if (result.status === 'fulfilled') useFlightStore.setState({ gpuSample: result.value });
      isBusy = false;
    });
    return () => {
      unsubscribe();
      useFlightStore.setState({ gpuSample: undefined });
    };
  }, [hasFunction, isAllowed]);
}
