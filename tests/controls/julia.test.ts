import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createPreset } from '../../src/presets/preset.ts';

function createStorage() {
  const items = new Map();
  return { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
}

/** Loads fresh modules on `preset`, as a page load does. Passing a tab's `storage` again is a reload of that tab. */
async function loadTab(preset, storage = createStorage()) {
  vi.resetModules();
  vi.stubGlobal('sessionStorage', storage);
  const store = await import('../../src/state/store.ts');
  const julia = await import('../../src/controls/mandelbrot/tools/julia.ts');
  store.usePresetStore.setState({ preset: structuredClone(preset) });
  const getPreset = () => store.usePresetStore.getState().preset;
  return { ...store, ...julia, storage, getPreset };
}

const firstPreset = createPreset('mandelbrot', { view: { re: '-0.75', im: '0.1', radius: '0.001', rotation: 30 } });
const secondPreset = createPreset('mandelbrot', { view: { ...firstPreset.view, radius: '0.25' } });

beforeEach(() => void vi.stubGlobal('localStorage', createStorage()));
afterEach(() => void vi.unstubAllGlobals());

test('leaveJulia restores the view of an earlier Julia set that undo returned to', async () => {
  const tab = await loadTab(firstPreset);
  tab.openJulia([0, 0]);
  tab.leaveJulia();
  tab.setPreset(secondPreset);
  tab.openJulia([0, 0]);
  for (let step = 0; step < 3; step++) tab.undo();
  tab.leaveJulia();
  expect(tab.getPreset()).toEqual(firstPreset);
});

test('leaveJulia restores the view after an edit of the constant and a reload', async () => {
  const tab = await loadTab(firstPreset);
  tab.openJulia([0.5, 0]);
  tab.setParameter(['julia', 're'], '0.3');
  const reloadedTab = await loadTab(tab.getPreset(), tab.storage);
  reloadedTab.setParameter(['julia', 'im'], '0.4');
  reloadedTab.leaveJulia();
  expect(reloadedTab.getPreset()).toEqual(firstPreset);
});

test('leaveJulia restores the view after another tab has opened a Julia set', async () => {
  const tab = await loadTab(firstPreset);
  tab.openJulia([0, 0]);
  (await loadTab(secondPreset)).openJulia([0, 0]);
  const reloadedTab = await loadTab(tab.getPreset(), tab.storage);
  reloadedTab.leaveJulia();
  expect(reloadedTab.getPreset()).toEqual(firstPreset);
});

test('toggleJulia restores the view on a return visit', async () => {
  const tab = await loadTab(firstPreset);
  tab.toggleJulia();
  expect(tab.getPreset().julia).toEqual({ re: '-0.75', im: '0.1' });
  const newTab = await loadTab(tab.getPreset());
  newTab.toggleJulia();
  expect(newTab.getPreset()).toEqual(firstPreset);
});

test('leaveJulia centres on the constant of a Julia set that was opened from a file', async () => {
  const tab = await loadTab(firstPreset);
  tab.openJulia([0, 0]);
  tab.setPreset(createPreset('mandelbrot', { julia: { re: '0.3', im: '0.5' }, view: { radius: '0.5' } }));
  tab.leaveJulia();
  expect(tab.getPreset().view).toMatchObject({ re: '0.3', im: '0.5', rotation: 0 });
});
