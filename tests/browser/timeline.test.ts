import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { parsePreset } from '../../src/presets/preset.ts';
import { readLink } from '../../src/state/link.ts';
import { readImagePreset } from '../support/image-files.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio({ resolution: 1 / 32 });

const BOX = { scene: 'mandelbox', shading: 'headlight', iterations: 8 };
const DENDRITE = { scene: 'mandelbrot', view: { re: '0', im: '1', radius: '0.02' }, maxIterations: 100 };

const createRotation = (times) => ({
  ...DENDRITE,
  animation: { ease: 0, keyframes: times.map((time, index) => ({ time, view: { rotation: 10 * index } })) },
});

const getKeyframes = async (studio) => (await studio.preset()).animation.keyframes;
const getRow = (page, name) => page.getByRole('group', { name, exact: true });
const seek = (page, time) => page.getByRole('slider', { name: 'Time' }).fill(String(time));

async function fillField(field, value) {
  await field.fill(String(value));
  await field.press('Enter');
}

async function openTimeline(preset) {
  const studio = await loadPreset(preset);
  await studio.click('Timeline');
  return studio;
}

test('keyframes are added, scrubbed, dragged and deleted', async () => {
  const studio = await openTimeline(DENDRITE);
  const { page } = studio;
  await studio.click('Add keyframe');
  await studio.open({ ...(await studio.preset()), view: { ...DENDRITE.view, radius: '0.0002' } });
  await page.keyboard.press(']');
  expect(await getKeyframes(studio)).toMatchObject([
    { time: 0, view: { radius: '0.02' } },
    { time: 3, view: { radius: '0.0002' } },
  ]);

  await seek(page, 1.5);
  expect(Math.log10((await studio.preset()).view.radius)).toBeCloseTo(Math.log10(0.002), 1);
  await studio.click('Add keyframe');

  const last = page.getByRole('button', { name: 'Keyframe at 3 s' });
  await last.dragTo(getRow(page, 'Keyframes'), { targetPosition: { x: 60, y: 10 } });
  expect((await getKeyframes(studio))[1].view.radius).toBe('0.0002');
  await getRow(page, 'Keyframes').getByRole('button').nth(2).press('Delete');
  expect((await getKeyframes(studio)).map(({ view }) => view.radius)).toEqual(['0.02', '0.0002']);
});

/** Runs in the page: checks for a preview in every frame, since a short playback can end before the test polls. */
function recordPreviews() {
  globalThis.hasPreviewed = studio.getCanvasState().preview !== undefined;
  if (!hasPreviewed) requestAnimationFrame(recordPreviews);
}

test('a recorded flight ends where the camera stopped, and plays without changing the preset', async () => {
  const studio = await openTimeline(BOX);
  const { page } = studio;
  const { camera: start } = await studio.preset();
  await studio.click('Record my flight');
  await page.keyboard.down('w');
  await page.waitForFunction((x) => studio.preset().camera.position[0] !== x, start.position[0]);
  await page.keyboard.up('w');
  await studio.click('Stop recording');
  const recorded = await studio.preset();
  const { keyframes } = recorded.animation;
  expect([keyframes[0], keyframes.at(-1).camera]).toEqual([{ time: 0, camera: start }, recorded.camera]);

  await fillField(page.getByLabel('Length in seconds'), 0.5);
  const before = await studio.preset();
  await page.evaluate(recordPreviews);
  await studio.click('Play');
  await page.waitForFunction(() => globalThis.hasPreviewed && !studio.getCanvasState().preview);
  expect(await studio.preset()).toEqual(before);
});

test('a slider is keyed, its key is dragged, and the export follows it', async () => {
  const studio = await openTimeline({ ...BOX, image: { width: 8, height: 8 }, animation: { fps: 1 } });
  const { page } = studio;
  await studio.click('Key Scale');
  await seek(page, 4);
  await fillField(page.getByRole('textbox', { name: 'Scale', exact: true }), 3);
  await studio.click('Key Scale');
  const lane = getRow(page, 'Formula 1 › Scale');
  // The rows are 5 s long.
  const { width } = await lane.boundingBox();
  await lane.getByRole('button', { name: 'Key at 4 s' }).dragTo(lane, { targetPosition: { x: 0.402 * width, y: 10 } });
  expect((await getKeyframes(studio)).map(({ time, formulas }) => [time, formulas])).toEqual([
    [0, [{ scale: 2 }]],
    [expect.closeTo(2, 1), [{ scale: 3 }]],
  ]);

  await studio.click('Export video');
  await page.getByLabel('Format').selectOption('png');
  const { bytes } = await studio.download(() => studio.click('Save frames'));
  const files = unzipSync(bytes);
  const frames = await Promise.all(
    Object.keys(files)
      .toSorted()
      .map((name) => readImagePreset(files[name])),
  );
  expect(frames.map(({ formulas }) => formulas[0].scale)).toEqual([2, expect.closeTo(2.5, 1), expect.closeTo(3, 2)]);
});

test('arrow keys nudge a focused keyframe past its neighbour, and move the view after a click', async () => {
  const studio = await openTimeline(createRotation([0, 1, 1.15, 3]));
  const { page } = studio;
  await page.getByRole('button', { name: 'Keyframe at 1 s' }).focus();
  for (let count = 0; count < 3; count++) await page.keyboard.press('ArrowRight');
  const expected = createRotation([0, 1.3, 1.15, 3]).animation.keyframes.toSorted((a, b) => a.time - b.time);
  expect(await getKeyframes(studio)).toEqual(expected);

  await studio.click('Keyframe at 3 s');
  await page.keyboard.down('ArrowRight');
  await page.waitForFunction(() => studio.preset().view.re !== '0');
  await page.keyboard.up('ArrowRight');
  expect(await getKeyframes(studio)).toEqual(expected);
  await page.keyboard.press('Delete');
  expect(await getKeyframes(studio)).toEqual(expected.slice(0, -1));
});

test('playback ends on the last keyframe, and a drag during it starts from the frame on screen', async () => {
  const studio = await openTimeline(createRotation([0, 0.2]));
  const { page } = studio;
  await studio.click('Play');
  await page.waitForFunction(() => studio.preset().view.rotation === 10);

  await studio.open(createRotation([0, 0.1, 10_000]));
  await seek(page, 0);
  await studio.click('Play');
  await page.waitForFunction(() => studio.getCanvasState().preview?.view.rotation > 10);
  await page.mouse.move(300, 150);
  await page.mouse.down();
  await page.mouse.move(400, 150);
  await page.mouse.up();
  expect((await studio.preset()).view).toMatchObject({
    rotation: expect.closeTo(10, 0),
    re: expect.not.stringMatching(/^0$/),
  });
});

test('Endless zoom makes a loop at the nearest Misiurewicz point, as one undo step', async () => {
  const view = { re: '0.0001', im: '1.00005', radius: '0.002' };
  const studio = await openTimeline({ scene: 'mandelbrot', view });
  await studio.click('Endless zoom');
  await studio.page.waitForFunction(() => studio.preset().animation?.loop);
  expect(Number((await studio.preset()).view.im)).toBeCloseTo(1, 12);
  await studio.page.keyboard.press('Control+z');
  expect(await studio.preset()).toMatchObject({ view });
  expect((await studio.preset()).animation).toBeUndefined();
});

test('a switch of scene keeps the recording in the scene that was left', async () => {
  const studio = await openTimeline(DENDRITE);
  await studio.click('Record my flight');
  await studio.open({ ...DENDRITE, maxIterations: 200 });
  await studio.open(BOX);
  await studio.waitForNotification('The recording has ended');
  await studio.click('2D');
  expect((await getKeyframes(studio)).map(({ maxIterations }) => maxIterations)).toEqual([100, 200]);
});

test('an edit without a key is in the keyframes of a PNG, a link, the address bar and the library', async () => {
  const studio = await openTimeline({ ...DENDRITE, image: { width: 8, height: 8 } });
  const { page } = studio;
  await studio.click('Add keyframe');
  await studio.click('Add keyframe');
  await studio.open({ ...(await studio.preset()), maxIterations: 77 });
  const getIterations = (preset) => createAnimationSampler(parsePreset(preset))(1).maxIterations;
  const readLinkIterations = async (url) => getIterations((await readLink(new URL(url).hash)).preset);

  const image = await studio.download(() => page.keyboard.press('f'));
  expect(getIterations(await readImagePreset(image.bytes))).toBe(77);
  await studio.click('Export');
  await studio.click('Copy link');
  await studio.waitForNotification('Link copied');
  expect(await readLinkIterations(await page.evaluate(() => navigator.clipboard.readText()))).toBe(77);
  await expect.poll(() => readLinkIterations(page.url())).toBe(77);
  await studio.click('Library');
  await studio.click('Save this view');
  const library = await studio.download(() => studio.click('Export the library'));
  expect(getIterations(JSON.parse(library.bytes).entries[0].value)).toBe(77);
});

test('a reload keeps a recording that was in progress', async () => {
  const studio = await openTimeline(DENDRITE);
  await studio.click('Record my flight');
  await studio.open({ ...DENDRITE, maxIterations: 200 });
  await studio.page.reload();
  await studio.waitForRender();
  expect((await getKeyframes(studio)).map(({ maxIterations }) => maxIterations)).toEqual([100, 200]);
});
