import { CircleDashed, House } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import type { Vector2 } from '../../math/matrix2.ts';
import { panTo } from '../../camera/navigation.ts';
import type { View2D } from '../../presets/mandelbrot/view.ts';
import type { MandelbrotRenderer } from '../../renderers/mandelbrot/renderer.ts';
import { isEmbedded } from '../../state/link.ts';
import { showNotification } from '../../state/notifications.ts';
import { hasWebGpu, getActiveRenderer, useCanvasStore } from '../../state/canvas.ts';
import { editPreset, getScenePreset } from '../../state/store.ts';
import { ExploreTools } from '../explore/ExploreTools.tsx';
import { useKeyPress, useKeysHeld } from '../keys/use-keys.ts';
import { useCanvasGestures } from '../canvas-gestures.ts';
import { Button } from '../ui/Button.tsx';
import { Portal } from '../ui/Portal.tsx';
import { resetView } from './reset-view.ts';
import { ColouringPicker } from './ColouringPicker.tsx';
import { zoomWithinLimit } from './zoom-limit.ts';

const PAN_RADII_PER_SECOND = 1.5;
const DOUBLINGS_PER_SECOND = 2;
const DOUBLE_CLICK_ZOOM = 4;
/** A stretch below this magnitude is not visible. */
const MIN_VISIBLE_STRETCH = 1e-3;

/** Pan and zoom of the 2D view, by pointer and keyboard. */
export function MandelbrotControls(): ReactNode {
  const panView = useWholePixelPan();
  const canAutoSkew = useCanvasStore(hasWebGpu);
  useCanvasGestures({
    drag: (from, to) => panView([from[0] - to[0], from[1] - to[1]]),
    zoom: zoomAtPixel,
    doubleClick: (anchor, event) => zoomAtPixel(event.shiftKey ? 1 / DOUBLE_CLICK_ZOOM : DOUBLE_CLICK_ZOOM, anchor),
  });
  useKeysHeld(['panLeft', 'panRight', 'panUp', 'panDown', 'zoomIn', 'zoomOut'], (getAxis, seconds) => {
    const distance = PAN_RADII_PER_SECOND * seconds;
    panView([getAxis('panRight', 'panLeft') * distance, getAxis('panUp', 'panDown') * distance]);
    const doublings = getAxis('zoomIn', 'zoomOut') * DOUBLINGS_PER_SECOND * seconds;
    if (doublings !== 0) zoomAtPixel(2 ** doublings, [0, 0]);
  });
  useKeyPress('home', () => resetView());
  return (
    <Portal name="tools">
      <Button label="Home view" icon={House} variant="icon" shortcut="home" onClick={() => resetView()} />
      <ColouringPicker />
      {!isEmbedded() && <ExploreTools scene="mandelbrot" />}
      {canAutoSkew && (
        <Button
          label="Make the view round"
          title="Find the stretch that makes this view look round"
          icon={CircleDashed}
          variant="icon"
          onClick={applyAutoSkew}
        />
      )}
    </Portal>
  );
}

async function applyAutoSkew(): Promise<void> {
  const { view } = getScenePreset('mandelbrot');
  const skew = await getActiveRenderer<MandelbrotRenderer>('mandelbrot')?.computeAutoSkew();
  if (!skew || view !== getScenePreset('mandelbrot').view) return;
  if (Math.abs(skew.stretch) + Math.abs(view.stretch) < MIN_VISIBLE_STRETCH)
    showNotification('This view is round already.');
  else editPreset('mandelbrot', () => ({ view: { ...view, ...skew } }));
}

function updateView(transformView: (view: View2D) => View2D): void {
  editPreset('mandelbrot', ({ view }) => ({ view: transformView(view) }), 'navigate');
}

/** The renderer reuses pixels only after a whole-pixel pan, so the fractional part carries over to the next call. */
function useWholePixelPan(): (offset: Vector2) => void {
  const remainderRef = useRef<Vector2>([0, 0]);
  return ([right, up]) => {
    const pixelsPerRadius = useCanvasStore.getState().frame.height / 2;
    const [x, y] = [remainderRef.current[0] + right * pixelsPerRadius, remainderRef.current[1] + up * pixelsPerRadius];
    const [wholeX, wholeY] = [Math.round(x), Math.round(y)];
    remainderRef.current = [x - wholeX, y - wholeY];
    if (wholeX || wholeY) updateView((view) => panTo(view, [wholeX / pixelsPerRadius, wholeY / pixelsPerRadius]));
  };
}

function zoomAtPixel(factor: number, anchor: Vector2): void {
  zoomWithinLimit(factor, snapToPixelCentre(anchor), 'navigate');
}

/** A 2× zoom about a pixel centre reuses existing samples. The image centre is not snapped, so it stays fixed. */
function snapToPixelCentre([x, y]: Vector2): Vector2 {
  if (x === 0 && y === 0) return [0, 0];
  const { width, height } = useCanvasStore.getState().frame;
  const snapCoordinate = (radii: number, pixelCount: number): number =>
    (2 * Math.floor((radii * height + pixelCount) / 2) + 1 - pixelCount) / height;
  return [snapCoordinate(x, width), snapCoordinate(y, height)];
}
