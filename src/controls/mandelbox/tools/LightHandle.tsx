import { clamp } from 'es-toolkit';
import { Lightbulb, Sun } from 'lucide-react';
import { useRef, type PointerEvent, type ReactNode } from 'react';
import { getHandlePosition, moveHandle, scaleLampDistance } from '../../../camera/light-placement.ts';
import type { Vector2 } from '../../../math/matrix2.ts';
import type { Light, LightLayout } from '../../../presets/mandelbox/lighting.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { endUndoGroup, setParameter, usePreset } from '../../../state/store.ts';
import { toFrameHeights, getEventPosition } from '../../canvas-gestures.ts';
import { getMarkerStyle } from '../../tools/OverlayMarkers.tsx';

interface LightHandleProps {
  name: LightLayout['name'];
  label: string;
  light: Light;
}

/** The handle of a lamp outside the view stays this far inside the frame, in frame heights. */
const EDGE_MARGIN = 0.1;
const DISTANCE_DOUBLINGS_PER_FRAME_HEIGHT = 2;

/** A marker that a drag moves `light` with. With Shift, a vertical drag moves a lamp along its camera ray. */
export function LightHandle({ name, label, light }: LightHandleProps): ReactNode {
  const camera = usePreset('mandelbox', (preset) => preset.camera);
  const frame = useCanvasStore((state) => state.frame);
  const lastPositionRef = useRef<Vector2>([0, 0]);
  const [maxX, maxY] = [frame.width / frame.height / 2 - EDGE_MARGIN, 0.5 - (light.point ? EDGE_MARGIN : 0)];
  const [x, y] = getHandlePosition(light, camera, frame) ?? [0, -maxY];

  function handlePointerDown(event: PointerEvent): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    lastPositionRef.current = toFrameHeights(getEventPosition(event));
    endUndoGroup();
  }

  function handlePointerMove(event: PointerEvent): void {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const position = toFrameHeights(getEventPosition(event));
    const factor = 2 ** (DISTANCE_DOUBLINGS_PER_FRAME_HEIGHT * (position[1] - lastPositionRef.current[1]));
    lastPositionRef.current = position;
    const movedLight =
      event.shiftKey && light.point
        ? scaleLampDistance(light, camera, frame, factor)
        : moveHandle(light, camera, frame, position);
    setParameter(['lighting', name], movedLight, 'light');
  }

  const Icon = light.point ? Lightbulb : Sun;
  return (
    <div
      className="light-handle"
      style={getMarkerStyle([2 * clamp(x, -maxX, maxX), 2 * clamp(y, -maxY, maxY)])}
      onPointerDown={handlePointerDown}
      onPointerMove={handlePointerMove}
    >
      <Icon className="light-marker" style={{ color: light.colour }} aria-hidden />
      <span className="surface">{label}</span>
    </div>
  );
}
