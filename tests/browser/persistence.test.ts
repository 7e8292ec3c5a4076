import { encode } from 'fast-png';
import { expect, onTestFinished, test } from 'vitest';
import { createPreset } from '../../src/presets/preset.ts';
import { writeLink } from '../../src/state/link.ts';
import { openStudio } from '../support/browser.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const TINY = { resolution: 1 / 32 };
const loadPreset = useSharedStudio(TINY);

const createView = (radius) => ({ scene: 'mandelbrot', view: { radius } });
const getRadius = async (studio) => (await studio.preset()).view.radius;

async function openTab(studio, tabUrl = studio.url, { isAnimated = false } = {}) {
  const tab = await studio.openTab();
  onTestFinished(() => tab.page.close());
  await tab.page.goto(tabUrl);
  if (!isAnimated) await tab.waitForRender();
  return tab;
}

const getTileNames = ({ page }) => page.locator('.tile').allInnerTexts();

/** Opens the library, and imports one view per name. They are listed in the order of `names`. */
async function importViews(studio, names) {
  const entries = names.map((name, index) => ({
    kind: 'preset',
    name,
    savedAt: new Date(Date.UTC(2026, 0, 20 - index)).toISOString(),
    value: { version: 1, samples: 1, ...createView(`0.${index + 1}`) },
  }));
  await studio.click('Library');
  const [chooser] = await Promise.all([studio.page.waitForEvent('filechooser'), studio.click('Import…')]);
  const buffer = Buffer.from(JSON.stringify({ fractalStudioLibrary: 1, entries }));
  await chooser.setFiles({ name: 'library.json', mimeType: 'application/json', buffer });
  await expect.poll(() => getTileNames(studio)).toEqual(names);
}

async function saveAs(studio, name) {
  await studio.page.getByLabel('Name', { exact: true }).fill(name);
  await studio.click('Save this view');
}

/** Runs in the page. Resolves to the value of `key` in the `views` store. */
async function readViewRecord(key) {
  // Opening the database before the page does would create it without its store.
  if (!(await indexedDB.databases()).some(({ name }) => name === 'fractal-studio.views')) return undefined;
  const awaitRequest = (request) =>
    new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
  const database = await awaitRequest(indexedDB.open('fractal-studio.views'));
  return awaitRequest(database.transaction('views').objectStore('views').get(key));
}

async function copyLink(studio, expectedMessage, menuItem = 'Copy link') {
  await studio.click('Export');
  await studio.click(menuItem);
  await studio.waitForNotification(expectedMessage);
  return studio.page.evaluate(() => navigator.clipboard.readText());
}

/** Also waits for the address, which follows an edit after a delay, to become the link. */
async function copyCurrentLink(studio, expectedMessage) {
  const link = await copyLink(studio, expectedMessage);
  await expect.poll(() => studio.page.url()).toBe(link);
  return link;
}

test('a new tab restores the view of a tab that had no pagehide event, as after a crash', async () => {
  const first = await loadPreset(createView('1'));
  await first.open(createView('0.5'));
  const readStoredRadius = async () =>
    (await first.page.evaluate(readViewRecord, 'fractal-studio.session'))?.preset.view.radius;
  await expect.poll(readStoredRadius).toBe('0.5');
  expect(await getRadius(await openTab(first))).toBe('0.5');
});

test('a copied link opens its view in a running page', async () => {
  const studio = await loadPreset(createView('0.5'));
  const link = await copyCurrentLink(studio, 'Link copied');
  await studio.open(createView('0.25'));
  await expect.poll(() => studio.page.url()).not.toBe(link);
  await studio.page.goto(link);
  await expect.poll(() => getRadius(studio)).toBe('0.5');
});

/** Runs in the page: as over plain HTTP, except that the test can still read the clipboard. */
function simulateInsecureContext() {
  globalThis.testClipboard = navigator.clipboard;
  delete Navigator.prototype.clipboard;
  Object.defineProperty(globalThis, 'isSecureContext', { value: false });
}

test('Copy link works without navigator.clipboard', async () => {
  const studio = await openStudio(createView('1'), { ...TINY, beforeLoad: simulateInsecureContext });
  await studio.click('Export');
  await studio.click('Copy link');
  await studio.waitForNotification('Link copied.');
  expect(await studio.page.evaluate(() => testClipboard.readText())).toContain('#preset=');
});

const imageData = Uint8Array.from({ length: 4 * 100 * 100 }, (_, index) => 1000 * Math.sin(index ** 2));
const largeSource = `data:image/png;base64,${encode({ width: 100, height: 100, data: imageData }).toBase64()}`;
const texturedView = { ...createView('0.5'), look: { picture: { mapping: 'ring', source: largeSource } } };

test('a reload keeps an image that is too large for the link in the address', async () => {
  const studio = await loadPreset(texturedView);
  await copyCurrentLink(studio, 'Link copied');
  await studio.page.reload().then(studio.waitForRender);
  expect((await studio.preset()).look.picture.source).toBe(largeSource);
});

test('a link that omits a large image reports it when copied and when opened', async () => {
  const studio = await loadPreset(texturedView);
  const link = await copyCurrentLink(studio, 'Your image is too large for a link');
  await studio.open(createView('1'));
  await expect.poll(() => studio.page.url()).not.toBe(link);
  await studio.page.goto(link);
  await studio.waitForNotification('too large for a link. A built-in one replaces it');
  expect((await studio.preset()).look.picture.source).toBe('fish');
});

test('a double-click on a delete button deletes one entry', async () => {
  const studio = await openStudio(createView('1'), TINY);
  await importViews(studio, ['A', 'B', 'C']);
  const { mouse } = studio.page;
  const { x, y, width, height } = await studio.page.getByRole('button', { name: 'Delete A' }).boundingBox();
  await mouse.click(x + width / 2, y + height / 2);
  await expect.poll(() => getTileNames(studio)).toEqual(['B', 'C']);
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  const { bytes } = await studio.download(() => studio.click('Export the library'));
  expect(JSON.parse(bytes).entries.map(({ name }) => name)).toEqual(['B', 'C']);
});

test('a deleted entry can be put back and opened after a reload', async () => {
  const studio = await openStudio(createView('1'), TINY);
  await importViews(studio, ['A', 'B']);
  await studio.click('Delete A');
  await expect.poll(() => getTileNames(studio)).toEqual(['B']);
  await studio.page.reload();
  await studio.click('Library');
  await studio.click('Put back what was deleted');
  await studio.click('A');
  expect(await getRadius(studio)).toBe('0.1');
});

/** Runs in the page. */
async function storeSavedView(view) {
  const awaitRequest = (request) =>
    new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
  const database = await awaitRequest(indexedDB.open('fractal-studio.views'));
  await awaitRequest(database.transaction('views', 'readwrite').objectStore('views').put(view, view.scene));
}

const newerPreset = { version: 99, scene: 'mandelbrot', novelty: true };

async function exportLibraryValues(studio) {
  await studio.click('Library');
  const { bytes } = await studio.download(() => studio.click('Export the library'));
  return JSON.parse(bytes).entries.map(({ value }) => value);
}

test('an unreadable session is kept in the library', async () => {
  const studio = await openStudio(newerPreset, TINY);
  await studio.waitForNotification('is kept in the library');
  expect(await exportLibraryValues(studio)).toMatchObject([newerPreset]);
});

test('Z keeps an unreadable saved view in the library before it overwrites it', async () => {
  const studio = await openStudio(createView('1'), TINY);
  await studio.page.keyboard.press('x');
  await studio.waitForNotification('no saved view');
  await studio.page.evaluate(storeSavedView, newerPreset);
  await studio.page.keyboard.press('z');
  await studio.waitForNotification('View saved');
  expect(await exportLibraryValues(studio)).toEqual([newerPreset]);
});

/** Runs in the page. */
async function editAndReload(preset) {
  const { replaceState } = history;
  history.replaceState = (...values) => {
    replaceState.apply(history, values);
    console.log('URL updated');
  };
  await studio.open(preset);
  location.reload();
}

test('an edit survives a reload whose response arrives after the URL has been updated', async () => {
  const studio = await openStudio(createView('1'), TINY);
  const { page } = studio;
  await page.waitForFunction(() => location.hash);
  const urlUpdate = page.waitForEvent('console', (message) => message.text() === 'URL updated');
  await page.route(studio.url, async (route) => {
    await urlUpdate;
    await route.continue();
  });
  await Promise.all([
    page.waitForEvent('load'),
    page.evaluate(editAndReload, { version: 1, samples: 1, ...createView('0.5') }),
  ]);
  await studio.waitForRender();
  expect(await getRadius(studio)).toBe('0.5');
});

function fillStorage() {
  const { setItem } = Storage.prototype;
  Storage.prototype.setItem = function (...values) {
    if (this === localStorage) throwQuotaError();
    setItem.apply(this, values);
  };
  IDBObjectStore.prototype.put = throwQuotaError;
  function throwQuotaError() {
    throw new DOMException('', 'QuotaExceededError');
  }
}

function blockStorage() {
  IDBFactory.prototype.open = () => {
    throw new DOMException('', 'SecurityError');
  };
}

test.each([
  ['full', fillStorage],
  ['blocked', blockStorage],
])('with storage %s an error is shown, and the view still survives a reload', async (state, beforeLoad) => {
  const studio = await openStudio(createView('1'), { ...TINY, beforeLoad });
  await studio.open(createView('0.5'));
  await studio.page.keyboard.press('z');
  await studio.waitForNotification(`storage is ${state}`);
  await studio.page.reload();
  await studio.waitForRender();
  expect(await getRadius(studio)).toBe('0.5');
});

test('with localStorage full, a persisted store still updates', async () => {
  const studio = await openStudio(createView('1'), { ...TINY, beforeLoad: fillStorage });
  await studio.page.keyboard.press('j');
  expect((await studio.preset()).julia).toBeDefined();
});

test('dragging a gradient stop and deleting it are two undo steps', async () => {
  const stops = [0, 0.25, 0.5].map((position) => ({ position, colour: '#808080' }));
  const studio = await loadPreset({ ...createView('1'), palette: { stops } });
  const { page } = studio;
  const getPositions = async () => (await studio.preset()).palette.stops.map(({ position }) => position);
  await page.getByText('Edit the palette').click();
  const stop = page.getByRole('slider', { name: 'Stop 3' });
  await stop.hover();
  const { x, y } = await stop.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + 50, y, { steps: 3 });
  await page.mouse.up();
  const draggedPositions = await getPositions();
  expect(draggedPositions[2]).toBeGreaterThan(0.5);
  await page.keyboard.press('Delete');
  expect(await getPositions()).toEqual([0, 0.25]);
  await studio.click('Undo');
  expect(await getPositions()).toEqual(draggedPositions);
  await studio.click('Undo');
  expect(await getPositions()).toEqual([0, 0.25, 0.5]);
});

test('when a lazy chunk fails to load, the canvas stays mounted and a reload restores the view', async () => {
  const expectedErrors = expect.arrayContaining([expect.stringContaining('Failed to fetch')]);
  const studio = await openStudio(createView('1'), { ...TINY, expectedErrors });
  await studio.open(createView('0.5'));
  await studio.page.route('**/Timeline-*.js', (route) => route.abort());
  await studio.click('Timeline');
  await studio.page.getByText('The controls have stopped').waitFor();
  expect(await studio.page.locator('.fractal-canvas canvas').count()).toBe(1);
  await Promise.all([studio.page.waitForEvent('load'), studio.click('Try again')]);
  await studio.waitForRender();
  expect(await getRadius(studio)).toBe('0.5');
});

test('a link for an iframe shows its view with no controls, and leaves the stored session alone', async () => {
  const studio = await loadPreset({
    scene: 'mandelbrot',
    view: { radius: '0.25' },
  });
  const link = await copyLink(studio, 'Link copied', 'Copy link for an iframe');
  await studio.open({ scene: 'mandelbrot', title: 'My work' });

  const embedded = await openTab(studio, link);
  expect((await embedded.preset()).view.radius).toBe('0.25');
  expect(await embedded.page.getByRole('button').count()).toBe(0);

  await embedded.open({ scene: 'mandelbrot', title: 'Edited in the iframe' });
  await embedded.page.goto(studio.url);
  await embedded.waitForRender();
  expect((await embedded.preset()).title).toBe('My work');
});

test('a link for an iframe plays its animation, a click pauses it until Play, and the next link plays too', async () => {
  const keyframes = [{ time: 10_000, view: { rotation: 1e6 } }];
  const studio = await loadPreset({ scene: 'mandelbrot', animation: { ease: 0, keyframes } });
  const { page, click } = await openTab(studio, await copyLink(studio, 'Link copied', 'Copy link for an iframe'), {
    isAnimated: true,
  });
  await page.waitForFunction(() => globalThis.studio?.getCanvasState().preview?.view.rotation > 0);
  await page.mouse.click(300, 200);
  const { rotation } = await page.evaluate(() => studio.preset().view);
  expect(rotation).toBeGreaterThan(0);
  await click('Play');
  await page.waitForFunction((paused) => studio.getCanvasState().preview?.view.rotation > paused, rotation);

  const reversed = createPreset('mandelbrot', {
    animation: { ease: 0, keyframes: [{ time: 10_000, view: { rotation: -1e6 } }] },
  });
  await page.evaluate((fragment) => (location.hash = fragment), (await writeLink(reversed)).fragment);
  await page.waitForFunction(() => studio.getCanvasState().preview?.view.rotation < 0);
});

test('the exported library has the entries that two tabs saved under one name', async () => {
  const first = await loadPreset(createView('1'), { closeAfterTest: true });
  const second = await openTab(first);
  await second.open(createView('0.5'));
  for (const tab of [first, second]) await tab.click('Library');
  await saveAs(first, 'Same name');
  await first.page.locator('.tile').waitFor();
  await saveAs(second, 'Same name');
  await second.page.locator('.tile').nth(1).waitFor();
  const { bytes } = await first.download(() => first.click('Export the library'));
  expect(JSON.parse(bytes).entries.map(({ value }) => value.view.radius)).toEqual(['0.5', '1']);
});
