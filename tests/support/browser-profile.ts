import { once } from 'es-toolkit';
import { chromium } from 'playwright-core';
import { SOFTWARE_WEBGPU_FLAGS } from '../../scripts/chromium-flags.ts';
import { borrowDevices, installDevicePool } from './device-pool.ts';
import { BLANK_PAGE, servePage } from './page-server.ts';

/** Software compositing on the GPU and Chromium's WebUI toolbars would take a third of the tests' time. */
const LOW_OVERHEAD_FLAGS = [
  '--disable-gpu-compositing',
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton',
];

/** Large enough for the desktop layout. */
export const VIEWPORT = { width: 960, height: 600 };

const TIMEOUT = 120_000;

/** The browser runs until the worker process ends. */
const getBrowser = once(() =>
  chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [...SOFTWARE_WEBGPU_FLAGS, ...LOW_OVERHEAD_FLAGS, '--js-flags=--expose-gc'],
  }),
);

async function createContext(contextOptions) {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const context = await (await getBrowser()).newContext({ viewport: VIEWPORT, permissions, ...contextOptions });
  context.setDefaultTimeout(TIMEOUT);
  return context;
}

/** Opens a new profile, whose pages create their own GPU devices. */
export async function openPrivateProfile({ directory, isIsolated, ...contextOptions }) {
  const context = await createContext(contextOptions);
  const url = await servePage(directory, { isIsolated });
  return { context, url, openPage: () => context.newPage(), close: () => context.close() };
}

const getPoolPage = once(async () => {
  const page = await (await createContext()).newPage();
  await page.goto((await servePage()) + BLANK_PAGE);
  await page.evaluate(installDevicePool);
  await page.context().addInitScript(borrowDevices);
  return { poolPage: page, session: await page.context().newCDPSession(page) };
});

/**
 * Opens the profile that all of this process's test files share, with empty storage. Its pages borrow the devices of
 * `device-pool.ts`. Close it before opening it again.
 */
export async function openSharedProfile() {
  const { poolPage, session } = await getPoolPage();
  const context = poolPage.context();
  const url = await servePage();
  // `page.close` waits at most 500 ms for the handlers that save the session. They share this page's thread.
  await poolPage.evaluate(() => localStorage.clear());
  await session.send('Storage.clearDataForOrigin', { origin: new URL(url).origin, storageTypes: 'all' });
  return {
    context,
    url,
    async openPage() {
      const [page] = await Promise.all([poolPage.waitForEvent('popup'), poolPage.evaluate(() => void open())]);
      return page;
    },
    close: () => Promise.all(context.pages().map((page) => page !== poolPage && page.close())),
  };
}
