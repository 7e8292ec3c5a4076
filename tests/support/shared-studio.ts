import { afterAll, onTestFailed, onTestFinished } from 'vitest';
import { openStudio } from './browser.ts';

/**
 * Shares a page between the tests of a file. `options` are those of `openStudio`.
 *
 * Returns `loadPreset(preset, { closeAfterTest })`, which calls `resetPage` and opens `preset`. Other state, such as
 * open panel sections, settings and the library, persists: a test that changes what another could depend on sets
 * `closeAfterTest`. A page is also closed after a failure, and its errors are checked when it closes.
 */
export function useSharedStudio(options = {}) {
  /** A private profile has a page per scene, because there a switch of scene discards the compiled shaders. */
  const pages = new Map();

  async function closePage(key) {
    const { cleanUp } = pages.get(key) ?? {};
    pages.delete(key);
    await cleanUp?.();
  }

  afterAll(() => Promise.all([...pages.keys()].map(closePage)));

  return async function loadPreset(preset, { closeAfterTest = false } = {}) {
    const key = options.privateProfile && preset.scene;
    (closeAfterTest ? onTestFinished : onTestFailed)(() => closePage(key));
    if (pages.get(key)?.studio.page.isClosed()) await closePage(key);
    const entry = pages.getOrInsert(key, {});
    if (!entry.studio) {
      const registerCleanup = (callback) => (entry.cleanUp = callback);
      return (entry.studio = await openStudio(preset, { ...options, registerCleanup }));
    }
    await resetPage(entry.studio.page);
    await entry.studio.open(preset);
    await entry.studio.clearNotifications();
    return entry.studio;
  };
}

/** Deactivates tools, closes a dialog and the cards, rewinds and closes the timeline, and clears the search. */
async function resetPage(page) {
  await page.keyboard.press('Escape');
  await page.mouse.move(-1, -1);
  for (const [selector, value] of [
    ['.timeline [aria-label=Time]:enabled', '0'],
    ['.panel [type=search]:not([value=""])', ''],
  ]) {
    await (await page.$(selector))?.fill(value);
  }
  await page.evaluate(() => document.activeElement.blur());
  await page
    .locator(':is(.tool-card, .export-card) > header button, [aria-label=Timeline][aria-pressed=true]')
    .evaluateAll((buttons) => buttons.forEach((button) => button.click()));
}
