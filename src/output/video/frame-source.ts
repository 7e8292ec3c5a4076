import { isEqual } from 'es-toolkit';
import type { Exposure } from '../../animation/shutter.ts';
import { concatenateStrips, type Pixels } from '../../formats/image/pixels.ts';
import type { MandelbrotPreset, Preset } from '../../presets/preset.ts';
import type { Exporter } from '../exporter.ts';
import { createPixelReader } from '../pixel-reader.ts';
import { splitIntoStrips } from '../strips.ts';
import type { AnimationJob } from './animation-job.ts';
import { ExponentialMapRenderer } from './zoom-renderer.ts';

/** Renders the frames of one animation. Each frame's pixels are independent of the rendering order. */
export interface FrameSource {
  renderFrame(preset: Preset, exposure?: Exposure): Promise<Pixels>;
  dispose?(): void;
}

export async function openFrameSource(exporter: Exporter, job: AnimationJob): Promise<FrameSource> {
  const zoomRenderer = await ExponentialMapRenderer.open(exporter, job);
  return zoomRenderer ? createExponentialMapSource(exporter, zoomRenderer) : createFrameByFrameSource(exporter, job);
}

function createExponentialMapSource({ host, signal }: Exporter, zoomRenderer: ExponentialMapRenderer): FrameSource {
  const reader = createPixelReader(host.gpuRenderer, zoomRenderer.framebuffer);
  return {
    async renderFrame(preset, exposure) {
      await zoomRenderer.renderFrame(preset as MandelbrotPreset, exposure);
      const pixels = await reader.read(8);
      signal.throwIfAborted();
      return pixels;
    },
    dispose() {
      reader.dispose();
      zoomRenderer.dispose();
    },
  };
}

function createFrameByFrameSource(exporter: Exporter, { size, samples }: AnimationJob): FrameSource {
  const strips = splitIntoStrips(size);
  let previousGeometry: object | undefined;
  return {
    async renderFrame(preset, exposure) {
      // Iteration results may be reused only when nothing but the colouring has changed.
      const geometry = { ...preset, look: undefined, palette: undefined };
      if (strips.length > 1 || !isEqual(geometry, previousGeometry)) exporter.renderer.reset?.();
      previousGeometry = exposure ? undefined : geometry;
      const renderedStrips = [];
      for (const tile of strips)
        renderedStrips.push(await exporter.renderTile(preset, { frame: size, tile, samples, exposure }));
      return concatenateStrips(renderedStrips);
    },
  };
}
