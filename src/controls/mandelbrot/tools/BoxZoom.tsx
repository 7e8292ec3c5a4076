import { ScanSearch } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Vector2 } from '../../../math/matrix2.ts';
import { panTo } from '../../../camera/navigation.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { getScenePreset } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { zoomWithinLimit } from '../zoom-limit.ts';
import { getMarkerStyle, OverlayMarkers } from '../../tools/OverlayMarkers.tsx';
import { deactivateTool, usePointerTool } from '../../tools/pointer-tool.ts';

/** In screen radii. */
interface Box {
  centre: Vector2;
  width: number;
  height: number;
}

/** In screen radii. A smaller box is treated as a click, and ignored. */
const MIN_BOX_SIZE = 0.015;

const createBox = ([x0, y0]: Vector2, [x1, y1]: Vector2): Box => ({
  centre: [(x0 + x1) / 2, (y0 + y1) / 2],
  width: Math.abs(x1 - x0),
  height: Math.abs(y1 - y0),
});

function zoomToBox({ centre, width, height }: Box): void {
  if (Math.max(width, height) < MIN_BOX_SIZE) return;
  const { frame } = useCanvasStore.getState();
  const factor = 2 / Math.max(height, (width * frame.height) / frame.width);
  zoomWithinLimit(factor, [0, 0], undefined, panTo(getScenePreset('mandelbrot').view, centre));
  deactivateTool();
}

export function BoxZoom(): ReactNode {
  const [box, setBox] = useState<Box>();
  const { isActive, toggle } = usePointerTool('box', {
    shouldCapture: (event) => event.shiftKey,
    drag: (from, to) => setBox(createBox(from, to)),
    release(from, to) {
      setBox(undefined);
      zoomToBox(createBox(from, to));
    },
    cancel: () => setBox(undefined),
  });
  return (
    <>
      <Button
        label="Box zoom"
        title="Box zoom (Shift and drag)"
        icon={ScanSearch}
        variant="icon"
        isOn={isActive}
        onClick={toggle}
      />
      {box && (
        <OverlayMarkers>
          <div
            className="zoom-box"
            style={{ ...getMarkerStyle(box.centre), width: `${50 * box.width}cqh`, height: `${50 * box.height}cqh` }}
          />
        </OverlayMarkers>
      )}
    </>
  );
}
