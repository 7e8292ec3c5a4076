import { useEffect, useRef, type ReactNode } from 'react';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { InsetRenderer } from './inset-renderer.ts';

/** In CSS pixels. */
export const INSET_SIZE = { width: 240, height: 160 };

/** A small canvas that renders `preset`, independently of the main viewport. */
export function Inset({ preset, label }: { preset: MandelbrotPreset; label: string }): ReactNode {
  const host = useCanvasStore((state) => state.host);
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const rendererRef = useRef<InsetRenderer>(undefined);

  useEffect(() => {
    if (!host) return;
    const renderer = (rendererRef.current = new InsetRenderer(host, canvasRef.current!));
    return () => renderer.dispose();
  }, [host]);

  useEffect(() => {
    if (!host) return;
    const { frame, element } = useCanvasStore.getState();
    // Uses the pixel ratio of the main viewport, which the user may have reduced for a slow GPU.
    const scale = frame.height / element!.clientHeight;
    rendererRef.current?.setPreset(preset, {
      width: Math.ceil(INSET_SIZE.width * scale),
      height: Math.ceil(INSET_SIZE.height * scale),
    });
  }, [host, preset]);

  return <canvas ref={canvasRef} className="inset" role="img" aria-label={label} style={INSET_SIZE} />;
}
