import { capitalize } from 'es-toolkit';
import { Lightbulb, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { addLamp, SIDE_LIGHT_RADIUS } from '../../../camera/light-placement.ts';
import type { Vector2 } from '../../../math/matrix2.ts';
import { LIGHT_NAMES, listAllLights } from '../../../presets/mandelbox/lighting.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { runAndReportErrors } from '../../../state/notifications.ts';
import { editPreset, setParameter, usePreset } from '../../../state/store.ts';
import { getMarkerStyle, OverlayMarkers } from '../../tools/OverlayMarkers.tsx';
import { deactivateTool, usePointerTool } from '../../tools/pointer-tool.ts';
import { ToolCard } from '../../tools/ToolCard.tsx';
import { Button } from '../../ui/Button.tsx';
import { LightHandle } from './LightHandle.tsx';
import { getLitShading, pickSurface } from './pick-surface.ts';
import { toFrameHeights } from '../../canvas-gestures.ts';
import './lights-tool.css';

/** A longer movement between press and release is a drag, which places no lamp. In screen radii. */
const MAX_CLICK_DISTANCE = 0.03;

async function placeLamp(screenPosition: Vector2): Promise<void> {
  const { camera, offset } = await pickSurface(screenPosition);
  editPreset('mandelbox', (preset) => ({
    shading: getLitShading(preset),
    lighting: addLamp(preset.lighting, camera, useCanvasStore.getState().frame, screenPosition, offset),
  }));
}

function LightGizmos(): ReactNode {
  const lights = listAllLights(usePreset('mandelbox', (preset) => preset.lighting))
    .map((light, index) => {
      const name = LIGHT_NAMES[index]!;
      return { light, name, label: capitalize(name.replace(/\d/, ' $&')) };
    })
    .filter(({ light }) => light.enabled);
  return (
    <>
      <OverlayMarkers>
        <div className="ring-marker" style={{ ...getMarkerStyle([0, 0]), width: `${200 * SIDE_LIGHT_RADIUS}cqh` }} />
        {lights.map((props) => (
          <LightHandle key={props.name} {...props} />
        ))}
      </OverlayMarkers>
      <ToolCard title="Lights" onClose={deactivateTool}>
        <span>
          Click the surface to place a lamp, and drag one to move it.
          <span className="keyboard-only"> With Shift, a drag changes its distance.</span>
        </span>
        <span>A sun inside the ring shines from the front, and one outside it from behind.</span>
        {lights
          .filter(({ light }) => light.point)
          .map(({ name, label }) => (
            <Button
              key={name}
              label={`Remove ${label.toLowerCase()}`}
              icon={Trash2}
              onClick={() => setParameter(['lighting', name, 'enabled'], false)}
            />
          ))}
      </ToolCard>
    </>
  );
}

export function LightsTool(): ReactNode {
  const { isActive, toggle } = usePointerTool('lamps', {
    release(from, to) {
      if (Math.hypot(to[0] - from[0], to[1] - from[1]) < MAX_CLICK_DISTANCE)
        void runAndReportErrors(() => placeLamp(toFrameHeights(to)));
    },
  });
  return (
    <>
      <Button label="Place and drag lights" icon={Lightbulb} variant="icon" isOn={isActive} onClick={toggle} />
      {isActive && <LightGizmos />}
    </>
  );
}
