import { expect, test } from 'vitest';
import { MIN_RADIUS } from '../../src/presets/mandelbrot/view.ts';
import { createTouchInput, computeMismatchRatio, openStudio } from '../support/browser.ts';
import { VIEWPORT } from '../support/browser-profile.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio();

const SEAHORSES = { scene: 'mandelbrot', view: { re: '-0.745', im: '0.113', radius: '0.05' }, maxIterations: 300 };

/** The complex point at viewport pixel (x, y), for a view with no rotation. */
function toComplexPoint({ re, im, radius }, x, y) {
  const unit = (2 * radius) / VIEWPORT.height;
  return [Number(re) + (x - VIEWPORT.width / 2) * unit, Number(im) - (y - VIEWPORT.height / 2) * unit];
}

async function dragMouse({ mouse }, from, to) {
  await mouse.move(...from);
  await mouse.down();
  await mouse.move(...to, { steps: 7 });
  await mouse.up();
}

const getView = async (studio) => (await studio.preset()).view;
const closeToAll = (values, digits) => values.map((value) => expect.closeTo(value, digits));

/** Lists the pixels whose count is within 2 of all four neighbours. Elsewhere a coordinate's last bit can change it. */
function listStablePixels(counts, width) {
  const isNear = (index, step) => Math.abs(counts[index + step] - counts[index]) <= 2;
  return [...counts.keys()].filter((index) => [-1, 1, -width, width].every((step) => isNear(index, step)));
}

test('a drag pans by whole pixels, and its image matches a fresh render', async () => {
  const studio = await loadPreset(SEAHORSES);
  const { page } = studio;
  const before = await studio.readCanvas();

  await dragMouse(page, [300, 300], [381, 251]);

  // 81 and 49 viewport pixels round to 10 and 6 image pixels.
  const { view } = await studio.preset();
  expect([Number(view.re), Number(view.im)]).toEqual(
    closeToAll(toComplexPoint(SEAHORSES.view, 480 - 80, 300 + 48), 12),
  );
  const dragged = await studio.readRaw('iterations');
  const after = await studio.readCanvas();

  const freshStudio = await openStudio({ ...SEAHORSES, view });
  const fresh = await freshStudio.readRaw('iterations');
  const stable = listStablePixels(fresh, before.width);
  expect(stable.length).toBeGreaterThan(fresh.length / 2);
  expect(stable.filter((index) => dragged[index] !== fresh[index]).length).toBeLessThan(stable.length / 200);
  expect(computeMismatchRatio(after, await freshStudio.readCanvas())).toBeLessThan(0.02);
  expect(computeMismatchRatio(after, before)).toBeGreaterThan(0.2);
});

test('each drag is one undo step', async () => {
  const studio = await loadPreset(SEAHORSES);
  const { page } = studio;
  await dragMouse(page, [300, 300], [381, 251]);
  const view = await getView(studio);
  await dragMouse(page, [381, 251], [400, 251]);
  await studio.click('Undo');
  expect((await studio.preset()).view).toEqual(view);
  await studio.click('Undo');
  expect((await studio.preset()).view).toMatchObject(SEAHORSES.view);
  await studio.click('Redo');
  expect((await studio.preset()).view).toEqual(view);
});

test('the wheel zooms about the cursor', async () => {
  const studio = await loadPreset(SEAHORSES);
  const { page } = studio;
  await page.mouse.move(204, 100);
  await page.mouse.wheel(0, -240);
  await expect.poll(async () => (await getView(studio)).radius).toBe('0.025');
  expect(toComplexPoint(await getView(studio), 204, 100)).toEqual(
    closeToAll(toComplexPoint(SEAHORSES.view, 204, 100), 12),
  );
});

test('a pinch zooms about its centre', async () => {
  const studio = await loadPreset(SEAHORSES);
  const { page } = studio;
  const touch = await createTouchInput(page);
  await touch(
    ...[50, 75, 100, 150, 200].map((pinchRadius) => [300 - pinchRadius, 300 + pinchRadius].map((x) => [x, 400])),
  );
  await expect.poll(async () => Number((await getView(studio)).radius)).toBeCloseTo(0.0125, 6);
  expect(toComplexPoint(await getView(studio), 300, 400)).toEqual(
    closeToAll(toComplexPoint(SEAHORSES.view, 300, 400), 2.5),
  );
});

test('ArrowRight pans along the real axis', async () => {
  const studio = await loadPreset(SEAHORSES);
  const { page } = studio;
  await page.keyboard.down('ArrowRight');
  await page.waitForFunction(() => Number(studio.preset().view.re) > -0.74);
  await page.keyboard.up('ArrowRight');
  expect((await getView(studio)).im).toBe('0.113');
});

test('a wheel event reaches the renderer in the same animation frame', async () => {
  const { page } = await loadPreset(SEAHORSES);
  await page.evaluate(() => {
    const { renderer } = studio.getCanvasState().mounted;
    const setPreset = renderer.setPreset.bind(renderer);
    let radius;
    renderer.setPreset = (preset, viewport) => {
      radius = preset.view.radius;
      setPreset(preset, viewport);
    };
    globalThis.renderedRadius = new Promise((resolve) =>
      addEventListener('wheel', () => requestAnimationFrame(() => resolve(radius))),
    );
  });
  await page.mouse.move(300, 300);
  await page.mouse.wheel(0, -240);
  expect(await page.evaluate('renderedRadius')).toBe('0.025');
});

test('zooming in stops at the limit with a message, and zooming out still works', async () => {
  const studio = await loadPreset({ ...SEAHORSES, view: { re: '1', im: '1', radius: '1.5e-100000' } });
  const getRadius = async () => (await studio.preset()).view.radius;
  await studio.page.mouse.move(300, 300);
  await studio.page.mouse.wheel(0, -240);
  await studio.waitForNotification('deepest zoom');
  expect(await getRadius()).toBe(MIN_RADIUS);
  await studio.page.mouse.wheel(0, 240);
  await expect.poll(getRadius).toBe('2e-100000');
});

test('the Resolution select resizes the frame', async () => {
  const { page } = await loadPreset(SEAHORSES, { closeAfterTest: true });
  await page.getByLabel('Resolution').selectOption({ label: 'A quarter' });
  await expect.poll(() => page.evaluate(() => studio.getCanvasState().frame.width)).toBe(240);
});
