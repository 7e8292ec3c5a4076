import type { NodeMaterial } from 'three/webgpu';
import type { Exposure } from '../animation/shutter.ts';
import type { Framebuffer } from '../materials/gpu/framebuffer.ts';
import type { Rect, Size } from '../math/geometry.ts';
import type { Preset } from '../presets/preset.ts';

/** The region and the sample count to render. */
export interface Viewport {
  /** The size of the whole image, in pixels. */
  frame: Size;
  /** The region to render, relative to the frame's top left: at most `MAX_TILE_PIXELS`. */
  tile: Rect;
  samples: number;
  /**
   * In 2D, renders an exponential map: x spans one turn around the centre, and y the logarithm of the radius, inwards
   * and at the same scale. Distances and normals stay in the pixels and axes of the Cartesian frame.
   */
  polar?: boolean;
  /** In 3D, renders the background as black, so that the colour is premultiplied by the alpha of `renderAlpha`. */
  isTransparent?: boolean;
  /** For motion blur in an export: the presets over which the samples are spread. */
  exposure?: Exposure;
}

/** At 16 bytes per pixel, this fits one storage binding under WebGPU's default limits. */
export const MAX_TILE_PIXELS = 3840 * 2160;

export const createFullViewport = (frame: Size, samples = 1): Viewport => ({
  frame,
  tile: { x: 0, y: 0, ...frame },
  samples,
});

export interface RenderStatus {
  isFinished: boolean;
  /** A label for the stage in progress. */
  activity?: string;
  /** The progress of `activity`, from 0 to 1. */
  progress?: number;
  /** In 3D: the canvas shows a sample of every pixel, so the remaining work only improves the image. */
  isAccumulating?: boolean;
  /** A message for the user about this view, such as a precision limit that it has reached. */
  notice?: string;
  /** In 2D on WebGPU: the iteration limit in use. An automatic limit can change until `isFinished`. */
  iterationLimit?: number;
}

/** Receives the progress of a task, from 0 to 1. */
export type ProgressCallback = (progress: number) => void;

export interface Timing {
  milliseconds: number;
  stages: Record<string, number>;
}

/** Renders one scene progressively, for the canvas. */
export interface InteractiveRenderer<P extends Preset = Preset> {
  /** Displays the current state of the image. */
  readonly material: NodeMaterial;
  /** If true, a new preset changes what `material` draws only once a pass has been submitted for it. */
  readonly needsPassToChange?: boolean;
  /** Sets the view to render, and keeps the results that are still valid. Does not block. */
  setPreset(preset: P, viewport: Viewport): void;
  /** Starts compiling the shaders of a preset that `setPreset` is about to get. `renderFrame` reports any error. */
  precompile?(preset: P): void;
  /** Call once per display frame. Submits work without blocking, and throws any error of earlier asynchronous work. */
  renderFrame(): RenderStatus;
  dispose(): void;
}

/** Renders one scene on WebGPU, for the canvas, exports, tests and benchmarks. */
export interface SceneRenderer<P extends Preset = Preset> extends InteractiveRenderer<P> {
  /** The tile, complete once `renderToCompletion` resolves. */
  readonly framebuffer: Framebuffer;
  /** Renders all samples of the tile. It does not depend on animation frames. */
  renderToCompletion(signal?: AbortSignal, onProgress?: ProgressCallback): Promise<void>;
  /** Reads the completed tile's values at pixel centres, top row first, keyed by the file names of `--raw`. */
  readRaw(): Promise<Record<string, Float64Array>>;
  /** Discards all results, so that the next image cannot depend on the last. Keeps shaders, buffers and workers. */
  reset?(): void;
  /** Times one frame at one sample per pixel with no cached results, as `bench` defines it. */
  measureFrame(preset: P, frame: Size): Promise<Timing>;
}
