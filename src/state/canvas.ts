import { create } from 'zustand';
import type { Size } from '../math/geometry.ts';
import type { AdapterInfo } from '../platform/browser/backend.ts';
import { applyPaletteCycling } from '../presets/mandelbrot/colouring.ts';
import type { Preset, Scene } from '../presets/preset.ts';
import type { Host } from '../renderers/host.ts';
import type { SceneRenderer, RenderStatus, InteractiveRenderer } from '../renderers/scene-renderer.ts';
import { getCurrentPreset } from './store.ts';

/** The runtime state of the canvas. It is not persisted, and is rebuilt after a device loss. */
interface CanvasState {
  /** The canvas's container, which receives pointer events. */
  element?: HTMLElement;
  /** On WebGPU only. */
  host?: Host;
  adapter?: AdapterInfo;
  mounted?: { scene: Scene; renderer: InteractiveRenderer; redraw(): HTMLCanvasElement };
  /** The driver rejected a shader of the mounted renderer, so the canvas does not show the preset. */
  shaderError?: Error;
  /** The canvas size, in rendered pixels. */
  frame: Size;
  status: RenderStatus;
  /** The clock time, in seconds, at which a cycling palette was last drawn. */
  cyclingSeconds: number;
  /** Displayed instead of the preset, outside the undo history: an animation frame, or a location that a tool proposes. */
  preview?: Preset;
  /** The canvas adds no samples to this preset's image, which leaves the GPU to an export. */
  pausedPreset?: Preset;
}

export const useCanvasStore = create<CanvasState>(() => ({
  frame: { width: 1, height: 1 },
  status: { isFinished: false },
  cyclingSeconds: 0,
}));

export const hasWebGpu = ({ adapter }: CanvasState = useCanvasStore.getState()): boolean => adapter?.hasWebGpu ?? true;

export const setPreview = (preview: Preset | undefined): void => useCanvasStore.setState({ preview });

/** The preset that the canvas shows: the preview, or the current preset with its palette cycled to `cyclingSeconds`. */
export function getDisplayedPreset(): Preset {
  const preset = getCurrentPreset();
  const { preview, cyclingSeconds } = useCanvasStore.getState();
  if (preview?.scene === preset.scene) return preview;
  if (preset.scene !== 'mandelbrot' || preset.look.cycling === 0) return preset;
  return { ...preset, look: applyPaletteCycling(preset.look, cyclingSeconds) };
}

/** Redraws and returns the canvas. Read it in the same task: presenting clears its contents. */
export const redrawCanvas = (): HTMLCanvasElement | undefined => useCanvasStore.getState().mounted?.redraw();

/** The mounted WebGPU renderer, if it belongs to `scene`. Pass the scene's class as `Renderer` for its specific methods. */
export function getActiveRenderer<Renderer = SceneRenderer>(scene: Scene): Renderer | undefined {
  const { mounted } = useCanvasStore.getState();
  return hasWebGpu() && mounted?.scene === scene ? (mounted.renderer as Renderer) : undefined;
}
