import { Quaternion, Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { createTouchInput } from '../support/browser.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const PORTRAIT = { width: 360, height: 640 };
const LANDSCAPE = { width: 640, height: 360 };
const PHONE = { privateProfile: { viewport: PORTRAIT, isMobile: true, hasTouch: true }, resolution: 1 / 16 };

const loadPreset = useSharedStudio(PHONE);

/** Runs in the page. Lists the controls whose centre fails a hit test after they are scrolled into view. */
function listCoveredControls() {
  const controls = [...document.querySelectorAll('button, input:not([type=checkbox]), select')];
  return controls
    .filter((control) => {
      if (!control.checkVisibility()) return false;
      control.scrollIntoView({ block: 'nearest' });
      const { left, top, width, height } = control.getBoundingClientRect();
      return !control.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    })
    .map((control) => control.ariaLabel ?? control.outerHTML);
}

test.each([
  { selector: '.hint', openButtons: [], closeButtons: [] },
  { selector: '.panel', openButtons: ['Show the parameters'], closeButtons: ['Hide the parameters'] },
  { selector: '.timeline', openButtons: ['Timeline'], closeButtons: ['Timeline'] },
  { selector: '.export-card', openButtons: ['Export', 'Image…'], closeButtons: ['Close'] },
])(
  'no control is covered in either orientation with $selector open',
  async ({ selector, openButtons, closeButtons }) => {
    const studio = await loadPreset({ scene: 'mandelbrot' });
    const { page } = studio;
    for (const name of openButtons) await studio.click(name);
    await page.locator(selector).waitFor();
    for (const size of [LANDSCAPE, PORTRAIT]) {
      await page.setViewportSize(size);
      expect(await page.evaluate(listCoveredControls), `at width ${size.width}`).toEqual([]);
    }
    for (const name of closeButtons) await studio.click(name);
  },
);

test('hidden controls stay hidden during a drag, and a tap shows them', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const { page } = studio;
  await studio.click('Hide the controls');
  const touch = await createTouchInput(page);
  await touch([[100, 400]], [[130, 400]], [[160, 400]]);
  await page.waitForFunction(() => Number(studio.preset().view.re) < -0.9);
  expect(await page.locator('.toolbar').isVisible()).toBe(false);
  // A tap soon after a quick drag only stops the browser's fling, so the tap is retried.
  const isShownByTap = () => page.touchscreen.tap(200, 500).then(() => page.locator('.toolbar').isVisible());
  await expect.poll(isShownByTap, { interval: 1000 }).toBe(true);
});

test('a tap restores hidden controls after a GPU reset', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const { page } = studio;
  // The inset stays mounted while there is no canvas.
  await studio.click('Julia inset');
  const button = page.getByRole('button', { name: 'Hide the controls' });
  await button.tap();
  await button.waitFor({ state: 'hidden' });
  await page.evaluate(() => studio.getCanvasState().host.gpuRenderer.backend.device.destroy());
  await studio.waitForNotification('The GPU was reset');
  await studio.waitForRender();
  await page.touchscreen.tap(195, 200);
  await expect.poll(() => button.isVisible()).toBe(true);
});

const MANDELBOX = {
  scene: 'mandelbox',
  shading: 'headlight',
  camera: { position: [0, 0, 20], quaternion: [0, 0, 0, 1] },
};

test('a one-finger drag rotates the 3D camera by the dragged angle', async () => {
  const studio = await loadPreset(MANDELBOX);
  const touch = await createTouchInput(studio.page);
  await touch([[120, 320]], [[170, 320]], [[220, 320]]);
  const { quaternion, fov } = (await studio.preset()).camera;
  const forward = new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...quaternion));
  const draggedAngle = (100 / PORTRAIT.height) * 2 * Math.tan((fov * Math.PI) / 360);
  expect([Math.abs(forward.x), forward.y]).toEqual([expect.closeTo(draggedAngle, 2), expect.closeTo(0)]);
});

test('a pinch moves the 3D camera forward without rotating it', async () => {
  const studio = await loadPreset(MANDELBOX);
  const touch = await createTouchInput(studio.page);
  const getPinchPoints = (radius) => [180 - radius, 180 + radius].map((x) => [x, 320]);
  await touch(...[20, 40, 80].map(getPinchPoints));
  await studio.page.waitForFunction(() => Number(studio.preset().camera.position[2]) < 19);
  expect((await studio.preset()).camera.quaternion).toEqual(MANDELBOX.camera.quaternion);
});

/** Opens the 3D scene and its panel in `viewport`, until the test ends. */
async function openParameters(viewport) {
  const studio = await loadPreset(MANDELBOX);
  await studio.page.setViewportSize(viewport);
  await studio.click('Show the parameters');
  onTestFinished(async () => {
    await studio.page.setViewportSize(PORTRAIT);
    await studio.page.getByLabel('Hide the parameters').dispatchEvent('click');
  });
  return studio;
}

test.for([
  { width: 390, height: 720 },
  { width: 720, height: 390 },
])('the export cards show their Save button at $width × $height', async (viewport) => {
  const studio = await openParameters(viewport);
  for (const [menuItem, name] of [
    ['Image…', 'Save image'],
    ['Video…', 'Save video'],
  ]) {
    await studio.click('Export');
    await studio.click(menuItem);
    const visibleFraction = await studio.page
      .getByRole('button', { name })
      .evaluate(
        (button) =>
          new Promise((resolve) =>
            new IntersectionObserver(([entry]) => resolve(entry.intersectionRatio)).observe(button),
          ),
      );
    expect(visibleFraction).toBeCloseTo(1, 2);
  }
});

test('a touch that scrolls the panel from a slider changes nothing, and a horizontal one drags it', async () => {
  const studio = await openParameters({ width: 390, height: 720 });
  const { page } = studio;
  const touch = await createTouchInput(page);
  async function swipeSlider(deltaX, deltaY) {
    const { x, y } = await page.getByRole('slider', { name: 'Fixed radius²' }).boundingBox();
    await touch(...[0, 1, 2, 3].map((step) => [[x + 60 + step * deltaX, y + 10 + step * deltaY]]));
  }
  await swipeSlider(20, 0);
  await page.waitForFunction(() => studio.preset().formulas[0].fixedRadius2 > 1);
  const before = await studio.preset();
  await swipeSlider(-3, -25);
  await page.waitForFunction(() => document.querySelector('.panel-body').scrollTop > 0);
  expect(await studio.preset()).toEqual(before);
});
