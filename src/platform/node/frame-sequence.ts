// Writes an animation as numbered images. Each frame stores the job's fingerprint, so a directory needs no index, and
// frames from several machines can be merged by copying.
import { join } from 'node:path';
import type { Exporter } from '../../output/exporter.ts';
import { getFrameName, type AnimationJob } from '../../output/video/animation-job.ts';
import { writeFrameImages, type FrameSaver } from '../../output/video/frame-images.ts';
import { iterateFrameIndices } from '../../output/video/frames.ts';
import type { ProgressCallback } from '../../renderers/scene-renderer.ts';
import { computeAnimationFingerprint } from './fingerprint.ts';
import { getFrameRange, isFrameComplete, type Shard } from './frame-files.ts';
import { withPartialFile } from './partial-file.ts';

export interface FrameSequenceJob {
  animationJob: AnimationJob;
  directory: string;
  shard?: Shard;
}

const FINGERPRINT_KEYWORD = 'Fractal Studio film';

/** Writes the frames of `job.shard` that are missing from `job.directory`. */
export async function writeFrameSequence(
  exporter: Exporter,
  job: FrameSequenceJob,
  onProgress: ProgressCallback,
): Promise<void> {
  const { animationJob, directory, shard } = job;
  const fingerprint = computeAnimationFingerprint(animationJob);
  const { start, end } = getFrameRange(animationJob.preset.animation, shard);
  const getPath = (index: number): string => join(directory, getFrameName(animationJob, index));

  async function* iterateMissingIndices(): AsyncGenerator<number> {
    for (const index of iterateFrameIndices(start, end)) {
      if (!(await isFrameComplete(getPath(index), fingerprint))) yield index;
    }
  }

  const saveFrame: FrameSaver = async (index, write) => {
    await withPartialFile(getPath(index), write);
    onProgress((index + 1 - start) / (end - start));
  };

  await writeFrameImages(exporter, animationJob, iterateMissingIndices(), saveFrame, {
    [FINGERPRINT_KEYWORD]: fingerprint,
  });
}
