import type { Rect, Size } from '../math/geometry.ts';
import type { ProgressCallback } from '../renderers/scene-renderer.ts';
import { createBmpEncoder } from './encoders/bmp-encoder.ts';
import type { ImageEncoder, ImageJob, ImageOutput } from './encoders/image-encoder.ts';
import { imageFormats, type ImageFormatId } from './encoders/image-formats.ts';
import { createDepthMapEncoder, createPngEncoder } from './encoders/png-encoder.ts';
import type { Exporter } from './exporter.ts';
import { splitIntoStrips } from './strips.ts';

/** What is needed to resume writing an image file: its row count, and its encoder's state. */
export interface Checkpoint {
  rows: number;
}

export interface ImageWriteOptions {
  /** The checkpoint at which the existing file ends. */
  resumeFrom?: Checkpoint;
  stripPixels?: number;
  /** Called before anything is rendered, while the encoder threads start. */
  onStart?(): Promise<void>;
  /** Called after each strip is rendered, while its results are still in the renderer. */
  onRendered?(): Promise<void>;
  onWritten?(checkpoint: Checkpoint): Promise<void>;
  onProgress?: ProgressCallback;
}

type EncoderFactory = (exporter: Exporter, job: ImageJob) => ImageEncoder | Promise<ImageEncoder>;

const ENCODER_FACTORIES: Record<ImageFormatId, EncoderFactory> = {
  png: createPngEncoder,
  png16: createPngEncoder,
  bmp: createBmpEncoder,
  exr: async (exporter, job) => (await import('./encoders/exr-encoder.ts')).createExrEncoder(exporter, job),
  depth: createDepthMapEncoder,
};

/** Renders and encodes an image. Each strip is encoded while the next renders, so at most two are in memory. */
export async function writeImage(
  exporter: Exporter,
  job: ImageJob,
  output: ImageOutput,
  { resumeFrom, stripPixels, onStart, onRendered, onWritten, onProgress }: ImageWriteOptions = {},
): Promise<void> {
  const { size, samples, isTransparent, exposure } = job;
  if (!imageFormats[job.format].isUncompressed) exporter.encoders.startWorkers(size);
  await onStart?.();
  const encoder = await ENCODER_FACTORIES[job.format](exporter, job);
  let checkpoint = resumeFrom;

  async function renderStrip(tile: Rect): Promise<Size> {
    const reportProgress = (progress: number): void => onProgress?.((tile.y + progress * tile.height) / size.height);
    reportProgress(0);
    const strip = await encoder.renderStrip({ frame: size, tile, samples, isTransparent, exposure }, reportProgress);
    await onRendered?.();
    return strip;
  }

  async function writeStrip(strip: Size): Promise<void> {
    const { rows, ...state } = checkpoint ?? { rows: 0, ...(await encoder.writeHeader(output)) };
    checkpoint = { rows: rows + strip.height, ...(await encoder.writeStrip(output, strip, state, rows)) };
    await onWritten?.(checkpoint);
  }

  let pendingStrip: Size | undefined;
  for (const tile of splitIntoStrips(size, resumeFrom?.rows, stripPixels ?? encoder.stripPixels)) {
    [pendingStrip] = await Promise.all([renderStrip(tile), pendingStrip && writeStrip(pendingStrip)]);
  }
  if (pendingStrip) await writeStrip(pendingStrip);
  await encoder.writeFooter?.(output, checkpoint!);
}
