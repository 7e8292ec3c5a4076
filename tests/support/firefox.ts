import { mkdtempDisposableSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { afterAll, expect, onTestFinished } from 'vitest';
import { launchFirefox } from '../../scripts/launch-firefox.ts';
import { FIREFOX, findMissingFirefoxRequirements } from './find-firefox.ts';
import { seedStorage, servePage } from './page-server.ts';

export const canRunFirefox = findMissingFirefoxRequirements().length === 0;

const TIMEOUT = 120_000;

/**
 * Serves the built page and runs Firefox on software WebGPU, for the tests of one file. Returns
 * `openStudio(preset, { resolution, beforeLoad })`, which opens the page with empty storage and waits for the image.
 * An uncaught error fails the test.
 */
export function useFirefox() {
  let downloadDirectory;
  let browser;

  afterAll(async () => {
    await browser?.close();
    downloadDirectory?.remove();
  });

  return async function openStudio(preset, { resolution = 1 / 8, beforeLoad } = {}) {
    downloadDirectory ??= mkdtempDisposableSync(join(tmpdir(), 'fractal-studio-'));
    browser ??= await launchFirefox(FIREFOX, downloadDirectory.path, { width: 960, height: 600 });
    const getDownloadPath = (name = '') => join(downloadDirectory.path, name);
    const context = await browser.createBrowserContext();
    const errors = [];
    onTestFinished(async () => {
      await context.close();
      for (const name of readdirSync(getDownloadPath())) rmSync(getDownloadPath(name));
      expect(errors).toEqual([]);
    });
    const page = await context.newPage();
    page.setDefaultTimeout(TIMEOUT);
    page.on('pageerror', (error) => errors.push(error.message));
    await page.evaluateOnNewDocument(seedStorage, { resolution, preset: { version: 1, samples: 1, ...preset } });
    if (beforeLoad) await page.evaluateOnNewDocument(beforeLoad);
    await page.goto(await servePage());
    const driver = createFirefoxDriver(page, getDownloadPath);
    await driver.waitForRender();
    return driver;
  };
}

function createFirefoxDriver(page, getDownloadPath) {
  const waitForRender = () =>
    page.waitForFunction(() => globalThis.studio?.getCanvasState().status.isFinished, { polling: 50 });
  return {
    /** Puppeteer's page. */
    page,
    waitForRender,
    getPreset: () => page.evaluate(() => studio.preset()),
    /** The finished canvas as `{ width, height, data }`, in 8-bit RGBA. */
    async readCanvas() {
      await waitForRender();
      const dataUrl = await page.evaluate(() => studio.canvas().toDataURL());
      return decode(Buffer.from(dataUrl.split(',')[1], 'base64'));
    },
    clickButton: (name) => page.locator(`::-p-aria([name="${name}"][role="button"])`).click(),
    /** Waits for the first download to complete, and returns its `{ name, path, bytes }`. */
    async waitForDownload() {
      // Firefox creates the file empty, and replaces it with a `.part` file once that is complete.
      const findDownload = () => {
        const names = readdirSync(getDownloadPath());
        return names.length === 1 && !names[0].endsWith('.part') && readFileSync(getDownloadPath(names[0])).length > 0
          ? names[0]
          : undefined;
      };
      await expect.poll(findDownload).toBeDefined();
      const name = findDownload();
      return { name, path: getDownloadPath(name), bytes: readFileSync(getDownloadPath(name)) };
    },
  };
}
