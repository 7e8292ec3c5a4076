import { delay } from 'es-toolkit';
import { useEffect, useState, type ReactNode } from 'react';
import { LowPrecisionDecimal } from '../../../bignum/decimal.ts';
import type { Vector2 } from '../../../math/matrix2.ts';
import { PixelStatus } from '../../../materials/mandelbrot/result.ts';
import type { PixelResult } from '../../../renderers/mandelbrot/readback.ts';
import type { MandelbrotRenderer } from '../../../renderers/mandelbrot/renderer.ts';
import { runAndReportErrors } from '../../../state/notifications.ts';
import { getActiveRenderer, useCanvasStore } from '../../../state/canvas.ts';
import { usePreset } from '../../../state/store.ts';
import { Portal } from '../../ui/Portal.tsx';
import { useCursor } from './cursor.ts';

/** The minimum interval between readbacks. They are asynchronous, and block no frame. */
const READBACK_INTERVAL_MILLISECONDS = 80;

const getRenderer = (): MandelbrotRenderer | undefined => getActiveRenderer<MandelbrotRenderer>('mandelbrot');

const formatCount = (count: number, decimalCount = 0): string =>
  count.toLocaleString('en', { minimumFractionDigits: decimalCount, maximumFractionDigits: decimalCount });

function formatPixelResult({ status, count, fraction, distance }: PixelResult): string {
  if (status === PixelStatus.interior) return count > 0 ? `Interior, period ${formatCount(count)}` : 'Interior';
  if (status === PixelStatus.outOfIterations) return 'No escape';
  if (status === PixelStatus.pending) return '';
  return `Count ${formatCount(count + fraction, 2)}, distance ${new LowPrecisionDecimal(distance.toPrecision(3)).toString()} px`;
}

async function readCursorText(): Promise<string> {
  const {
    position: [x, y],
    isOver,
  } = useCursor.getState();
  const { width, height } = getRenderer()?.framebuffer.size ?? { width: 0, height: 0 };
  const pixel: Vector2 = [Math.floor((width + x * height) / 2), Math.floor(((1 - y) * height) / 2)];
  if (!isOver || Math.min(...pixel) < 0 || pixel[0] >= width || pixel[1] >= height) return '';
  const [result] = await getRenderer()!.readPixelResults([pixel]);
  return formatPixelResult(result!);
}

/** Describes the pixel under the cursor. Each cursor or canvas change schedules a readback; they run one at a time. */
function useCursorText(): string {
  const [text, setText] = useState('');
  useEffect(() => {
    let isScheduled = false;
    let readQueue = Promise.resolve();
    function scheduleRead(): void {
      if (isScheduled) return;
      isScheduled = true;
      readQueue = readQueue.then(async () => {
        await delay(READBACK_INTERVAL_MILLISECONDS);
        isScheduled = false;
        await runAndReportErrors(async () => setText(await readCursorText()));
      });
    }
    const unsubscribers = [useCursor.subscribe(scheduleRead), useCanvasStore.subscribe(scheduleRead)];
    return () => unsubscribers.forEach((unsubscribe) => unsubscribe());
  }, []);
  return text;
}

export function PixelInfo(): ReactNode {
  const radius = usePreset('mandelbrot', ({ view }) => view.radius);
  const limit = useCanvasStore(() => getRenderer()?.limit);
  const cursorText = useCursorText();
  return (
    <Portal name="status">
      <span title="The radius: half the height of the image">
        Depth {new LowPrecisionDecimal(radius).toSignificantDigits(3).toString()}
      </span>
      {limit ? <span title="The iteration limit in use">{formatCount(limit)} iterations</span> : null}
      {cursorText && <span className="pixel-info">{cursorText}</span>}
    </Portal>
  );
}
