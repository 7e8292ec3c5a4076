import { Focus } from 'lucide-react';
import type { ReactNode } from 'react';
import { computeFocusDistance } from '../../../camera/light-placement.ts';
import type { Vector2 } from '../../../math/matrix2.ts';
import { roundSignificant } from '../../../math/scalars.ts';
import { DEPTH_OF_FIELD_SAMPLES } from '../../../presets/image.ts';
import { runAndReportErrors } from '../../../state/notifications.ts';
import { editPreset } from '../../../state/store.ts';
import { deactivateTool, usePointerTool } from '../../tools/pointer-tool.ts';
import { ToolCard } from '../../tools/ToolCard.tsx';
import { Button } from '../../ui/Button.tsx';
import { getLitShading, pickSurface } from './pick-surface.ts';
import { toFrameHeights } from '../../canvas-gestures.ts';

async function focusOnSurface(screenPosition: Vector2): Promise<void> {
  const { camera, offset } = await pickSurface(screenPosition);
  editPreset('mandelbox', (preset) => {
    const { lighting, samples } = preset;
    const focus = roundSignificant(computeFocusDistance(camera, offset), 4);
    return {
      shading: getLitShading(preset),
      samples: lighting.depthOfField.enabled ? samples : Math.max(samples, DEPTH_OF_FIELD_SAMPLES),
      lighting: { ...lighting, depthOfField: { ...lighting.depthOfField, enabled: true, focus } },
    };
  });
}

export function FocusTool(): ReactNode {
  const { isActive, toggle } = usePointerTool('focus', {
    release: (_, screenPoint) => void runAndReportErrors(() => focusOnSurface(toFrameHeights(screenPoint))),
  });
  return (
    <>
      <Button label="Click to focus" icon={Focus} variant="icon" isOn={isActive} onClick={toggle} />
      {isActive && (
        <ToolCard title="Focus" onClose={deactivateTool}>
          Click the surface that should be sharp. Lighting → Depth of field → Aperture sets the blur.
        </ToolCard>
      )}
    </>
  );
}
