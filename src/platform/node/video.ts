// A video is encoded in short parts, which are concatenated at the end. An interrupted run keeps its complete parts.
import { mkdir, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Exporter } from '../../output/exporter.ts';
import type { AnimationJob } from '../../output/video/animation-job.ts';
import { iterateFrameIndices, serialiseCalls, renderFrames, type RenderedFrame } from '../../output/video/frames.ts';
import { InputError } from '../../parameters/input-error.ts';
import { getFrameCount } from '../../presets/animation.ts';
import type { ProgressCallback } from '../../renderers/scene-renderer.ts';
import { startFfmpeg, getVideoFormat, type Ffmpeg } from './ffmpeg.ts';
import { computeAnimationFingerprint } from './fingerprint.ts';
import { replaceFile, resolveOutputPath } from './output-path.ts';

export interface VideoJob {
  animationJob: AnimationJob;
  path: string;
  /** The maximum number of frames per part. */
  partFrames?: number;
}

/** The maximum rendering time per part, which bounds the work lost to an interruption. */
const PART_MILLISECONDS = 30_000;
const PART_FRAMES = 500;

const PART_NAME_PATTERN = /^(\w{64})-(\d+)-(\d+)\.mp4$/;

// The tags are set by a filter, because ffmpeg 9 ignores `-color_primaries` and `-color_trc`.
const SRGB_TO_VIDEO =
  '-vf scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p,' +
  'setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv';

export async function writeVideo(exporter: Exporter, job: VideoJob, onProgress: ProgressCallback): Promise<void> {
  const { animationJob, partFrames = PART_FRAMES } = job;
  const path = await resolveOutputPath(job.path);
  const { container, codecOptions, muxerOptions } = getVideoFormat(job.path)!;
  const { fps } = animationJob.preset.animation;
  const frameCount = getFrameCount(animationJob.preset.animation);
  const directory = `${path}.parts`;
  const fingerprint = computeAnimationFingerprint(animationJob);
  /** The first frame index of each complete part, then the first missing index. */
  const boundaries = await readPartBoundaries(directory, fingerprint);
  const getPartName = (start: number, end: number): string => `${fingerprint}-${start}-${end}.mp4`;
  let part: { ffmpeg: Ffmpeg; name: string; deadline: number } | undefined;

  async function appendFrame({ index, pixels }: RenderedFrame): Promise<void> {
    const start = boundaries.at(-1)!;
    if (!part) {
      const name = `${process.pid}.partial`;
      const input = `-f rawvideo -pix_fmt rgb0 -s ${pixels.width}x${pixels.height} -framerate ${fps} -i -`;
      const ffmpeg = startFfmpeg(directory, `${input} ${SRGB_TO_VIDEO} ${codecOptions} -f mp4 ${name}`);
      part = { ffmpeg, name, deadline: Date.now() + PART_MILLISECONDS };
    }
    await part.ffmpeg.write(pixels.rgba);
    const end = index + 1;
    onProgress(end / frameCount);
    if (end < frameCount && end - start < partFrames && Date.now() < part.deadline) return;
    await part.ffmpeg.end();
    await rename(join(directory, part.name), join(directory, getPartName(start, end)));
    boundaries.push(end);
    part = undefined;
  }

  const missingIndices = iterateFrameIndices(boundaries.at(-1)!, frameCount);
  try {
    await renderFrames(exporter, animationJob, missingIndices, serialiseCalls(appendFrame));
  } finally {
    await part?.ffmpeg.end().catch(() => {});
    if (boundaries.length === 1) await removeParts(directory);
  }

  const concatEntries = boundaries
    .slice(1)
    .map(
      (end, index) => `file ${getPartName(boundaries[index]!, end)}\nduration ${(end - boundaries[index]!) / fps}\n`,
    );
  // The ffmpeg of a killed run may still be writing, so temporary names hold the process ID.
  const [listName, videoName] = [`${process.pid}-list.partial`, `${process.pid}-video.partial`];
  await writeFile(join(directory, listName), concatEntries.join(''));
  await startFfmpeg(directory, `-f concat -i ${listName} -c copy ${muxerOptions} -f ${container} ${videoName}`).end();
  await replaceFile(join(directory, videoName), path);
  await removeParts(directory);
}

/** Deletes only the files that `writeVideo` creates, and then `directory` if that leaves it empty. */
async function removeParts(directory: string): Promise<void> {
  for (const name of await readdir(directory)) {
    if (PART_NAME_PATTERN.test(name) || /^\d+(-list|-video)?\.partial$/.test(name)) await rm(join(directory, name));
  }
  if ((await readdir(directory)).length === 0) await rmdir(directory);
}

async function readPartBoundaries(directory: string, fingerprint: string): Promise<number[]> {
  await mkdir(directory, { recursive: true });
  const ends = new Map<number, number>();
  for (const name of await readdir(directory)) {
    const [, partFingerprint, start, end] = PART_NAME_PATTERN.exec(name) ?? [];
    if (partFingerprint === fingerprint) ends.set(Number(start), Number(end));
    else if (partFingerprint)
      throw new InputError(
        `${directory} holds parts of another preset, size, setting or version: finish that video, delete the directory, or choose another name`,
      );
  }
  const boundaries = [0];
  while (ends.has(boundaries.at(-1)!)) boundaries.push(ends.get(boundaries.at(-1)!)!);
  return boundaries;
}
