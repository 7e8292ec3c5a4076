// Two runs may mix their pixels only if their fingerprints are equal. The records below are stored formats: their keys
// must not follow a renamed property.
import { createHash } from 'node:crypto';
import manifest from '../../../package.json' with { type: 'json' };
import type { AnimationJob } from '../../output/video/animation-job.ts';
import type { ImageJob } from '../../output/encoders/image-encoder.ts';

/** Includes the package version, because any release may change pixels. */
const computeFingerprint = (settings: Record<string, unknown>): string =>
  createHash('sha256')
    .update(JSON.stringify({ version: manifest.version, settings }))
    .digest('hex');

export function computeImageFingerprint(job: ImageJob, hasRawArrays: boolean): string {
  const { preset, size, samples, format, dpi, texts, isTransparent } = job;
  return computeFingerprint({
    preset,
    size: [size.width, size.height],
    samples,
    format,
    dpi,
    metadata: texts,
    raw: hasRawArrays,
    transparent: isTransparent || undefined,
  });
}

export function computeAnimationFingerprint(job: AnimationJob): string {
  const { preset, size, samples, isFrameByFrame, format = 'png', isTransparent } = job;
  return computeFingerprint({
    preset,
    size: [size.width, size.height],
    samples,
    frameByFrame: isFrameByFrame ?? false,
    format: format === 'png' ? undefined : format,
    transparent: isTransparent || undefined,
  });
}
