import { range, sumBy } from 'es-toolkit';
import { beforeAll, expect, test, vi } from 'vitest';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { createExposure } from '../../src/animation/shutter.ts';
import { writeFrameImages } from '../../src/output/video/frame-images.ts';
import { createImageOutput } from '../../src/output/encoders/image-encoder.ts';
import { renderFrames } from '../../src/output/video/frames.ts';
import { ExponentialMapRenderer } from '../../src/output/video/zoom-renderer.ts';
import { shaderAllowlist } from '../../src/presets/mandelbox/shader-allowlist.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { computeMeanAbsoluteError, openExporter } from '../support/exporter.ts';
import { openTestHost } from '../support/gpu.ts';
import { decodeExrChannels } from '../support/image-files.ts';

const SIZE = { width: 32, height: 18 };
const SUB_FRAME_COUNT = 64;

const createAnimation = (fps, keyframe, settings) => ({
  fps,
  ease: 0,
  shutter: 360,
  keyframes: [{ time: 0 }, keyframe],
  ...settings,
});

/** A sphere that crosses the image. */
const SPHERE = {
  image: SIZE,
  distanceFunction: { code: 'fn estimate(p: vec3f) -> f32 { return length(p) - 1.0; }' },
  camera: { position: ['-2', '0', '5'], quaternion: [0, 0, 0, 1], fov: 40 },
  animation: createAnimation(2, { time: 1, camera: { position: ['2', '0', '5'] } }),
};
shaderAllowlist.allow(SPHERE.distanceFunction.code);

const VIEW_2D = {
  view: { re: '0', im: '1', radius: '1' },
  maxIterations: 60,
  look: { fit: false, relief: { strength: 0 } },
};
const PAN = createPreset('mandelbrot', {
  ...VIEW_2D,
  animation: createAnimation(2, { time: 1, view: { re: '-1.5' } }),
});
const ZOOM = createPreset('mandelbrot', {
  ...VIEW_2D,
  animation: createAnimation(2, { time: 20, view: { radius: '0.1', rotation: 3000 } }),
});

let host;
beforeAll(async () => void (host = await openTestHost()));

async function renderLastFrame(exporter, preset, indices) {
  let lastFrame;
  await renderFrames(
    exporter,
    { preset, size: SIZE, samples: 16 },
    indices,
    async ({ pixels }) => void (lastFrame = pixels.rgba),
  );
  return lastFrame;
}

const toLinear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const decodeSrgb = (rgba) => Array.from(rgba, (byte) => toLinear(byte / 255));

test.for([
  ['a 2D pan', PAN, 0],
  ['a 2D zoom', ZOOM, 1],
  ['a lit flight', createPreset('mandelbox', SPHERE), 0],
  [
    'a path-traced flight',
    createPreset('mandelbox', {
      ...SPHERE,
      shading: 'path-traced',
      pathTracing: { bounces: 1, denoise: false, toneMapping: 'none' },
      lighting: { exposure: 0.3 },
    }),
    0,
  ],
])('a blurred frame of %s agrees with the mean of 64 sharp sub-frames', async ([, preset, mapCount]) => {
  const exporter = openExporter(host, preset.scene);
  using resampleMap = vi.spyOn(ExponentialMapRenderer.prototype, 'renderFrame');
  const blurred = await renderLastFrame(exporter, preset, [1]);
  expect(resampleMap).toHaveBeenCalledTimes(mapCount);
  expect(await renderLastFrame(exporter, preset, [0, 1]), 'after another frame').toEqual(blurred);

  const sampleAnimation = createAnimationSampler(preset);
  exporter.renderer.reset?.();
  const renderSharp = async (time) =>
    decodeSrgb((await exporter.renderTile(sampleAnimation(time), createFullViewport(SIZE, 4))).rgba);
  const subFrames = [];
  for (const index of range(SUB_FRAME_COUNT))
    subFrames.push(await renderSharp(0.25 + (0.5 * (index + 0.5)) / SUB_FRAME_COUNT));
  const expected = subFrames[0].map((_, index) => sumBy(subFrames, (subFrame) => subFrame[index]) / SUB_FRAME_COUNT);
  const sharpError = computeMeanAbsoluteError(await renderSharp(0.5), expected);
  expect(computeMeanAbsoluteError(decodeSrgb(blurred), expected)).toBeLessThan(sharpError / 3);
});

test('the alpha of an EXR frame is blurred with its colour', async () => {
  const preset = createPreset('mandelbox', { ...SPHERE, shading: 'headlight' });
  const file = Buffer.alloc(2 ** 16);
  const output = createImageOutput(async (bytes, position) => file.set(bytes, position));
  const job = { preset, size: SIZE, samples: 16, format: 'exr', isTransparent: true };
  await writeFrameImages(openExporter(host, 'mandelbox'), job, [1], (_, write) => write(output));
  const { A, G } = (await decodeExrChannels(file.subarray(0, output.length))).channels;
  // The sphere is 10 pixels wide, and moves by as much: 5 pixels from its centre, it covers half of the exposure.
  const index = 9 * SIZE.width + 21;
  expect([A[index], G[index] > 0]).toEqual([expect.closeTo(0.45, 0.6), true]);
});

test.each([
  [false, [0, 0, 0.125]],
  [true, [0.875, 0, 0.125]],
])('with loop = %s, the first frame of a 180° shutter spans the times %j', (loop, expected) => {
  const exposure = createExposure((time) => time, createAnimation(2, { time: 1 }, { loop, shutter: 180 }), 0);
  expect([0, 0.5, 1].map((fraction) => exposure(fraction))).toEqual(expected);
});
