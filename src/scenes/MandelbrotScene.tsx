import { useFrame } from '@react-three/fiber';
import type { ReactNode } from 'react';
import { useCanvasStore } from '../state/canvas.ts';
import { getScenePreset } from '../state/store.ts';
import { RendererQuad, type SceneProps } from './RendererQuad.tsx';

/** The 2D scene: escape-time fractals, with palette cycling. */
export function MandelbrotScene(props: SceneProps): ReactNode {
  usePaletteCycling();
  return <RendererQuad scene="mandelbrot" {...props} />;
}

/** While the palette cycles, advances `cyclingSeconds` and requests the next frame. A preview has its own phase. */
function usePaletteCycling(): void {
  useFrame(({ invalidate }) => {
    if (getScenePreset('mandelbrot').look.cycling === 0 || useCanvasStore.getState().preview) return;
    useCanvasStore.setState({ cyclingSeconds: performance.now() / 1000 });
    invalidate();
  });
}
