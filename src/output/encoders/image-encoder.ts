import type { Exposure } from '../../animation/shutter.ts';
import type { Size } from '../../math/geometry.ts';
import type { Preset } from '../../presets/preset.ts';
import type { ProgressCallback, Viewport } from '../../renderers/scene-renderer.ts';
import type { ImageFormatId } from './image-formats.ts';

export interface ImageJob {
  preset: Preset;
  size: Size;
  samples: number;
  format: ImageFormatId;
  dpi: number;
  /** Text metadata by keyword. Ignored by formats that cannot store text. */
  texts: Record<string, string>;
  /** In 3D, leaves the background out of the colour. */
  isTransparent?: boolean;
  /** For a frame with motion blur. */
  exposure?: Exposure;
  /** For a depth map. The default spans the depths in view. */
  depthRange?: DepthRange;
}

/** The distances from the camera that a depth map's largest and smallest values stand for. */
export interface DepthRange {
  near: number;
  far: number;
}

/** A file that is being written. */
export interface ImageOutput {
  readonly length: number;
  append(parts: Uint8Array[]): Promise<void>;
  /** Replaces bytes that have been appended. */
  write(bytes: Uint8Array, position: number): Promise<void>;
}

/**
 * Renders and writes one image in strips. `Strip` is the format's pixel data, and `State` is what it needs, besides
 * the file, to continue after a strip. `State` must survive JSON.
 */
export interface ImageEncoder<Strip extends Size = Size, State extends object = object> {
  /** Lowers the default strip size, for a format with many bytes per pixel. */
  stripPixels?: number;
  renderStrip(viewport: Viewport, onProgress: ProgressCallback): Promise<Strip>;
  /** Called after the first strip is rendered. */
  writeHeader(output: ImageOutput): Promise<State>;
  writeStrip(output: ImageOutput, strip: Strip, state: State, firstRow: number): Promise<State>;
  writeFooter?(output: ImageOutput, state: State): Promise<void>;
}

/** Adapts a function that writes at any position of a new file. */
export function createImageOutput(write: ImageOutput['write']): ImageOutput {
  const output = {
    length: 0,
    write,
    async append(parts: Uint8Array[]) {
      for (const part of parts) {
        await write(part, output.length);
        output.length += part.length;
      }
    },
  };
  return output;
}
