import { expect, test } from 'vitest';
import { getBindings } from '../../src/controls/keys/keymap.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio({ resolution: 1 / 32 });

const MANDELBOX = { scene: 'mandelbox', shading: 'headlight' };
const ZOOMED_MANDELBROT = { scene: 'mandelbrot', view: { radius: '0.5' } };

const getPosition = async (studio) => (await studio.preset()).camera.position;
const getScaleField = (page) => page.getByRole('textbox', { name: 'Scale', exact: true });

/** A held key acts on every animation frame, so any effect shows within these. */
const HOLD_FRAME_COUNT = 3;

async function holdKeys({ page, waitForFrames }, ...keys) {
  for (const key of keys) await page.keyboard.down(key);
  await waitForFrames(HOLD_FRAME_COUNT);
  for (const key of keys.toReversed()) await page.keyboard.up(key);
}

/** Presses W, and returns the initial position once the camera has left it. */
async function startFlight(studio) {
  const position = await getPosition(studio);
  await studio.page.keyboard.down('KeyW');
  await expect.poll(async () => Number((await getPosition(studio))[0])).toBeLessThan(Number(position[0]) - 0.2);
  return position;
}

test.each(['Control', 'Alt', 'Meta'])('W with %s does not move the camera', async (modifier) => {
  const studio = await loadPreset(MANDELBOX);
  const expected = await getPosition(studio);
  await holdKeys(studio, modifier, 'KeyW');
  expect(await getPosition(studio)).toEqual(expected);
});

test('keys typed in a field neither move the camera nor switch the scene', async () => {
  const studio = await loadPreset(MANDELBOX);
  const position = await getPosition(studio);
  await getScaleField(studio.page).focus();
  await holdKeys(studio, 'KeyW');
  await holdKeys(studio, 'Digit2');
  expect(await studio.preset()).toMatchObject({ scene: 'mandelbox', camera: { position } });
});

test('a window blur releases a held key', async () => {
  const studio = await loadPreset(MANDELBOX);
  const { page } = studio;
  await startFlight(studio);
  await page.evaluate(() => dispatchEvent(new Event('blur')));
  await studio.waitForRender();
  const expected = await getPosition(studio);
  await studio.waitForFrames(HOLD_FRAME_COUNT);
  expect(await getPosition(studio)).toEqual(expected);
  await page.keyboard.up('KeyW');
});

test('one press of W is one undo step', async () => {
  const studio = await loadPreset(MANDELBOX);
  const expected = await startFlight(studio);
  await studio.page.keyboard.up('KeyW');
  await studio.waitForRender();
  await studio.page.keyboard.press('Control+z');
  expect(await getPosition(studio)).toEqual(expected);
});

test('H restores the default camera position', async () => {
  const studio = await loadPreset(MANDELBOX);
  const expected = await getPosition(studio);
  await studio.open({ ...MANDELBOX, camera: { position: [0, 0, 40] } });
  await studio.page.keyboard.press('h');
  expect(await getPosition(studio)).toEqual(expected);
});

test('X loads the view that Z saved before a reload', async () => {
  const studio = await loadPreset(ZOOMED_MANDELBROT);
  const { page } = studio;
  const saved = await studio.preset();
  await page.keyboard.press('z');
  await studio.waitForNotification('View saved');
  await page.keyboard.press('h');
  const home = await studio.preset();
  expect(home.view.radius).toBe('1.25');

  await page.reload();
  await studio.waitForRender();
  expect(await studio.preset()).toEqual(home);
  await page.keyboard.press('x');
  await expect.poll(studio.preset).toEqual(saved);
});

test('3 and 2 switch scenes, and the 2D scene keeps its preset', async () => {
  const studio = await loadPreset(ZOOMED_MANDELBROT);
  const { page } = studio;
  const expected = await studio.preset();
  await page.keyboard.press('3');
  await page.getByRole('slider', { name: 'Folding limit' }).waitFor();
  await page.keyboard.press('2');
  await page.getByRole('slider', { name: 'Rotation' }).waitFor();
  expect(await studio.preset()).toEqual(expected);
});

test('G hides every button, and shows them again', async () => {
  const { page } = await loadPreset(ZOOMED_MANDELBROT);
  await page.keyboard.press('g');
  await expect.poll(() => page.getByRole('button').count()).toBe(0);
  await page.keyboard.press('g');
  await page.getByRole('button', { name: 'Undo' }).waitFor();
});

test('? lists every binding of the scene', async () => {
  const { page } = await loadPreset(ZOOMED_MANDELBROT);
  await page.keyboard.press('?');
  await page.getByRole('dialog').waitFor();
  expect(await page.locator('dialog dd').allTextContents()).toEqual(getBindings('mandelbrot').map(({ help }) => help));
});

test('a bound key has its default action prevented, so the page does not scroll', async () => {
  const { page } = await loadPreset(ZOOMED_MANDELBROT);
  const isPrevented = await page.evaluate(() => {
    const options = { code: 'ArrowDown', bubbles: true, cancelable: true };
    return !document.body.dispatchEvent(new KeyboardEvent('keydown', options));
  });
  await page.keyboard.up('ArrowDown');
  expect(isPrevented).toBe(true);
});

async function holdGermanKey({ page, waitForFrames }, key, code) {
  await page.dispatchEvent('body', 'keydown', { key, code });
  await waitForFrames(HOLD_FRAME_COUNT);
  await page.dispatchEvent('body', 'keyup', { key, code });
}

test('+ and − zoom on a German layout', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const getRadius = async () => Number((await studio.preset()).view.radius);
  await holdGermanKey(studio, '+', 'BracketRight');
  const zoomedRadius = await getRadius();
  expect(zoomedRadius).toBeLessThan(1.25);
  await holdGermanKey(studio, '-', 'Slash');
  expect(await getRadius()).toBeGreaterThan(zoomedRadius);
});

test('Z saves the view on a German layout', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  await holdGermanKey(studio, 'z', 'KeyY');
  await studio.waitForNotification('View saved');
  // On a US layout, this physical key selects the next formula.
  expect((await studio.preset()).formula.id).toBe('mandelbrot');
});

/** Each leaves the panel in a state in which the next key must reach the view. */
const PANEL_INTERACTIONS = {
  'Enter in a field': (page) => getScaleField(page).press('Enter'),
  'Escape in a field': (page) => getScaleField(page).press('Escape'),
  'Escape in a list': (page) => page.getByLabel('Shading', { exact: true }).press('Escape'),
  async 'a selection in the formula browser'(page) {
    await page.getByRole('button', { name: 'Formula: Mandelbox' }).click();
    await page.getByRole('button', { name: 'Mandelbox', exact: true }).click();
  },
  'a click on a slider': (page) => page.getByRole('slider', { name: 'Samples' }).click({ position: { x: 6, y: 10 } }),
  'a click on a switch': (page) => page.getByText('Julia', { exact: true }).click(),
  'a click on a section header': (page) => page.getByRole('button', { name: 'Camera' }).click(),
  async 'a wheel turn on the canvas'(page) {
    await getScaleField(page).focus();
    await page.mouse.move(300, 300);
    await page.mouse.wheel(0, 10);
  },
  async 'a click on the canvas'(page) {
    await getScaleField(page).focus();
    await page.mouse.click(300, 300);
  },
};

test.each(Object.keys(PANEL_INTERACTIONS))('no control has the focus after %s', async (name) => {
  const { page } = await loadPreset(MANDELBOX);
  await PANEL_INTERACTIONS[name](page);
  await expect.poll(() => page.evaluate(() => document.activeElement.tagName)).toBe('BODY');
});

test('Ctrl+Z undoes a value that was entered in a field', async () => {
  const studio = await loadPreset(MANDELBOX);
  await getScaleField(studio.page).fill('2.1');
  await studio.page.keyboard.press('Enter');
  expect((await studio.preset()).formulas[0].scale).toBe(2.1);
  await studio.page.keyboard.press('Control+z');
  expect((await studio.preset()).formulas[0].scale).toBe(2);
});

test('after a list is dismissed with the pointer, S moves the camera and keeps the selected option', async () => {
  const studio = await loadPreset(MANDELBOX);
  const { page } = studio;
  const { shading } = await studio.preset();
  const shadingList = page.getByLabel('Shading', { exact: true });
  // The state that a dismissed list leaves: it has the focus, and the last input came from the pointer.
  await shadingList.dispatchEvent('pointerdown');
  await shadingList.focus();
  await page.keyboard.down('s');
  await page.waitForFunction(() => Number(studio.preset().camera.position[0]) > 11);
  await page.keyboard.up('s');
  expect((await studio.preset()).shading).toBe(shading);
});
