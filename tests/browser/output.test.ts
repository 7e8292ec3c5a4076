import { readFileSync, writeFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { decodePng } from '../../src/formats/image/decode-png.ts';
import { getSwiftShaderEnvironment } from '../../src/platform/node/chromium.ts';
import { createWorkspace } from '../support/command.ts';
import { createTouchInput, computeMismatchRatio, openStudio } from '../support/browser.ts';
import { createTempDirectory } from '../support/temp-directory.ts';
import { renderOnDawn } from '../support/image.ts';
import { decodeExrChannels, readImagePreset } from '../support/image-files.ts';
import { isInstalled, probeVideo } from '../support/external-tools.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const TINY = { resolution: 1 / 32 };
const loadPreset = useSharedStudio(TINY);
const BOX = { scene: 'mandelbox', shading: 'headlight', iterations: 8 };
const DENDRITE = { scene: 'mandelbrot', view: { re: '0', im: '1', radius: '0.02' }, maxIterations: 100 };

function decodeImage(png) {
  const { width, height, rgba } = decodePng(png);
  return { width, height, data: rgba };
}

async function fillField({ page }, label, value) {
  await page.getByLabel(label, { exact: true }).fill(String(value));
  await page.keyboard.press('Enter');
}

async function setSize(studio, width, height) {
  await fillField(studio, 'Width in pixels', width);
  await fillField(studio, 'Height in pixels', height);
}

async function openImageExport(studio, format = 'png') {
  await studio.click('Export');
  await studio.click('Image…');
  await studio.page.getByLabel('Format').selectOption(format);
}

const getKeyframes = async (studio) => (await studio.preset()).animation.keyframes;

test.for([BOX, DENDRITE])('F saves the $scene canvas, with its preset embedded', async (preset) => {
  const size = { width: 120, height: 75 };
  const studio = await openStudio(preset, { viewport: size, resolution: 1 });
  const { name, bytes } = await studio.download(() => studio.page.keyboard.press('f'));
  expect(name).toBe(`${preset.scene}.png`);
  expect(computeMismatchRatio(decodeImage(bytes), await studio.readCanvas())).toBeLessThan(0.02);
  expect(await readImagePreset(bytes)).toEqual({ ...(await studio.preset()), image: size });
});

/** Runs in the page: keeps the canvas as it is when a key or a button is pressed, before the page handles that. */
function captureCanvasOnInput() {
  for (const type of ['keydown', 'click']) {
    addEventListener(type, () => (globalThis.capturedCanvas = studio.canvas().toDataURL()), { capture: true });
  }
}

async function readCapturedCanvas({ page }) {
  return decodeImage(Buffer.from((await page.evaluate(() => capturedCanvas)).split(',')[1], 'base64'));
}

/** Every pixel escapes at once and has nearly one colour, so each frame is complete as soon as it is drawn. */
const EXTERIOR = { scene: 'mandelbrot', view: { re: '3', im: '3', radius: '0.1' }, maxIterations: 50 };

test('F saves the phase of a cycling palette that is on screen', async () => {
  const studio = await openStudio(EXTERIOR, { ...TINY, beforeLoad: captureCanvasOnInput });
  const uncycled = await studio.readCanvas();
  // The clock is frozen at a quarter of the cycle.
  await studio.page.evaluate(() => void (performance.now = () => 1_000_000));
  await studio.open({ ...EXTERIOR, look: { cycling: 0.00025 } });
  const { bytes } = await studio.download(() => studio.page.keyboard.press('f'));
  const displayed = await readCapturedCanvas(studio);
  expect(computeMismatchRatio(displayed, uncycled)).toBeGreaterThan(0.9);
  expect(computeMismatchRatio(decodeImage(bytes), displayed)).toBe(0);
});

test('the output directory gets numbered screenshots, and no file of a cancelled export', async () => {
  // The picker cannot be automated, so it returns a directory in the origin's private file system.
  const beforeLoad = () =>
    void (window.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle('art', { create: true }));
  const studio = await openStudio(DENDRITE, { ...TINY, beforeLoad });
  const { page } = studio;
  await openImageExport(studio);
  await studio.click('Choose a directory');
  await setSize(studio, 30_000, 20_000);
  await studio.click('Save image');
  const listFileNames = () =>
    page.evaluate(async () => (await Array.fromAsync((await showDirectoryPicker()).keys())).sort());
  await expect.poll(listFileNames).toContain('mandelbrot-0001.png.partial');
  expect(await listFileNames()).not.toContain('mandelbrot-0001.png');
  await page.getByLabel('Format').selectOption('BMP');
  await studio.click('Cancel export');
  for (const number of ['0001', '0002']) {
    await page.keyboard.press('f');
    await studio.waitForNotification(`Saved mandelbrot-${number}.bmp`);
  }
  expect(await listFileNames()).toEqual(['mandelbrot-0001.bmp', 'mandelbrot-0002.bmp']);
});

/** Runs in the page: the first codec that is tried reports support, and then fails. */
function breakFirstCodec() {
  const { configure } = VideoEncoder.prototype;
  VideoEncoder.prototype.configure = function (config) {
    globalThis.brokenCodec ??= config.codec;
    configure.call(this, config);
    if (config.codec === brokenCodec) this.close();
  };
}

test.runIf(isInstalled('ffmpeg'))(
  'a zoom saves as videos that ffprobe reads, though a codec fails and the tab is hidden',
  async () => {
    const studio = await openStudio(DENDRITE, { ...TINY, beforeLoad: breakFirstCodec });
    await studio.click('Timeline');
    await studio.click('Zoom from home to here');
    await fillField(studio, 'Length in seconds', 1);
    await studio.click('Export video');
    await setSize(studio, 63, 36);
    await fillField(studio, 'Frames per second', 10);
    await studio.page.evaluate(() => void (window.requestAnimationFrame = () => 0)); // As in a hidden tab.
    for (const format of ['mp4', 'webm']) {
      await studio.page.getByLabel('Format').selectOption(format);
      const clickSave = () => studio.page.getByRole('button', { name: 'Save video' }).dispatchEvent('click');
      const { name, bytes } = await studio.download(clickSave);
      const path = createTempDirectory()(name);
      writeFileSync(path, bytes);
      expect(name).toBe(`mandelbrot.${format}`);
      expect(probeVideo(path)).toEqual({ width: 64, height: 36, frames: 11, seconds: expect.closeTo(1.1, 2) });
    }
  },
);

const ZOOM = {
  ...DENDRITE,
  image: { width: 48, height: 30 },
  animation: {
    keyframes: [
      { time: 0, view: { radius: '2' } },
      { time: 1000, view: { radius: '1' } },
    ],
  },
};

test('an image export during playback saves the displayed frame, with the keyframes', async () => {
  const studio = await loadPreset(ZOOM);
  await studio.click('Timeline');
  await openImageExport(studio);
  await studio.click('Play');
  await studio.page.waitForFunction(() => studio.getCanvasState().preview);
  const { bytes } = await studio.download(() => studio.click('Save image'));
  const embedded = await readImagePreset(bytes);
  expect(Number(embedded.view.radius)).toBeCloseTo(2, 0);
  expect(embedded.animation.keyframes).toEqual(ZOOM.animation.keyframes);
  expect(computeMismatchRatio(decodeImage(bytes), await renderOnDawn(embedded, embedded.image), 1)).toBe(0);
});

test('a touch on the timeline that slides upwards or is cancelled leaves no preview', async () => {
  const studio = await loadPreset(ZOOM);
  const { page } = studio;
  const getPreview = () => page.evaluate(() => studio.getCanvasState().preview);
  await studio.click('Timeline');
  const { x, y, width, height } = await page.getByRole('slider', { name: 'Time' }).boundingBox();
  // The ruler is a quarter longer than the animation, so this is halfway through that.
  const start = [x + 0.4 * width, y + height / 2];
  const touch = await createTouchInput(page);
  await touch(...[0, 20, 60, 120].map((offset) => [[start[0], start[1] - offset]]));
  await expect.poll(async () => Number((await studio.preset()).view.radius)).toBeCloseTo(Math.SQRT2, 1);
  expect(await getPreview()).toBeUndefined();

  const session = await page.context().newCDPSession(page);
  const send = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  await send('touchStart', { x: start[0], y: start[1] });
  await send('touchMove', { x: start[0] + 100, y: start[1] });
  await expect.poll(getPreview).toBeDefined();
  await send('touchCancel');
  await expect.poll(getPreview).toBeUndefined();
});

test('the image export card keeps its size after a reload, until a preset brings another frame', async () => {
  const studio = await loadPreset(DENDRITE);
  const getWidth = () => studio.page.getByLabel('Width in pixels').inputValue();
  await openImageExport(studio);
  await setSize(studio, 300, 200);
  await studio.page.reload();
  await openImageExport(studio);
  expect(await getWidth()).toBe('300');
  await studio.open({ ...DENDRITE, image: { width: 640, height: 480 } });
  await expect.poll(getWidth).toBe('640');
  await setSize(studio, 320, 240);
  await studio.click('Close');
  await openImageExport(studio);
  expect(await getWidth()).toBe('320');
});

test('a gallery view reports the keyframes that it replaces', async () => {
  const studio = await loadPreset(ZOOM);
  await studio.click('Gallery');
  await studio.click('Celtic cross');
  await studio.waitForNotification('This view replaced one with 2 keyframes.');
  await studio.page.keyboard.press('Control+z');
  expect(await getKeyframes(studio)).toEqual(ZOOM.animation.keyframes);
});

test('the canvas keeps one pixel on each axis at the most extreme export aspect ratios', async () => {
  const studio = await loadPreset(DENDRITE);
  const getFrame = () => studio.page.evaluate(() => studio.getCanvasState().frame);
  await openImageExport(studio);
  await setSize(studio, 1, 3000);
  await expect.poll(getFrame).toEqual({ width: 1, height: 18 });
  await setSize(studio, 65_535, 1);
  await expect.poll(getFrame).toEqual({ width: 30, height: 1 });
});

test('a 3D image saves as an EXR with a transparent background, which reopens as its view', async () => {
  const studio = await loadPreset(BOX);
  await openImageExport(studio, 'exr');
  await setSize(studio, 32, 18);
  await studio.page.getByRole('region', { name: 'Image' }).getByLabel('Alpha').selectOption('transparent');
  const { name, bytes } = await studio.download(() => studio.click('Save image'));
  const { A, B } = (await decodeExrChannels(bytes)).channels;
  await studio.page.getByRole('region', { name: 'Image' }).getByLabel('Alpha').selectOption('opaque');
  expect([name, A[0], B[0], A[9 * 32 + 16]]).toEqual(['mandelbox.exr', 0, 0, 1]);

  const [chooser] = await Promise.all([studio.page.waitForEvent('filechooser'), studio.click('Open')]);
  await chooser.setFiles({ name, mimeType: 'image/x-exr', buffer: bytes });
  await studio.waitForNotification('Opened mandelbox.exr.');
  expect((await studio.preset()).image).toEqual({ width: 32, height: 18 });
});

test('a zoom saves as a ZIP of EXR frames', async () => {
  const studio = await loadPreset(DENDRITE);
  await studio.click('Timeline');
  await studio.click('Zoom from home to here');
  await fillField(studio, 'Length in seconds', 1);
  await studio.click('Export video');
  await studio.page.getByLabel('Format').selectOption('exr');
  await setSize(studio, 31, 18);
  await fillField(studio, 'Frames per second', 1);
  const frames = unzipSync((await studio.download(() => studio.click('Save frames'))).bytes);
  expect(Object.keys(frames)).toEqual(['00000.exr', '00001.exr']);
  expect(await decodeExrChannels(frames['00001.exr'])).toMatchObject({ width: 31, height: 18 });
});

test('a 3D image export is the same at any Resolution, and its embedded preset reproduces it', async () => {
  const studio = await loadPreset(BOX, { closeAfterTest: true });
  const saveImage = async () => (await studio.download(() => studio.click('Save image'))).bytes;
  const getCanvasWidth = () => studio.page.evaluate('studio.getCanvasState().frame.width');
  await openImageExport(studio);
  await setSize(studio, 64, 40);
  const pngs = [await saveImage()];
  expect(await getCanvasWidth()).toBe(30);
  await studio.page.getByLabel('Resolution').selectOption({ label: 'A quarter' });
  await expect.poll(getCanvasWidth).toBe(240);
  pngs.push(await saveImage());
  expect(computeMismatchRatio(decodeImage(pngs[0]), decodeImage(pngs[1]), 0)).toBe(0);

  // Drivers round differently, which moves a few 3D hits, so the command renders on Chromium's driver.
  const { resolvePath, run } = createWorkspace(BOX);
  writeFileSync(resolvePath('page.png'), pngs[0]);
  await run('render page.png -o command.png', { ...process.env, ...getSwiftShaderEnvironment() });
  const reproduced = decodeImage(readFileSync(resolvePath('command.png')));
  expect(computeMismatchRatio(decodeImage(pngs[0]), reproduced, 1)).toBe(0);
});

test('the canvas and the magnifier match the exported image, which needs no animation frames', async () => {
  const studio = await loadPreset(DENDRITE, { closeAfterTest: true });
  const { page } = studio;
  await openImageExport(studio);
  await setSize(studio, 200, 300);
  await expect
    .poll(() => page.locator('.fractal-canvas canvas').boundingBox())
    .toEqual({ x: 280, y: 0, width: 400, height: 600 });

  await studio.click('Magnifier');
  const magnifierUrl = await page.locator('.magnifier[aria-busy=false]').evaluate((canvas) => canvas.toDataURL());
  const { name, bytes } = await studio.download(() =>
    page.getByRole('button', { name: 'Save image' }).evaluate((button) => {
      window.requestAnimationFrame = () => 0; // As in a hidden tab.
      button.click();
    }),
  );
  const exported = decodeImage(bytes).data;
  const rows = Array.from({ length: 192 }, (_, y) => exported.subarray(4 * (200 * (y + 54) + 4)).subarray(0, 4 * 192));
  const expectedTile = { width: 192, height: 192, data: Buffer.concat(rows) };
  expect([name, exported.length]).toEqual(['mandelbrot.png', 4 * 200 * 300]);
  expect(
    computeMismatchRatio(expectedTile, decodeImage(Buffer.from(magnifierUrl.split(',')[1], 'base64'))),
  ).toBeLessThan(0.01);
});

test('a depth map has a name of its own, and a later screenshot is in colour', async () => {
  const studio = await loadPreset({ ...BOX, image: { width: 8, height: 8 } });
  await openImageExport(studio, 'depth');
  expect((await studio.download(() => studio.click('Save image'))).name).toBe('mandelbox-depth.png');
  const { name, bytes } = await studio.download(() => studio.page.keyboard.press('f'));
  expect(name).toBe('mandelbox.png');
  expect(
    computeMismatchRatio(decodeImage(bytes), await renderOnDawn(await studio.preset(), { width: 8, height: 8 })),
  ).toBeLessThan(0.1);
});
