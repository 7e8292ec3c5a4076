import { concatenateStrips, type Pixels } from '../formats/image/pixels.ts';
import type { Size } from '../math/geometry.ts';
import type { Preset } from '../presets/preset.ts';
import { assertViewVisible } from '../renderers/mandelbox/renderer.ts';
import type { ProgressCallback } from '../renderers/scene-renderer.ts';
import type { Exporter } from './exporter.ts';
import { splitIntoStrips } from './strips.ts';

export interface PixelJob {
  preset: Preset;
  size: Size;
  samples: number;
}

/** Renders a whole image into memory, in the same strips as a file. */
export async function renderPixels(
  exporter: Exporter,
  { preset, size, samples }: PixelJob,
  onProgress: ProgressCallback,
): Promise<Pixels> {
  await assertViewVisible(exporter.renderer, preset, size, exporter.signal);
  const strips = [];
  for (const tile of splitIntoStrips(size)) {
    const reportProgress = (progress: number): void => onProgress((tile.y + progress * tile.height) / size.height);
    strips.push(await exporter.renderTile(preset, { frame: size, tile, samples }, 8, reportProgress));
  }
  return concatenateStrips(strips);
}
