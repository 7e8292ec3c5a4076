import { attemptAsync } from 'es-toolkit';
import {
  Mp4OutputFormat,
  NullTarget,
  Output,
  Quality,
  StreamTarget,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
  type OutputFormat,
  type StreamTargetChunk,
  type Target,
  type VideoCodec,
} from 'mediabunny';
import type { Pixels } from '../../../formats/image/pixels.ts';
import type { Size } from '../../../math/geometry.ts';
import { assertFrameSize } from '../../../output/video/animation-job.ts';
import { iterateFrameIndices, serialiseCalls, renderFrames } from '../../../output/video/frames.ts';
import { InputError } from '../../../parameters/input-error.ts';
import { getAnimation, getFrameCount } from '../../../presets/animation.ts';
import type { Preset } from '../../../presets/preset.ts';
import { runExport } from '../exports.ts';
import { withViewportSize } from '../viewport-size.ts';
import { useOutputSettings } from '../settings.ts';
import { convertToI420, getI420ColourSpace, tagVp9KeyFrameAsBt709 } from './yuv.ts';

interface Container {
  createFormat(): OutputFormat;
  /** In order of preference: the most widely supported first. */
  codecs: VideoCodec[];
}

const containers: Record<'mp4' | 'webm', Container> = {
  mp4: { createFormat: () => new Mp4OutputFormat({ fastStart: false }), codecs: ['avc', 'hevc', 'vp9', 'av1'] },
  webm: { createFormat: () => new WebMOutputFormat(), codecs: ['vp9', 'av1', 'vp8'] },
};

export function saveVideo(preset: Preset, size: Size): Promise<void> {
  assertFrameSize(size, true);
  const { videoFormat } = useOutputSettings.getState();
  const container = containers[videoFormat];
  const animation = getAnimation(preset);
  const job = { preset: { ...withViewportSize(preset), animation }, size, samples: preset.samples };
  const frameCount = getFrameCount(animation);
  return runExport({
    label: `Video, ${frameCount} frames`,
    preset,
    extension: `.${videoFormat}`,
    async write(exporter, destination, onProgress) {
      const codec = await findCodec(container, size, animation.fps);
      const file = new WritableStream<StreamTargetChunk>({
        write: ({ data, position }) => destination.write(data, position),
      });
      await encodeVideo(container, codec, animation.fps, new StreamTarget(file, { chunked: true }), (addFrame) =>
        renderFrames(
          exporter,
          job,
          iterateFrameIndices(0, frameCount),
          serialiseCalls(async ({ index, pixels }) => {
            await addFrame(pixels, index);
            onProgress((index + 1) / frameCount);
          }),
        ),
      );
    },
  });
}

/** Returns the first codec that encodes a test frame, since an encoder can report support and then fail. */
async function findCodec(container: Container, size: Size, fps: number): Promise<VideoCodec> {
  const blackFrame: Pixels = { ...size, depth: 8, rgba: new Uint8Array(4 * size.width * size.height) };
  for (const codec of container.codecs) {
    const [error] = await attemptAsync(() =>
      encodeVideo(container, codec, fps, new NullTarget(), (addFrame) => addFrame(blackFrame, 0)),
    );
    if (!error) return codec;
  }
  throw new InputError(
    `This browser cannot encode such a video at ${size.width} × ${size.height}. Try the other format, or a smaller size.`,
  );
}

async function encodeVideo(
  container: Container,
  codec: VideoCodec,
  fps: number,
  target: Target,
  produceFrames: (addFrame: (pixels: Pixels, index: number) => Promise<void>) => Promise<void>,
): Promise<void> {
  const output = new Output({ format: container.createFormat(), target });
  // VP8 defines no matrix but BT.601.
  const matrix = codec === 'vp8' ? 'smpte170m' : 'bt709';
  const colorSpace = getI420ColourSpace(matrix);
  const source = new VideoSampleSource({
    codec,
    quality: new Quality('very-high'),
    // This runs before the packet is muxed. Firefox's encoders do not report the colour space of their input.
    onEncodedPacket(packet, metadata) {
      if (metadata?.decoderConfig) metadata.decoderConfig.colorSpace = colorSpace;
      if (codec === 'vp9' && packet.type === 'key') tagVp9KeyFrameAsBt709(packet.data);
    },
  });
  output.addVideoTrack(source, { frameRate: fps });

  async function addFrame(pixels: Pixels, index: number): Promise<void> {
    // Given RGB, Firefox converts with BT.601's matrix and tags the result as BT.709.
    const sample = new VideoSample(convertToI420(pixels, matrix), {
      format: 'I420',
      colorSpace,
      codedWidth: pixels.width,
      codedHeight: pixels.height,
      timestamp: index / fps,
      duration: 1 / fps,
    });
    await source.add(sample).finally(() => sample.close());
  }

  try {
    await output.start();
    await produceFrames(addFrame);
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  }
}
