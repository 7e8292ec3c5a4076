import { unzipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { canRunFirefox, useFirefox } from '../support/firefox.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const OPTIONS = { resolution: 1 / 32, beforeLoad: selectBmpDownloads };

const loadInChromium = useSharedStudio(OPTIONS);
const openInFirefox = useFirefox();

/** A uniform image, cheap to render. */
const createFlatPreset = (width, height) => ({
  scene: 'mandelbrot',
  view: { re: '-0.1', im: '0', radius: '0.01' },
  maxIterations: 1,
  look: { interior: { colour: '#c83c1e' } },
  image: { width, height },
});

/** Runs in the page: F saves a BMP, whose length is known, and there is no directory picker. */
function selectBmpDownloads() {
  globalThis.showDirectoryPicker = undefined;
  if (location.protocol !== 'http:') return;
  localStorage.setItem('fractal-studio.output', JSON.stringify({ state: { pictureFormat: 'bmp' }, version: 0 }));
}

/** Runs in the page. Chromium's `NAME.crswap` counts as `NAME`. */
async function listTemporaryFiles() {
  const root = await navigator.storage.getDirectory();
  const directory = await root.getDirectoryHandle('fractal-studio.exports', { create: true });
  return [...new Set(await Array.fromAsync(directory.keys(), (name) => name.split('.')[0]))];
}

/** A BMP row of this width needs no padding, and the file is longer than a download that stays in a blob. */
const LARGE_SIDE = 840;

test.runIf(canRunFirefox)('Firefox downloads a large export whole, from a temporary file', async () => {
  const studio = await openInFirefox(createFlatPreset(LARGE_SIDE, LARGE_SIDE), OPTIONS);
  await studio.page.keyboard.press('f');
  const { bytes } = await studio.waitForDownload();
  const expected = Buffer.alloc(3 * LARGE_SIDE ** 2, Buffer.from([30, 60, 200]));
  expect(bytes.toString('latin1', 0, 2)).toBe('BM');
  expect(bytes.subarray(bytes.readUInt32LE(10)).equals(expected)).toBe(true);
  expect(await studio.page.evaluate(listTemporaryFiles)).toHaveLength(1);
});

/** Runs in the page: holds each export at its first write to a file, until `resumeWrites` is called. */
function pauseWrites() {
  const { write } = FileSystemWritableFileStream.prototype;
  const { promise, resolve } = Promise.withResolvers();
  globalThis.resumeWrites = resolve;
  FileSystemWritableFileStream.prototype.write = function (chunk) {
    return promise.then(() => write.call(this, chunk));
  };
}

/** Starts a large export, and waits until it has a temporary file. */
async function startPausedExport() {
  const studio = await loadInChromium(createFlatPreset(LARGE_SIDE, LARGE_SIDE));
  const countFiles = async () => (await studio.page.evaluate(listTemporaryFiles)).length;
  await studio.page.evaluate(pauseWrites);
  await studio.page.keyboard.press('f');
  await expect.poll(countFiles).toBe(1);
  return { ...studio, countFiles, resume: () => studio.page.evaluate(() => resumeWrites()) };
}

test('cancelling an export closes its card at once, and deletes its temporary file', async () => {
  const studio = await startPausedExport();
  await studio.click('Cancel export');
  await studio.page.locator('.export-progress').waitFor({ state: 'detached' });
  await studio.resume();
  await expect.poll(studio.countFiles).toBe(0);
});

test('a reload deletes the temporary file of an interrupted export', async () => {
  const studio = await startPausedExport();
  studio.page.once('dialog', (dialog) => dialog.accept());
  await studio.page.reload();
  await expect.poll(studio.countFiles).toBe(0);
});

test('a second tab keeps the file of a running export, and deletes it once it has expired', async () => {
  const studio = await startPausedExport();
  const { page: secondTab, waitForRender } = await studio.openTab();
  onTestFinished(() => secondTab.close());
  await secondTab.goto(studio.url);
  await waitForRender();
  const { bytes } = await studio.download(studio.resume);
  expect(bytes.length - bytes.readUInt32LE(10)).toBe(3 * LARGE_SIDE ** 2);
  expect(await studio.countFiles()).toBe(1);

  await secondTab.addInitScript((now) => void (Date.now = () => now), Date.now() + 3_600_000);
  await secondTab.reload();
  await expect.poll(studio.countFiles).toBe(0);
});

test('a ZIP of blurred frames downloads whole, from a temporary file', async () => {
  const animation = { fps: 4, keyframes: [{ time: 0 }, { time: 1, view: { rotation: 90 } }] };
  const preset = { scene: 'mandelbrot', maxIterations: 20, samples: 2, image: { width: 240, height: 160 }, animation };
  const studio = await loadInChromium(preset, { closeAfterTest: true });
  await studio.click('Export');
  await studio.click('Video…');
  await studio.page.getByLabel('Format').selectOption('exr');
  await studio.page.getByLabel('Shutter').fill('180');
  await studio.page.keyboard.press('Enter');
  const { bytes } = await studio.download(() => studio.click('Save frames'));
  expect((await studio.preset()).animation.shutter).toBe(180);
  expect(Object.keys(unzipSync(bytes))).toHaveLength(5);
  expect(await studio.page.evaluate(listTemporaryFiles)).toHaveLength(1);
});
