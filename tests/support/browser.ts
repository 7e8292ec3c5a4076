import { readFile } from 'node:fs/promises';
import { once } from 'es-toolkit';
import { decode } from 'fast-png';
import { expect, onTestFinished } from 'vitest';
import { openPrivateProfile, openSharedProfile } from './browser-profile.ts';
import { seedStorage } from './page-server.ts';

/** In the default viewport, the canvas is 120 × 75 pixels. */
const RESOLUTION = 1 / 8;

/** Closes the studio that is open in the shared profile. */
let closeSharedStudio;

/**
 * Opens the built page with empty storage, and waits for the render of `preset`. An uncaught error or a GPU error fails
 * the test. It replaces the previous page of the shared profile, unless `privateProfile` has the options of a new one.
 */
export async function openStudio(
  preset,
  {
    resolution = RESOLUTION,
    viewport,
    beforeLoad,
    privateProfile,
    expectedErrors = [],
    registerCleanup = onTestFinished,
  } = {},
) {
  if (!privateProfile) await closeSharedStudio?.();
  const profile = await (privateProfile ? openPrivateProfile(privateProfile) : openSharedProfile());
  const { context, url } = profile;
  const errors = collectPageErrors(context, url);
  const initScripts = [
    await context.addInitScript(seedStorage, { resolution, preset: preset && { version: 1, samples: 1, ...preset } }),
    await context.addInitScript(recordNotifications),
  ];
  const close = once(async () => {
    await Promise.all(initScripts.map((script) => script.dispose()));
    await profile.close();
    context.removeAllListeners();
  });
  if (!privateProfile) closeSharedStudio = close;
  registerCleanup(async () => {
    await close();
    expect(errors).toEqual(expectedErrors);
  });

  const openTab = async () => createPageDriver(await profile.openPage(), url);
  const studio = { ...(await openTab()), openTab };
  if (beforeLoad) initScripts.push(await context.addInitScript(beforeLoad));
  if (viewport) await studio.page.setViewportSize(viewport);
  await studio.page.goto(url);
  if (preset) await studio.waitForRender();
  return studio;
}

/** Runs in the page: records removed notifications, since one can appear and expire between two polls. */
function recordNotifications() {
  globalThis.removedNotifications = [];
  new MutationObserver((changes) => {
    const removed = changes.flatMap(({ removedNodes }) => [...removedNodes]);
    removedNotifications.push(...removed.filter((node) => node.matches?.('.notification')));
  }).observe(document, { childList: true, subtree: true });
}

/** Runs in the page. Returns the whole text of a notification that includes `text`. */
function findNotification(text) {
  const card = [...document.querySelectorAll('.notification'), ...removedNotifications].find(({ textContent }) =>
    textContent.includes(text),
  );
  if (card) removedNotifications.length = 0;
  return card?.textContent;
}

/** Runs in the page. */
async function clearNotifications() {
  for (const button of document.querySelectorAll('.notification button')) button.click();
  // React and the MutationObserver run as microtasks.
  await new Promise((resolve) => setTimeout(resolve));
  removedNotifications.length = 0;
}

function collectPageErrors(context, url) {
  const errors = [];
  context.on('weberror', (error) => errors.push(error.error().stack || error.error().message));
  context.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  context.on('request', (request) => {
    if (request.url().startsWith('http') && !request.url().startsWith(url))
      errors.push(`External request: ${request.url()}`);
  });
  return errors;
}

/** Returns the operations that tests perform on an open page. */
function createPageDriver(page, url) {
  const waitForRender = () =>
    page.waitForFunction(() => globalThis.studio?.getCanvasState().status.isFinished, undefined, { polling: 50 });
  return {
    page,
    url,
    waitForRender,
    waitForFrames: (frameCount) =>
      page.evaluate(async (count) => {
        for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
      }, frameCount),
    preset: () => page.evaluate(() => studio.preset()),
    /** Shows a preset, by default at one sample per pixel. */
    async open(preset) {
      await page.evaluate((value) => studio.open(value), { version: 1, samples: 1, ...preset });
      await waitForRender();
    },
    /** The finished canvas as `{ width, height, data }`, in 8-bit RGBA. */
    async readCanvas() {
      await waitForRender();
      const dataUrl = await page.evaluate(() => studio.canvas().toDataURL());
      return decode(Buffer.from(dataUrl.split(',')[1], 'base64'));
    },
    /** One of the renderer's arrays of numbers, such as `iterations` or `depth`. */
    async readRaw(name) {
      await waitForRender();
      return page.evaluate(async (key) => [...(await studio.getCanvasState().mounted.renderer.readRaw())[key]], name);
    },
    /** Clicks the button of exactly this name. */
    click: (name) => page.getByRole('button', { name, exact: true }).click(),
    /** The file that `action` downloads. */
    async download(action) {
      const [file] = await Promise.all([page.waitForEvent('download'), action()]);
      return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
    },
    /** Resolves to the whole text of a notification that includes `text`, once it has been shown. */
    waitForNotification: async (text) =>
      (await page.waitForFunction(findNotification, text, { polling: 50 })).jsonValue(),
    /** Dismisses the notifications, so that `waitForNotification` sees only later ones. */
    clearNotifications: () => page.evaluate(clearNotifications),
  };
}

/** Returns `touch(...steps)`, which starts a touch at the first list of points, moves through the others, and ends it. */
export async function createTouchInput(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setTouchEmulationEnabled', { enabled: true, maxTouchPoints: 2 });
  const send = (type, points) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  return async function touch(first, ...steps) {
    await send('touchStart', first);
    for (const points of steps) await send('touchMove', points);
    await send('touchEnd', []);
  };
}

/** The fraction of pixels in which `a` and `b` differ by more than `tolerance` in some channel. */
export function computeMismatchRatio(a, b, tolerance = 8) {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  let count = 0;
  for (let start = 0; start < a.data.length; start += 4) {
    if ([0, 1, 2].some((channel) => Math.abs(a.data[start + channel] - b.data[start + channel]) > tolerance)) count++;
  }
  return count / (a.width * a.height);
}
