import { makeZip } from 'client-zip';
import type { Size } from '../../../math/geometry.ts';
import { createImageOutput } from '../../../output/encoders/image-encoder.ts';
import type { ImageFormatId } from '../../../output/encoders/image-formats.ts';
import { assertFrameSize, getFrameName } from '../../../output/video/animation-job.ts';
import { writeFrameImages, type FrameSaver } from '../../../output/video/frame-images.ts';
import { iterateFrameIndices } from '../../../output/video/frames.ts';
import { spliceBlob } from '../../../platform/browser/destination.ts';
import { getAnimation, getFrameCount } from '../../../presets/animation.ts';
import type { Preset } from '../../../presets/preset.ts';
import { runExport } from '../exports.ts';
import { resolveImageSettings } from '../settings.ts';
import { withViewportSize } from '../viewport-size.ts';

/** Saves the animation as numbered images in one ZIP file, which streams to its destination. */
export function saveFrames(preset: Preset, size: Size, format: ImageFormatId): Promise<void> {
  assertFrameSize(size, false);
  const animation = getAnimation(preset);
  const settings = resolveImageSettings(format, preset.scene);
  const job = { preset: { ...withViewportSize(preset), animation }, size, samples: preset.samples, ...settings };
  const frameCount = getFrameCount(animation);
  return runExport({
    label: `Images, ${frameCount} frames`,
    preset,
    extension: '.zip',
    async write(exporter, destination, onProgress) {
      const { readable, writable } = new TransformStream<File, File>();
      const queue = writable.getWriter();
      const saveFrame: FrameSaver = async (index, write) => {
        let blob = new Blob();
        await write(createImageOutput(async (bytes, position) => void (blob = spliceBlob(blob, bytes, position))));
        await queue.write(new File([blob], getFrameName(job, index)));
        onProgress((index + 1) / frameCount);
      };
      const archive = createImageOutput(destination.write);
      await Promise.all([
        makeZip(readable).pipeTo(new WritableStream({ write: (bytes) => archive.append([bytes]) })),
        writeFrameImages(exporter, job, iterateFrameIndices(0, frameCount), saveFrame).then(() => queue.close()),
      ]);
    },
  });
}
