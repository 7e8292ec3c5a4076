import { encodeBmpHeader, encodeBmpRows } from '../../formats/image/bmp.ts';
import type { Pixels } from '../../formats/image/pixels.ts';
import type { Exporter } from '../exporter.ts';
import type { ImageEncoder, ImageJob } from './image-encoder.ts';

export function createBmpEncoder(exporter: Exporter, { preset, size, dpi }: ImageJob): ImageEncoder<Pixels> {
  return {
    renderStrip: (viewport, onProgress) => exporter.renderTile(preset, viewport, 8, onProgress),
    writeHeader: (output) => output.append([encodeBmpHeader(size, dpi)]).then(() => ({})),
    writeStrip: (output, pixels) => output.append([encodeBmpRows(pixels)]).then(() => ({})),
  };
}
