import { Canvas } from '@react-three/fiber';
import { useEffect, useState, type ReactNode } from 'react';
import type { Size } from '../math/geometry.ts';
import type { Host } from '../renderers/host.ts';
import { showError } from '../state/notifications.ts';
import { useSettings } from '../state/settings.ts';
import { useCanvasStore } from '../state/canvas.ts';
import { useScene } from '../state/store.ts';
import { MandelboxScene } from './MandelboxScene.tsx';
import { MandelbrotScene } from './MandelbrotScene.tsx';
import type { GraphicsBackend } from '../platform/browser/backend.ts';
import { fitPixelRatio, MIN_CANVAS_SIZE } from './pixel-ratio.ts';

const SCENES = { mandelbrot: MandelbrotScene, mandelbox: MandelboxScene };

/** Fiber's default shadow map type makes three log a warning. */
export const NO_SHADOW_MAPS = { enabled: false };

const storeElement = (element: HTMLElement | null): void => useCanvasStore.setState({ element: element ?? undefined });

/** The canvas and the current scene. It is remounted for each `backend`. */
export function FractalCanvas({ backend, scale }: { backend: GraphicsBackend; scale: number }): ReactNode {
  const CurrentScene = SCENES[useScene()];
  const [host, setHost] = useState<Host>();
  const pixelRatio = usePixelRatio(scale);
  // The aspect ratio of an export can be extreme, and the canvas needs at least one pixel on each axis.
  const minCssSize = MIN_CANVAS_SIZE / pixelRatio;

  // Fiber suspends on an asynchronous factory, and React then delays the scene by 300 ms. `init` needs no frame.
  function createGpuRenderer({ canvas }: { canvas: unknown }): { render(): unknown } {
    const createdHost = backend.createHost(canvas as HTMLCanvasElement);
    createdHost.gpuRenderer.init().then(() => {
      setHost(createdHost);
      if (backend.adapter.hasWebGpu) useCanvasStore.setState({ host: createdHost });
    }, showError);
    return createdHost.gpuRenderer as never;
  }

  // `linear` and `flat` turn off three's output pass and tone mapping: the materials output sRGB.
  return (
    <main
      ref={storeElement}
      className="fractal-canvas"
      aria-label="The fractal"
      style={{ minWidth: minCssSize, minHeight: minCssSize }}
    >
      <Canvas gl={createGpuRenderer} dpr={pixelRatio} frameloop="demand" shadows={NO_SHADOW_MAPS} linear flat>
        {host && <CurrentScene host={host} backend={backend} />}
      </Canvas>
    </main>
  );
}

function usePixelRatio(scale: number): number {
  const measureDisplay = (): Size & { density: number } => ({
    width: innerWidth,
    height: innerHeight,
    density: devicePixelRatio,
  });
  const [display, setDisplay] = useState(measureDisplay);
  const resolution = useSettings((settings) => settings.resolution);
  useEffect(() => {
    const update = (): void => setDisplay(measureDisplay());
    addEventListener('resize', update);
    return () => removeEventListener('resize', update);
  }, []);
  return fitPixelRatio(display, display.density * resolution * scale);
}
