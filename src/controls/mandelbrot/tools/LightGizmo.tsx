import { Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Vector2 } from '../../../math/matrix2.ts';
import { toDegrees, toRadians } from '../../../math/scalars.ts';
import { getDefault } from '../../../parameters/declare.ts';
import { colouringParameter } from '../../../presets/mandelbrot/colouring.ts';
import { getScenePreset, setParameter, usePreset } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { getMarkerStyle, OverlayMarkers } from '../../tools/OverlayMarkers.tsx';
import { usePointerTool } from '../../tools/pointer-tool.ts';

const { fields } = colouringParameter.fields.relief;

/** In screen radii. The gizmo maps the hemisphere to a disc: `lightHeight` is 90° at its centre and 0° at this radius. */
const HORIZON_RADIUS = 0.8;

function moveLightTo([x, y]: Vector2): void {
  const { relief } = getScenePreset('mandelbrot').look;
  const nextRelief = {
    ...relief,
    strength: relief.strength || getDefault(fields.strength),
    lightAngle: Math.round(toDegrees(Math.atan2(y, x))),
    lightHeight: Math.max(fields.lightHeight.min, Math.round(90 * (1 - Math.hypot(x, y) / HORIZON_RADIUS))),
  };
  setParameter(['look', 'relief'], nextRelief, 'light');
}

export function LightGizmo(): ReactNode {
  const { isActive, toggle } = usePointerTool('light', { drag: (_, to) => moveLightTo(to) });
  const { lightAngle, lightHeight } = usePreset('mandelbrot', (preset) => preset.look.relief);
  const [radians, radius] = [toRadians(lightAngle), HORIZON_RADIUS * (1 - lightHeight / 90)];
  return (
    <>
      <Button label="Drag the light" icon={Sun} variant="icon" isOn={isActive} onClick={toggle} />
      {isActive && (
        <OverlayMarkers>
          <div className="ring-marker" style={{ ...getMarkerStyle([0, 0]), width: `${100 * HORIZON_RADIUS}cqh` }} />
          <Sun
            className="light-marker"
            style={getMarkerStyle([radius * Math.cos(radians), radius * Math.sin(radians)])}
          />
        </OverlayMarkers>
      )}
    </>
  );
}
