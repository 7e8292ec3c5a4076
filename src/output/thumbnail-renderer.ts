import { Mutex } from 'es-toolkit';
import type { Pixels } from '../formats/image/pixels.ts';
import type { Size } from '../math/geometry.ts';
import type { Preset, Scene } from '../presets/preset.ts';
import { createRenderer } from '../renderers/create-renderer.ts';
import type { Host } from '../renderers/host.ts';
import { LruCache } from '../renderers/lru-cache.ts';
import { getProgramKey } from '../renderers/mandelbox/shader-cache.ts';
import { createFullViewport, type SceneRenderer } from '../renderers/scene-renderer.ts';
import { createPixelReader, type PixelReader } from './pixel-reader.ts';

const MAX_PROGRAM_COUNT = 8;
/** In 2D, one sample lets a change of colouring reuse the iteration counts. */
const DEFAULT_SAMPLE_COUNTS: Record<Scene, number> = { mandelbox: 4, mandelbrot: 1 };
/** The hit epsilon is that of an image this many times as large, which keeps fine structure without much aliasing. */
const DETAIL_FACTOR = 2;

/** Renders the presets of one shader program, one at a time. */
class ProgramRenderer {
  private readonly renderer: SceneRenderer;
  private readonly reader: PixelReader;
  private readonly mutex = new Mutex();

  constructor(host: Host, scene: Scene) {
    this.renderer = createRenderer(scene, host);
    this.reader = createPixelReader(host.gpuRenderer, this.renderer.framebuffer);
  }

  async render(preset: Preset, size: Size, signal: AbortSignal | undefined, samples: number): Promise<Pixels> {
    await this.mutex.acquire();
    try {
      signal?.throwIfAborted();
      this.renderer.setPreset(preset, createFullViewport(size, samples));
      await this.renderer.renderToCompletion(signal);
      return await this.reader.read(8);
    } finally {
      this.mutex.release();
    }
  }

  /** Takes effect after the pending renders. */
  dispose(): void {
    void this.mutex.acquire().then(() => [this.reader, this.renderer].forEach((resource) => resource.dispose()));
  }
}

/** Depth of field and path tracing are off, because a few samples of them are only noise. */
function adaptPreset(preset: Preset, { width, height }: Size): Preset {
  if (preset.scene !== 'mandelbox') return preset;
  const {
    lighting,
    image,
    referenceSize = image ?? { width: DETAIL_FACTOR * width, height: DETAIL_FACTOR * height },
  } = preset;
  return {
    ...preset,
    referenceSize,
    shading: preset.shading === 'path-traced' ? 'lit' : preset.shading,
    lighting: { ...lighting, depthOfField: { ...lighting.depthOfField, enabled: false } },
  };
}

/** Renders small images of any presets, off screen. Concurrent calls compile their shaders in parallel. */
export class ThumbnailRenderer {
  private readonly programs = new LruCache<ProgramRenderer>(MAX_PROGRAM_COUNT);
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  async render(
    source: Preset,
    size: Size,
    signal?: AbortSignal,
    samples: number = DEFAULT_SAMPLE_COUNTS[source.scene],
  ): Promise<Pixels> {
    signal?.throwIfAborted();
    const preset = adaptPreset(source, size);
    const key = preset.scene === 'mandelbox' ? getProgramKey({ preset, isDeep: false }) : preset.scene;
    const program = this.programs.getOrCreate(key, () => new ProgramRenderer(this.host, preset.scene));
    return program.render(preset, size, signal, samples);
  }

  /** Starts to compile the shader of `preset`. A later `render` reports any error. */
  precompile(preset: Preset, signal?: AbortSignal): void {
    this.render(preset, { width: 1, height: 1 }, signal, 1).catch(() => {});
  }

  dispose(): void {
    this.programs.dispose();
  }
}
