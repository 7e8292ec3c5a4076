// Each tab is a fresh copy of the modules with its own globals. One tab is active at a time, and all share IndexedDB.
import { IDBFactory } from 'fake-indexeddb';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { insertKeyframe } from '../../src/animation/editing.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { readLink, writeLink } from '../../src/state/link.ts';
import { MAX_OVERFLOW_RECORDS } from '../../src/state/session-storage.ts';

const SESSION_KEY = 'fractal-studio.session';
const QUOTA_CHARACTERS = 5000;

const createView = (title) => createPreset('mandelbrot', { title });
const createLargeView = (title) =>
  createPreset('mandelbrot', { title, view: { re: `0.${'1'.repeat(QUOTA_CHARACTERS)}` } });

function createStorage(items = new Map()) {
  return {
    getItem: (key) => items.get(key) ?? null,
    removeItem: (key) => items.delete(key),
    setItem(key, value) {
      if (value.length > QUOTA_CHARACTERS) throw new DOMException('', 'QuotaExceededError');
      items.set(key, value);
    },
  };
}

/** Pass a closed tab to reload it. */
async function openTab({ hash = '', sessionStorage = createStorage(), navigationType = 'reload' } = {}) {
  const window = new EventTarget();
  const tab = { hash, sessionStorage, urlChangeTimes: [], hashReadCount: 0 };
  const globals = {
    sessionStorage,
    document: new EventTarget(),
    addEventListener: window.addEventListener.bind(window),
    location: {
      pathname: '',
      search: '',
      get hash() {
        tab.hashReadCount++;
        return tab.hash;
      },
    },
    history: {
      replaceState(_state, _title, url) {
        tab.hash = url;
        tab.urlChangeTimes.push(Date.now());
      },
    },
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  vi.spyOn(performance, 'getEntriesByType').mockReturnValue([{ type: navigationType }]);
  vi.resetModules();
  const { resumeSession } = await import('../../src/state/session.ts');
  const { getCurrentPreset, setPreset } = await import('../../src/state/store.ts');
  const { useLibrary } = await import('../../src/state/library.ts');
  await resumeSession();
  return Object.assign(tab, {
    getPreset: getCurrentPreset,
    getLibraryValues: () => useLibrary.getState().entries.map(([, { value }]) => value),
    setPreset,
    /** Resolves once the page has compressed the link, and has checked the URL in order to replace it. */
    async runLinkTimer() {
      const { hashReadCount } = tab;
      vi.runOnlyPendingTimers();
      while (tab.hashReadCount === hashReadCount) await new Promise(setImmediate);
    },
    /** Resolves to the keys in IndexedDB, after the pending writes. */
    async readStoredKeys() {
      // Transactions run in order: each read waits for one of the write, the key listing and the eviction.
      const { keys } = await import('idb-keyval');
      const { viewStore } = await import('../../src/state/storage.ts');
      for (let index = 0; index < 2; index++) await keys(viewStore);
      return keys(viewStore);
    },
    async close() {
      window.dispatchEvent(new Event('pagehide'));
      vi.clearAllTimers();
      tab.storedKeys = await tab.readStoredKeys();
      return tab;
    },
  });
}

async function editAndClose(preset, previousTab) {
  const tab = await openTab(previousTab);
  tab.setPreset(preset);
  await tab.runLinkTimer();
  return tab.close();
}

beforeEach(async () => {
  await import('fake-indexeddb/auto');
  vi.stubGlobal('indexedDB', new IDBFactory());
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
});
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

test('on a first visit the URL has no link', async () => {
  expect((await openTab()).hash).toBe('');
});

test('on a return visit the URL links to the restored view', async () => {
  await editAndClose(createView('A'));
  expect((await readLink((await openTab()).hash)).preset).toEqual(createView('A'));
});

test('a reload directly after an edit restores that edit, not the older link in the URL', async () => {
  const tab = await openTab(await editAndClose(createView('A')));
  tab.setPreset(createView('B'));
  const reloaded = await openTab(await tab.close());
  expect(reloaded.getPreset()).toEqual(createView('B'));
  expect((await readLink(reloaded.hash)).preset).toEqual(createView('B'));
});

test.each([
  ['reload', 'C'],
  ['navigate', 'A'],
  ['back_forward', 'A'],
])('a %s to a link that the tab has since replaced shows view %s', async (navigationType, expectedTitle) => {
  const tab = await openTab(await editAndClose(createView('A')));
  const { hash } = tab;
  for (const title of ['B', 'C']) {
    tab.setPreset(createView(title));
    await tab.runLinkTimer();
  }
  const reopened = await openTab({ ...(await tab.close()), hash, navigationType });
  expect(reopened.getPreset()).toEqual(createView(expectedTitle));
});

test('a reload opens a link that the tab has not written', async () => {
  const { fragment: hash } = await writeLink(createView('B'));
  expect((await openTab({ ...(await editAndClose(createView('A'))), hash })).getPreset()).toEqual(createView('B'));
});

test('an edit without a key is in the keyframes of the URL, and can still become a keyframe after a reload', async () => {
  const start = createPreset('mandelbrot', { maxIterations: 100 });
  const edited = createPreset('mandelbrot', { maxIterations: 77, animation: { keyframes: insertKeyframe(start, 0) } });
  const tab = await editAndClose(edited);
  expect((await readLink(tab.hash)).preset.animation.keyframes[0].maxIterations).toBe(77);
  const keyframes = insertKeyframe((await openTab(tab)).getPreset(), 3);
  expect(keyframes.map(({ maxIterations }) => maxIterations)).toEqual([100, 77]);
});

test.each([
  ['fits in sessionStorage', createView],
  ['exceeds the sessionStorage quota', createLargeView],
])('a reloaded tab keeps its own session when that %s', async (_, create) => {
  const first = await editAndClose(create('A'));
  await editAndClose(create('B'));
  expect((await openTab({ sessionStorage: first.sessionStorage })).getPreset()).toEqual(create('A'));
});

test('a reloaded tab that was never edited keeps the view that it was opened with', async () => {
  await editAndClose(createView('A'));
  const unedited = await (await openTab()).close();
  await editAndClose(createView('B'));
  expect((await openTab(unedited)).getPreset()).toEqual(createView('A'));
});

test('reloading an older tab does not replace the last edited session', async () => {
  const first = await editAndClose(createView('A'));
  await editAndClose(createView('B'));
  await (await openTab(first)).close();
  expect((await openTab()).getPreset()).toEqual(createView('B'));
});

test('the overflow records of closed tabs are bounded in number', async () => {
  let tab;
  for (let index = 0; index <= MAX_OVERFLOW_RECORDS; index++) tab = await editAndClose(createLargeView(String(index)));
  expect(tab.storedKeys.filter((key) => key !== SESSION_KEY)).toHaveLength(MAX_OVERFLOW_RECORDS);
});

test('a tab does not evict its own overflow record after the clock was set back', async () => {
  for (let index = 0; index < MAX_OVERFLOW_RECORDS; index++) await editAndClose(createLargeView(String(index)));
  vi.setSystemTime(Date.now() - 3_600_000);
  const tab = await openTab();
  tab.setPreset(createLargeView('last'));
  await tab.runLinkTimer();
  const storedKeys = await tab.readStoredKeys();
  expect(storedKeys).toContain(JSON.parse(tab.sessionStorage.getItem(SESSION_KEY)).overflowKey);
  expect(storedKeys.filter((key) => key !== SESSION_KEY)).toHaveLength(MAX_OVERFLOW_RECORDS);
});

test('a damaged link stays in the URL after an edit', async () => {
  const hash = (await writeLink(createView('A'))).fragment.slice(0, -9);
  expect((await editAndClose(createView('B'), { hash })).hash).toBe(hash);
});

test('the URL changes less often than Safari’s limit of 100 times in 30 seconds', async () => {
  const tab = await openTab();
  for (let index = 0; index < 200; index++) {
    tab.setPreset(createView(String(index)));
    if (index % 50 === 49) await tab.runLinkTimer();
    else vi.advanceTimersByTime(20);
  }
  for (const title of ['A', 'B']) {
    tab.setPreset(createView(title));
    await tab.runLinkTimer();
  }
  expect(tab.urlChangeTimes).toHaveLength(6);
  expect(tab.urlChangeTimes[5] - tab.urlChangeTimes[4]).toBeGreaterThan(30_000 / 100);
});

/** As version 0.2.0 stored it after "Back to the formulas". */
const invalidPreset = {
  ...createPreset('mandelbox', { iterations: 9 }),
  animation: { fps: 30, ease: 1, keyframes: [{ time: 2, iterations: 5, distanceFunction: { values: { girth: 4 } } }] },
};
const repairedPreset = createPreset('mandelbox', {
  iterations: 9,
  animation: { keyframes: [{ time: 2, iterations: 5 }] },
});

test('a stored session with keyframes of a removed function is repaired, and its original kept in the library', async () => {
  const sessionStorage = createStorage(new Map([[SESSION_KEY, JSON.stringify({ preset: invalidPreset })]]));
  const tab = await openTab({ sessionStorage });
  expect(tab.getPreset()).toEqual(repairedPreset);
  expect(tab.getLibraryValues()).toEqual([invalidPreset]);
});

test('a link with keyframes of a removed function is repaired', async () => {
  const tab = await openTab({ hash: (await writeLink(invalidPreset)).fragment });
  expect(tab.getPreset()).toEqual(repairedPreset);
});
