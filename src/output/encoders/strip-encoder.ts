import { transfer } from 'comlink';
import { range } from 'es-toolkit';
import { encodeExrStrip, type ExrStrip } from '../../formats/image/exr.ts';
import type { Pixels, Raster } from '../../formats/image/pixels.ts';
import { encodePngStrip, type PngStrip } from '../../formats/image/png.ts';
import type { Deflate } from '../../formats/image/zlib.ts';
import type { Size } from '../../math/geometry.ts';
import type { WorkerHandle } from '../../renderers/host.ts';
import { WorkerPool } from '../../renderers/worker-pool.ts';

interface EncoderTasks {
  encodePng(strip: Pixels | Raster): PngStrip;
  encodeExr(strip: Raster, firstRow: number): ExrStrip;
}

/** What an encoding thread exposes through comlink. */
export const createEncoderTasks = (deflate: Deflate): EncoderTasks => ({
  encodePng(strip) {
    const encoded = encodePngStrip(strip, deflate);
    return transfer(encoded, [encoded.chunk.buffer]);
  },
  encodeExr(strip, firstRow) {
    const encoded = encodeExrStrip(strip, firstRow, deflate);
    return transfer(encoded, [encoded.bytes.buffer]);
  },
});

export interface EncoderHost {
  cores: number;
  startEncoder(): WorkerHandle;
}

/** Small enough that one video frame keeps several cores busy, large enough to compress well. */
const PNG_STRIP_PIXELS = 2 ** 18;

/** An EXR has about eight times the bytes per pixel, and compresses each row alone. */
const EXR_STRIP_PIXELS = 2 ** 15;

/** More threads than this compress faster than a disk can write. */
const MAX_THREADS = 16;

/** A busy thread uses up to 30 MB, and an image export must stay under 1 GB on any number of cores. */
const MAX_IMAGE_THREADS = 8;

/** Compresses PNG and EXR strips on worker threads. The output does not depend on the thread count. */
export class StripEncoder {
  private readonly pool: WorkerPool<EncoderTasks>;
  private readonly host: EncoderHost;

  constructor(host: EncoderHost) {
    this.host = host;
    this.pool = new WorkerPool(() => host.startEncoder(), Math.min(host.cores, MAX_THREADS));
  }

  /** Starts the workers for an image of this size, so that their start-up overlaps with rendering. */
  startWorkers({ width, height }: Size): void {
    this.pool.size = Math.min(this.host.cores, MAX_IMAGE_THREADS, Math.ceil((width * height) / PNG_STRIP_PIXELS));
    this.pool.startThreads();
  }

  encodePng(image: Pixels | Raster): Promise<PngStrip[]> {
    const encodedStrips = splitRows('rgba' in image ? { ...image, bytes: image.rgba } : image, PNG_STRIP_PIXELS).map(
      ({ bytes, ...size }) => {
        const strip = 'rgba' in image ? { ...size, depth: image.depth, rgba: bytes } : { ...size, bytes };
        return this.pool.run((tasks) => tasks.encodePng(transfer(strip, [bytes.buffer])));
      },
    );
    return Promise.all(encodedStrips);
  }

  /** `scanlines` start at `firstRow` of the image. */
  encodeExr(scanlines: Raster, firstRow: number): Promise<ExrStrip[]> {
    return Promise.all(
      splitRows(scanlines, EXR_STRIP_PIXELS).map((strip) =>
        this.pool.run((tasks) => tasks.encodeExr(transfer(strip, [strip.bytes.buffer]), firstRow + strip.y)),
      ),
    );
  }

  /** Terminates the workers, and rejects pending calls with `reason`. */
  dispose(reason?: unknown): void {
    this.pool.dispose(reason);
  }
}

/** Copies `raster` into strips for one thread each. `y` is a strip's first row. */
function splitRows({ width, height, bytes }: Raster, stripPixels: number): (Raster & { y: number })[] {
  const rowsPerStrip = Math.ceil(stripPixels / width);
  const rowLength = bytes.length / height;
  return range(0, height, rowsPerStrip).map((y) => ({
    y,
    width,
    height: Math.min(rowsPerStrip, height - y),
    bytes: bytes.slice(y * rowLength, (y + rowsPerStrip) * rowLength),
  }));
}
