import type { Attributes, Channels } from '../../formats/image/exr.ts';
import type { Raster } from '../../formats/image/pixels.ts';

/** Reads a scene's EXR channels from its renderer. */
export interface ChannelReader {
  /** Each channel, with no pixels. */
  layout: Channels;
  /** Reads the completed tile. It is converted row by row, since collecting whole planes takes longer than filling them. */
  readScanlines(signal: AbortSignal): Promise<Raster>;
  /** Call after the first `readScanlines`. */
  getAttributes(): Attributes;
}

/** Copies `component` of the four-value `texels` of row `y` into `row`, limited to `max`. */
export function copyComponent(
  row: Float32Array,
  texels: Float32Array,
  y: number,
  component: number,
  max = Infinity,
): void {
  const start = 4 * y * row.length + component;
  for (let x = 0; x < row.length; x++) row[x] = Math.min(max, texels[start + 4 * x]!);
}
