import { ADLER32_INITIAL, combineAdler32 } from '../../formats/image/checksums.ts';
import { concatenateRasters, type BitDepth, type Pixels, type Raster } from '../../formats/image/pixels.ts';
import { encodePngFooter, encodePngHeader, type ColourType } from '../../formats/image/png.ts';
import type { MandelboxRenderer } from '../../renderers/mandelbox/renderer.ts';
import type { Exporter } from '../exporter.ts';
import { findDepthRange, renderDepthMap } from '../passes/depth-map.ts';
import { PASS_STRIP_PIXELS } from '../strips.ts';
import type { ImageEncoder, ImageJob, ImageOutput } from './image-encoder.ts';

/** `checksum` is the Adler-32 of all preceding rows. */
type PngEncoder = ImageEncoder<Pixels | Raster, { checksum: number }>;
type PngWriter = Required<Pick<PngEncoder, 'writeHeader' | 'writeStrip' | 'writeFooter'>>;

const DEPTH_RANGE_KEYWORD = 'Fractal Studio depth range';

function createPngWriter(exporter: Exporter, job: ImageJob, depth: BitDepth, colourType: ColourType): PngWriter {
  return {
    async writeHeader(output) {
      await output.append(encodePngHeader(job.size, depth, job.dpi, job.texts, colourType));
      return { checksum: ADLER32_INITIAL };
    },
    async writeStrip(output, image, { checksum }) {
      const strips = await exporter.encoders.encodePng(image);
      await output.append(strips.map(({ chunk }) => chunk));
      return { checksum: strips.reduce((sum, strip) => combineAdler32(sum, strip.checksum, strip.length), checksum) };
    },
    writeFooter: (output, { checksum }) => output.append(encodePngFooter(checksum)),
  };
}

export function createPngEncoder(exporter: Exporter, job: ImageJob): PngEncoder {
  const depth = job.format === 'png16' ? 16 : 8;
  if (!job.isTransparent) {
    return {
      ...createPngWriter(exporter, job, depth, 'rgb'),
      renderStrip: (viewport, onProgress) => exporter.renderTile(job.preset, viewport, depth, onProgress),
    };
  }
  const renderer = exporter.renderer as MandelboxRenderer;
  const read = async (): Promise<Raster> =>
    exporter.reader.readStraightAlpha(depth, await renderer.renderAlpha(exporter.signal));
  return {
    ...createPngWriter(exporter, job, depth, 'rgba'),
    stripPixels: PASS_STRIP_PIXELS,
    renderStrip: async (viewport, onProgress) =>
      concatenateRasters(await exporter.renderSubtiles(job.preset, viewport, read, onProgress)),
  };
}

export async function createDepthMapEncoder(exporter: Exporter, job: ImageJob): Promise<PngEncoder> {
  const range = job.depthRange ?? (await findDepthRange(exporter, [job.preset], job.size));
  const texts = { ...job.texts, [DEPTH_RANGE_KEYWORD]: JSON.stringify(range) };
  return {
    ...createPngWriter(exporter, { ...job, texts }, 16, 'grey'),
    stripPixels: PASS_STRIP_PIXELS,
    renderStrip: (viewport) => renderDepthMap(exporter, job.preset, viewport, range),
  };
}

/** Writes an opaque image that has been rendered whole. */
export async function writePng(exporter: Exporter, job: ImageJob, pixels: Pixels, output: ImageOutput): Promise<void> {
  const { writeHeader, writeStrip, writeFooter } = createPngWriter(exporter, job, pixels.depth, 'rgb');
  await writeFooter(output, await writeStrip(output, pixels, await writeHeader(output), 0));
}
