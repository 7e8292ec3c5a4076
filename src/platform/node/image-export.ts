import { mkdir, rm } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { encodeNpyHeader } from '../../formats/image/npy.ts';
import type { Exporter } from '../../output/exporter.ts';
import type { ImageJob } from '../../output/encoders/image-encoder.ts';
import { writeImage, type Checkpoint } from '../../output/image-writer.ts';
import { assertViewVisible } from '../../renderers/mandelbox/renderer.ts';
import type { ProgressCallback } from '../../renderers/scene-renderer.ts';
import { computeImageFingerprint } from './fingerprint.ts';
import { IMAGE_KEY, readJournal, writeJournal } from './image-journal.ts';
import { resolveOutputPath } from './output-path.ts';
import { getJournalPath, PartialFile } from './partial-file.ts';
import { getRawArrayPaths, RAW_CHANNEL_COUNTS } from './raw-arrays.ts';

export interface ImageExportJob {
  imageJob: ImageJob;
  path: string;
  rawDirectory?: string;
  stripPixels?: number;
}

/** Writes an image and its raw arrays, resuming from the journal of an interrupted run. */
export async function exportImage(
  exporter: Exporter,
  job: ImageExportJob,
  onProgress: ProgressCallback,
): Promise<void> {
  const { imageJob, rawDirectory, stripPixels } = job;
  const paths: Record<string, string> = {
    [IMAGE_KEY]: job.path,
    ...(rawDirectory && getRawArrayPaths(rawDirectory, imageJob.preset)),
  };
  for (const [key, path] of Object.entries(paths)) paths[key] = await resolveOutputPath(path);
  const imagePath = paths[IMAGE_KEY]!;
  const fingerprint = computeImageFingerprint(imageJob, Boolean(rawDirectory));
  let journal = await readJournal(paths, fingerprint);
  const files = new Map<string, PartialFile>();
  const rawChecksums = { ...journal?.rawChecksums };
  const rawStrips: Record<string, Float64Array>[] = [];

  async function getOrOpenFile(key: string): Promise<PartialFile> {
    if (!files.has(key)) files.set(key, await PartialFile.open(paths[key]!, journal?.lengths[key]));
    return files.get(key)!;
  }

  async function onRendered(): Promise<void> {
    if (rawDirectory) rawStrips.push(await exporter.renderer.readRaw());
  }

  async function onWritten(checkpoint: Checkpoint): Promise<void> {
    for (const [name, values] of Object.entries(rawStrips.shift() ?? {})) {
      await mkdir(rawDirectory!, { recursive: true });
      const file = await getOrOpenFile(name);
      const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
      const parts = file.length === 0 ? [encodeNpyHeader(imageJob.size, RAW_CHANNEL_COUNTS[name]), bytes] : [bytes];
      await file.append(parts);
      for (const part of parts) rawChecksums[name] = crc32(part, rawChecksums[name]);
    }
    if (checkpoint.rows === imageJob.size.height) return;
    for (const file of files.values()) await file.flush();
    const lengths = Object.fromEntries([...files].map(([key, { length }]) => [key, length]));
    await writeJournal(imagePath, { fingerprint, checkpoint, lengths, rawChecksums });
    journal = { fingerprint, checkpoint, lengths, rawChecksums };
  }

  try {
    const imageFile = await getOrOpenFile(IMAGE_KEY);
    await writeImage(exporter, imageJob, imageFile, {
      resumeFrom: journal?.checkpoint,
      stripPixels,
      onStart: () => assertViewVisible(exporter.renderer, imageJob.preset, imageJob.size, exporter.signal),
      onRendered,
      onWritten,
      onProgress,
    });
    exporter.signal.throwIfAborted();
    // The image is committed last, so its existence implies that the raw arrays are complete.
    for (const file of [...files.values()].toReversed()) await file.commit();
    await rm(getJournalPath(imagePath), { force: true });
  } finally {
    for (const file of files.values()) await (journal ? file.close() : file.discard());
  }
}
