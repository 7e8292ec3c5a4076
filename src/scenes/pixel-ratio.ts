import type { Size } from '../math/geometry.ts';
import { MAX_TILE_PIXELS } from '../renderers/scene-renderer.ts';

/** WebGPU's default `maxTextureDimension2D`, which also limits a canvas. */
const MAX_CANVAS_SIZE = 8192;

/** In device pixels. The canvas size is rounded down, and a size of 0 is a WebGPU error. */
export const MIN_CANVAS_SIZE = 1.5;

/** Clamps `requestedRatio`, in canvas pixels per CSS pixel, so that a canvas of this CSS size is within the GPU's limits. */
export function fitPixelRatio({ width, height }: Size, requestedRatio: number): number {
  const maxRatio = Math.min(Math.sqrt(MAX_TILE_PIXELS / (width * height)), MAX_CANVAS_SIZE / Math.max(width, height));
  return Math.min(maxRatio, Math.max(requestedRatio, MIN_CANVAS_SIZE / Math.min(width, height)));
}
