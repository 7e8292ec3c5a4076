import { clamp } from 'es-toolkit';
import { useEffect, useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import type { Rect, Size } from '../../math/geometry.ts';
import type { Vector2 } from '../../math/matrix2.ts';
import { runAndReportErrors } from '../../state/notifications.ts';
import { getDisplayedPreset, useCanvasStore } from '../../state/canvas.ts';
import { usePresetStore } from '../../state/store.ts';
import { Portal } from '../ui/Portal.tsx';
import { withExporter } from '../../platform/browser/exporter.ts';
import { withViewportSize } from './viewport-size.ts';

const TILE_SIZE = 192;

/** The tile is rendered once the preset and the position have been unchanged for this long. */
const DEBOUNCE_MILLISECONDS = 200;

const ARROW_OFFSETS: Record<string, Vector2> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The tile of `frame` around a position that runs from (0, 0) at the top left to (1, 1). */
function computeTile([x, y]: Vector2, frame: Size): Rect {
  const [width, height] = [Math.min(TILE_SIZE, frame.width), Math.min(TILE_SIZE, frame.height)];
  return {
    x: clamp(Math.round(x * frame.width - width / 2), 0, frame.width - width),
    y: clamp(Math.round(y * frame.height - height / 2), 0, frame.height - height),
    width,
    height,
  };
}

/** A draggable 1:1 preview of one tile of the exported image. */
export function Magnifier({ size }: { size: Size }): ReactNode {
  const preset = usePresetStore((state) => state.preset);
  const preview = useCanvasStore((state) => state.preview);
  const [position, setPosition] = useState<Vector2>([0.5, 0.5]);
  const canvas = useRef<HTMLCanvasElement>(null);

  useEffect(() => {
    const abortController = new AbortController();
    const renderTile = (): Promise<void> =>
      withExporter(preset.scene, abortController.signal, async (exporter) => {
        const viewport = { frame: size, tile: computeTile(position, size), samples: preset.samples };
        const { width, height, rgba } = await exporter.renderTile(withViewportSize(getDisplayedPreset()), viewport);
        const context = Object.assign(canvas.current!, { width, height, ariaBusy: 'false' }).getContext('2d')!;
        context.putImageData(new ImageData(new Uint8ClampedArray(rgba.buffer), width), 0, 0);
      });
    canvas.current!.ariaBusy = 'true';
    const timer = setTimeout(() => runAndReportErrors(renderTile), DEBOUNCE_MILLISECONDS);
    return () => {
      clearTimeout(timer);
      abortController.abort();
    };
  }, [preset, preview, size, position]);

  const moveBy = (x: number, y: number): void => setPosition(([x0, y0]) => [clamp(x0 + x, 0, 1), clamp(y0 + y, 0, 1)]);

  function handlePointerMove({ currentTarget, pointerId, movementX, movementY }: PointerEvent<HTMLElement>): void {
    const { clientWidth, clientHeight } = currentTarget.offsetParent!;
    if (currentTarget.hasPointerCapture(pointerId)) moveBy(movementX / clientWidth, movementY / clientHeight);
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const offset = ARROW_OFFSETS[event.key];
    if (!offset) return;
    event.stopPropagation();
    moveBy(offset[0] / 50, offset[1] / 50);
  }

  return (
    <Portal name="overlay">
      <canvas
        ref={canvas}
        className="magnifier"
        aria-label="A part of the exported image at full size. Drag it, or move it with the arrow keys."
        tabIndex={0}
        width={TILE_SIZE}
        height={TILE_SIZE}
        style={{ left: `${100 * position[0]}%`, top: `${100 * position[1]}%` }}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={handlePointerMove}
        onKeyDown={handleKeyDown}
      />
    </Portal>
  );
}
