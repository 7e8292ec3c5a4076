import { useEffect } from 'react';
import { hasIncompleteLights, usesMandelbulb3dShading } from '../../presets/mandelbox/lighting.ts';
import { showError } from '../../state/notifications.ts';
import { usePreset, usePresetStore } from '../../state/store.ts';

async function completeCurrentLights(): Promise<void> {
  const { completeImportedLights } = await import('../../formats/mandelbulb3d/imported-lighting.ts');
  // The image does not change, so this is not an undo step.
  usePresetStore.setState(({ preset }) => ({
    preset: preset.scene === 'mandelbox' ? completeImportedLights(preset) : preset,
  }));
}

/** Stores the lights that the renderer adds to an import by version 0.1, so that the panel shows them. */
export function useCompleteLights(): void {
  const isIncomplete = usePreset(
    'mandelbox',
    (preset) => usesMandelbulb3dShading(preset) && hasIncompleteLights(preset),
  );
  useEffect(() => {
    if (isIncomplete) completeCurrentLights().catch(showError);
  }, [isIncomplete]);
}
