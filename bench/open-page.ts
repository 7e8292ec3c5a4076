import { chromium, type Page } from 'playwright-core';
import { startServer } from '../scripts/built-command.ts';
import type { studioConsole } from '../src/app/console.ts';
import type { PresetInput } from './fixtures.ts';

declare global {
  /** Exists only in functions that run in the page. */
  var studio: typeof studioConsole;
}

export interface PageSession extends AsyncDisposable {
  page: Page;
  adapterName?: string;
  /** Resolves when the preset's image is finished. */
  openPreset(preset: PresetInput): Promise<void>;
}

/** These make headless Chromium render on the hardware GPU. Only Linux needs Vulkan. */
const GPU_FLAGS = ['--enable-unsafe-webgpu', '--ignore-gpu-blocklist', '--enable-gpu'];
const VULKAN_FLAGS = ['--enable-features=Vulkan', '--use-angle=vulkan', '--disable-vulkan-surface'];

export const HARDWARE_FLAGS: string[] = process.platform === 'linux' ? [...GPU_FLAGS, ...VULKAN_FLAGS] : GPU_FLAGS;

export const VIEWPORT = { width: 1280, height: 720 };

/** The launch options of Playwright and Puppeteer that select `$CHROMIUM`, or else Chrome. */
export const CHROMIUM_OPTIONS: { executablePath?: string; channel?: 'chrome' } = process.env.CHROMIUM
  ? { executablePath: process.env.CHROMIUM }
  : { channel: 'chrome' };

// These two run in the page.
export const isCanvasMounted = (): boolean => Boolean(globalThis.studio?.getCanvasState().mounted);
export const isCanvasFinished = (): boolean => studio.getCanvasState().status.isFinished;

type InitScript = string | (() => void);

/** Serves the built page and opens it. `initScripts` run before the page's own. */
export function openPage(...initScripts: InitScript[]): Promise<PageSession> {
  return openPageWithFlags(HARDWARE_FLAGS, initScripts);
}

export async function openPageWithFlags(browserFlags: string[], initScripts: InitScript[]): Promise<PageSession> {
  await using resources = new AsyncDisposableStack();
  const server = resources.use(await startServer());
  const browser = resources.use(await chromium.launch({ ...CHROMIUM_OPTIONS, args: browserFlags }));
  const page = await browser.newPage({ viewport: VIEWPORT });
  page.setDefaultTimeout(0);
  page.on('pageerror', (error) => console.error(error));
  for (const script of initScripts) await page.addInitScript(script);
  await page.goto(server.url);
  await page.waitForFunction(isCanvasMounted);
  const adapterName = await page.evaluate(() => studio.getCanvasState().adapter?.name);

  async function openPreset(preset: PresetInput): Promise<void> {
    await page.evaluate((value) => studio.open(value), { version: 1, ...preset });
    await page.waitForFunction(isCanvasFinished);
  }

  return Object.assign(resources.move(), { page, adapterName, openPreset });
}
