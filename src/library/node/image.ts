import { z } from 'zod';
import { matchExtension } from '../../formats/extension.ts';
import { createPresetMetadata } from '../../formats/image/png-preset.ts';
import { assertSizeSupported, dpiParameter } from '../../output/encoders/image-formats.ts';
import { OptionError, validateOptions } from '../../parameters/option-error.ts';
import { OutputLocks } from '../../platform/node/output-locks.ts';
import { getRawArrayPaths } from '../../platform/node/raw-arrays.ts';
import { parsePreset, type Preset } from '../../presets/preset.ts';
import { createRenderPreset } from '../../presets/render-preset.ts';
import { resolveImageFormat, type PixelFormatOptions } from './image-format.ts';
import type { JobOptions, OutputOptions, PreparedJob } from './run-job.ts';
import { resolveView, type ViewOptions } from './view.ts';

export interface ImageOptions extends ViewOptions, JobOptions {}

export interface RenderedImage {
  width: number;
  height: number;
  /** 8-bit sRGB with alpha, top row first. */
  data: Uint8Array;
}

export interface ImageFileOptions extends ViewOptions, PixelFormatOptions, OutputOptions {
  /** The print resolution that the file is tagged with. The default is 300. */
  dpi?: number;
  /** A directory for per-pixel data, as NumPy arrays. */
  raw?: string;
}

/** 512 MB. */
const MAX_PIXELS_IN_MEMORY = 2 ** 27;

const fileSchema = z.object({ dpi: dpiParameter.schema });

export async function preparePixelJob(preset: Preset, options: ImageOptions): Promise<PreparedJob> {
  const view = resolveView(preset, options);
  if (view.size.width * view.size.height > MAX_PIXELS_IN_MEMORY)
    throw new OptionError(
      'size',
      `at most ${MAX_PIXELS_IN_MEMORY} pixels fit in memory; exportImage writes a larger image`,
    );
  return { job: { kind: 'pixels', scene: preset.scene, ...view } };
}

export async function prepareImageJob(preset: Preset, options: ImageFileOptions): Promise<PreparedJob> {
  const { output, raw, inputPaths = [] } = options;
  const { dpi } = validateOptions(fileSchema, options);
  const { format, isTransparent } = resolveImageFormat(
    matchExtension(output, ['png', 'bmp', 'exr']),
    preset.scene,
    options,
  );
  if (raw && format === 'depth') throw new OptionError('raw', 'it needs a colour image, not a depth map');
  const view = resolveView(preset, options);
  assertSizeSupported(format, view.size);
  // Parsing puts the keys in declaration order, so that rendering the PNG again gives the same bytes.
  const texts = createPresetMetadata(parsePreset(createRenderPreset(view.preset, view.size, view.samples)));
  const imageJob = { ...view, format, isTransparent, dpi, texts };
  await using locks = new OutputLocks(inputPaths);
  await locks.lockFile(output);
  if (raw) await locks.lockFilesInDirectory(raw, Object.values(getRawArrayPaths(raw, preset)));
  return {
    job: { kind: 'image', scene: preset.scene, imageJob, path: output, rawDirectory: raw },
    locks: locks.move(),
  };
}
