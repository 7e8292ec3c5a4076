import type { Scene } from '../presets/preset.ts';
import type { Host } from './host.ts';
import { createMandelboxRenderer } from './mandelbox/renderer.ts';
import { createMandelbrotRenderer } from './mandelbrot/renderer.ts';
import type { SceneRenderer } from './scene-renderer.ts';

const factories: Record<Scene, (host: Host) => SceneRenderer> = {
  mandelbrot: createMandelbrotRenderer,
  mandelbox: createMandelboxRenderer,
};

export const createRenderer = (scene: Scene, host: Host): SceneRenderer => factories[scene](host);
