// Each JSON fixture holds Mandelbulb3D's own render of the .m3p beside it, averaged down to 8 × 5 pixels of 8-bit sRGB.
import { readFileSync } from 'node:fs';
import { convertLrgbToRgb } from 'culori';
import { mean, omit } from 'es-toolkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { resolveView3D } from '../../src/camera/resolved-view.ts';
import { importFile } from '../../src/formats/files.ts';
import { createDirectory } from '../../src/formats/mandelbulb3d/directory.ts';
import { createFullFrameDispatch } from '../../src/materials/mandelbox/raymarcher.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { computeMeanAbsoluteError } from '../support/exporter.ts';
import { createMandelboxPreset, openMandelboxRenderer } from '../support/mandelbox-renderer.ts';

const harness = openMandelboxRenderer();
const THUMBNAIL = { width: 8, height: 5 };
const FRAME = { width: 80, height: 45 };
const [BLOCK_WIDTH, BLOCK_HEIGHT] = [FRAME.width / THUMBNAIL.width, FRAME.height / THUMBNAIL.height];

const readFixture = (name) => readFileSync(`tests/fixtures/mandelbulb3d-shading/${name}`);
const directory = createDirectory(['900.png'], async (name) => readFixture(name));
const importFixture = async (name) => (await importFile(readFixture(`${name}.m3p`), name, { directory })).preset;

async function renderThumbnail(preset) {
  const pixels = await harness.renderPixels(preset, createFullViewport(FRAME));
  const thumbnail = Array.from({ length: 3 * THUMBNAIL.width * THUMBNAIL.height }, () => 0);
  for (let index = 0; index < FRAME.width * FRAME.height; index++) {
    const [x, y] = [index % FRAME.width, Math.floor(index / FRAME.width)];
    const block = Math.floor(y / BLOCK_HEIGHT) * THUMBNAIL.width + Math.floor(x / BLOCK_WIDTH);
    const { r, g, b } = convertLrgbToRgb({ r: pixels[4 * index], g: pixels[4 * index + 1], b: pixels[4 * index + 2] });
    for (const [channel, value] of [r, g, b].entries()) {
      thumbnail[3 * block + channel] += (255 * value) / (BLOCK_WIDTH * BLOCK_HEIGHT);
    }
  }
  return thumbnail;
}

test.each([
  ['ember-bulb', 'dynamic fog and occlusion'],
  ['default', 'the orbit trap of a single Mandelbox'],
  ['mirror', 'reflections, a soft shadow, ray occlusion and colouring by length increase'],
  ['geode', 'a graded cut face'],
  ['glows', 'a visible light of each shape'],
  ['maps-sphere', 'a rotated background image and a light map that follows the camera'],
  ['maps-frame', 'an additive background image that fills the frame, and a fixed light map in gamma 2'],
])('%s is within 6 levels of Mandelbulb3D, with %s', async (name) => {
  const thumbnail = await renderThumbnail(await importFixture(name));
  expect(computeMeanAbsoluteError(thumbnail, JSON.parse(readFixture(`${name}.json`)))).toBeLessThan(6);
});

// Without the jitter of this method, the image is 7 levels too bright.
test('random screen-space occlusion has the mean level of Mandelbulb3D’s', async () => {
  const thumbnail = await renderThumbnail(await importFixture('random-occlusion'));
  expect(Math.abs(mean(thumbnail) - mean(JSON.parse(readFixture('random-occlusion.json'))))).toBeLessThan(3);
});

test('an edited sky replaces the background image, as in an export', async () => {
  const preset = await importFixture('maps-frame');
  const sky = { ...preset.lighting.sky, zenith: '#0000ff', ground: '#0000ff' };
  const thumbnail = await renderThumbnail({ ...preset, lighting: { ...preset.lighting, sky } });
  expect(thumbnail.slice(0, 3).map(Math.round)).toEqual([0, 0, 255]);
});

test('a tile has the pixels of the whole frame, although the occlusion is screen-space', async () => {
  const preset = await importFixture('default');
  const frame = await harness.renderPixels(preset, createFullViewport(FRAME));
  const tile = { x: 34, y: 22, width: 12, height: 1 };
  const start = 4 * (tile.y * FRAME.width + tile.x);
  const pixels = await harness.renderPixels(preset, { ...createFullViewport(FRAME), tile });
  expect(pixels.slice(0, 4 * tile.width)).toEqual(frame.slice(start, start + 4 * tile.width));
});

test('the shader of a file with two lights is replaced when a third is enabled', async () => {
  const preset = await importFixture('default');
  const { sun } = preset.lighting;
  const withThirdLight = (enabled) => ({
    ...preset,
    lighting: { ...omit(preset.lighting, ['light4', 'light5', 'light6']), light3: { ...sun, enabled } },
  });
  const [dark, bright] = [await renderThumbnail(withThirdLight(false)), await renderThumbnail(withThirdLight(true))];
  expect(mean(bright)).toBeGreaterThan(mean(dark) + 1);
});

/** A wavefront needs Mandelbulb3D's marching rules, which the studio's own export of a Mandelbox is not imported with. */
async function importMirror() {
  const preset = await importFixture('mirror');
  return createMandelboxPreset({ ...preset, marching: { ...preset.marching, mandelbulb3d: {} } });
}

test('the wavefront matches the screen material, with reflections and shadows', async () => {
  const preset = await importMirror();
  const frame = { width: 48, height: 27 };
  const computed = await harness.renderPixels(preset, createFullViewport(frame));
  const raymarcher = await harness.renderer.tileRenderer.shaderCache.compile(resolveView3D(preset, frame));
  expect(raymarcher.wavefront).toBeDefined();
  harness.host.gpuRenderer.compute(raymarcher.getPrepasses(createFullFrameDispatch(frame)));
  expect(computeMeanAbsoluteError(await harness.drawMaterial(raymarcher.material, frame), computed)).toBeLessThan(
    0.002,
  );
});

test('a dispatch whose ray records exceed one binding is split, and has the same pixels', async () => {
  const preset = await importMirror();
  const expected = await harness.renderPixels(preset, createFullViewport(FRAME));
  const { framebuffer, shaderCache } = harness.renderer.tileRenderer;
  const raymarcher = await shaderCache.compile(resolveView3D(preset, FRAME));
  const maxBucketCount = vi.spyOn(raymarcher.wavefront, 'maxBucketCount', 'get').mockReturnValue(4);
  const submit = vi.spyOn(raymarcher.wavefront, 'submit');
  onTestFinished(() => [maxBucketCount, submit].forEach((spy) => spy.mockRestore()));
  framebuffer.pixels.write(new Float32Array(expected.length));
  raymarcher.submit(createFullFrameDispatch(FRAME));
  expect(submit.mock.calls.map(([bucketCount]) => bucketCount)).toEqual([3, 3]);
  expect(await framebuffer.read()).toEqual(expected);
});

test('a view without a wavefront frees the ray records, and the next wavefront has the same pixels', async () => {
  const [preset, viewport] = [await importMirror(), createFullViewport(FRAME)];
  const expected = await harness.renderPixels(preset, viewport);
  const { recordBuffer } = harness.renderer.tileRenderer.shaderCache;
  expect(recordBuffer.handle.size).toBeGreaterThan(FRAME.width * FRAME.height);
  const destroy = vi.spyOn(recordBuffer.handle, 'destroy');
  await harness.renderPixels(createMandelboxPreset({ shading: 'headlight' }), createFullViewport(THUMBNAIL));
  expect(destroy).toHaveBeenCalled();
  expect(recordBuffer.handle.size).toBe(4);
  expect(await harness.renderPixels(preset, viewport)).toEqual(expected);
});
