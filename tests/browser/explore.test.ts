import { expect, test } from 'vitest';
import { useSharedStudio } from '../support/shared-studio.ts';

/** Runs in the page. New formulas would need new shaders, which compile slowly on a software GPU. */
function limitMutationTargets() {
  const state = { targets: ['parameters'] };
  localStorage.setItem('fractal-studio.mutation', JSON.stringify({ state, version: 0 }));
}

const loadPreset = useSharedStudio({ resolution: 1 / 16, beforeLoad: limitMutationTargets });

const SMALL_BOX = { scene: 'mandelbox', shading: 'headlight', formulas: [{ scale: -1.7 }], iterations: 10 };

async function readCoverage(studio) {
  const depths = await studio.readRaw('depth');
  return depths.filter((depth) => depth > 0).length / depths.length;
}

test('C frames the shape', async () => {
  const studio = await loadPreset(SMALL_BOX);
  const { camera } = await studio.preset();
  expect(await readCoverage(studio)).toBeLessThan(0.05);
  await studio.page.keyboard.press('c');
  await expect.poll(async () => (await studio.preset()).camera).not.toEqual(camera);
  await expect.poll(() => readCoverage(studio)).toBeGreaterThan(0.15);
});

/** Runs in the page: records the feedback, which can expire before the test polls. */
function recordKeyFeedback() {
  const texts = (globalThis.feedbackTexts = []);
  const observer = new MutationObserver(() => texts.push(document.querySelector('output')?.textContent));
  observer.observe(document, { childList: true, characterData: true, subtree: true });
}

test.for([
  ['k', 'Step size 0.8'],
  ['m', 'Hit epsilon 0.625'],
  ['r', 'Step size 1 · Hit epsilon 0.5 · Normal epsilon 1'],
  ['p', 'Speed ×2'],
])('%s shows the new value', async ([key, text]) => {
  const { page } = await loadPreset(SMALL_BOX);
  await page.evaluate(recordKeyFeedback);
  await page.keyboard.press(key);
  await expect.poll(() => page.evaluate('feedbackTexts')).toContain(text);
});

test('Mutate makes the chosen variation the preset, Back returns to its parent, and undo reverts a choice', async () => {
  const studio = await loadPreset({ ...SMALL_BOX, iterations: 6 });
  const { page } = studio;
  const parent = await studio.preset();
  await page.keyboard.press('1');
  const tile = page.getByRole('button', { name: 'Variation 3', exact: true });
  await tile.click({ trial: true });
  const tooltip = await tile.getAttribute('title');
  expect(tooltip).toMatch(/^Mandelbox: .* → /);
  await tile.click();
  const child = await studio.preset();
  expect(child.formulas).not.toEqual(parent.formulas);

  await studio.click('Back');
  expect(await studio.preset()).toEqual(parent);
  expect(await tile.getAttribute('title')).toBe(tooltip);

  await tile.click();
  await studio.click('Done');
  expect(await studio.preset()).toEqual(child);
  await page.keyboard.press('Control+z');
  expect(await studio.preset()).toEqual(parent);
});

test('Find views flies to the chosen view, as one undo step', async () => {
  const studio = await loadPreset({ ...SMALL_BOX, iterations: 6 });
  const { page } = studio;
  const { camera } = await studio.preset();
  await page.keyboard.press('j');
  const isMidFlight = page.waitForFunction((start) => {
    const position = studio.getCanvasState().preview?.camera.position;
    return position && position[0] !== start[0] && position[0] !== studio.preset().camera.position[0];
  }, camera.position);
  await page.getByRole('button', { name: 'View 1', exact: true }).click();
  await isMidFlight;
  await page.waitForFunction(() => !studio.getCanvasState().preview);
  expect(await readCoverage(studio)).toBeGreaterThan(0.12);
  await page.keyboard.press('Control+z');
  expect((await studio.preset()).camera).toEqual(camera);
});

test('after a lost device, Mutate continues its search, and Back returns to the same grid', async () => {
  const studio = await loadPreset({ ...SMALL_BOX, iterations: 6 }, { closeAfterTest: true });
  const { page } = studio;
  const parent = await studio.preset();
  await page.keyboard.press('1');
  const tile = page.getByRole('button', { name: 'Variation 1', exact: true });
  await tile.click({ trial: true });
  const tooltip = await tile.getAttribute('title');
  await tile.evaluate((button) => {
    button.click();
    globalThis.studio.getCanvasState().host.gpuRenderer.backend.device.destroy();
  });
  await studio.waitForNotification('The GPU was reset');
  await tile.click({ trial: true });
  await studio.click('Back');
  expect(await studio.preset()).toEqual(parent);
  expect(await tile.getAttribute('title')).toBe(tooltip);
});
