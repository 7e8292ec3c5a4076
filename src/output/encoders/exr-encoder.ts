import { LENGTH_ATTRIBUTE, LENGTH_VALUE_OFFSET, splitTexts } from '../../formats/image/exr-attributes.ts';
import { encodeChunkOffsets, encodeDouble, encodeExrHeader, OFFSET_BYTES } from '../../formats/image/exr.ts';
import { concatenateRasters, type Raster } from '../../formats/image/pixels.ts';
import type { MandelboxRenderer } from '../../renderers/mandelbox/renderer.ts';
import type { MandelbrotRenderer } from '../../renderers/mandelbrot/renderer.ts';
import type { Exporter } from '../exporter.ts';
import { create2DChannelReader } from '../passes/channels-2d.ts';
import { create3DChannelReader } from '../passes/channels-3d.ts';
import { PASS_STRIP_PIXELS } from '../strips.ts';
import type { ImageEncoder, ImageJob } from './image-encoder.ts';

/** `tableOffset` is the position of the table of chunk offsets, which is filled in as the strips are written. */
export function createExrEncoder(exporter: Exporter, job: ImageJob): ImageEncoder<Raster, { tableOffset: number }> {
  const { renderer, encoders } = exporter;
  const reader =
    job.preset.scene === 'mandelbrot'
      ? create2DChannelReader(renderer as MandelbrotRenderer)
      : create3DChannelReader(renderer as MandelboxRenderer);
  const readScanlines = (): Promise<Raster> => reader.readScanlines(exporter.signal);

  return {
    stripPixels: PASS_STRIP_PIXELS,
    renderStrip: async (viewport, onProgress) =>
      concatenateRasters(await exporter.renderSubtiles(job.preset, viewport, readScanlines, onProgress)),
    async writeHeader(output) {
      const attributes = { [LENGTH_ATTRIBUTE]: 0, ...splitTexts(job.texts), ...reader.getAttributes() };
      const header = encodeExrHeader(job.size, reader.layout, attributes);
      await output.append([header, new Uint8Array(OFFSET_BYTES * job.size.height)]);
      return { tableOffset: header.length };
    },
    async writeStrip(output, scanlines, { tableOffset }, firstRow) {
      const strips = await encoders.encodeExr(scanlines, firstRow);
      const offsets = encodeChunkOffsets(
        output.length,
        strips.flatMap(({ chunkLengths }) => chunkLengths),
      );
      await output.append(strips.map(({ bytes }) => bytes));
      await output.write(offsets, tableOffset + OFFSET_BYTES * firstRow);
      return { tableOffset };
    },
    writeFooter: (output) => output.write(encodeDouble(output.length), LENGTH_VALUE_OFFSET),
  };
}
