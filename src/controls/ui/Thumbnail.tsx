import { useEffect, useRef, type ReactNode } from 'react';
import type { Pixels } from '../../formats/image/pixels.ts';
import type { Size } from '../../math/geometry.ts';

/** Displays 8-bit `pixels` of `size`, or a placeholder while they are undefined. */
export function Thumbnail({ pixels, size }: { pixels?: Pixels; size: Size }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const context = canvas.current!.getContext('2d')!;
    context.reset();
    if (pixels) context.putImageData(new ImageData(new Uint8ClampedArray(pixels.rgba.buffer), pixels.width), 0, 0);
  }, [pixels]);
  return <canvas ref={canvas} aria-busy={!pixels} style={{ background: 'var(--raised)' }} {...size} />;
}
