import { beforeEach, expect, test } from 'vitest';
import { createPreset } from '../../src/presets/preset.ts';
import { useNotifications } from '../../src/state/notifications.ts';
import { replacePreset } from '../../src/state/replace-preset.ts';
import { getScenePreset, undo, usePresetStore } from '../../src/state/store.ts';

const animation = { keyframes: [{ time: 0 }, { time: 2, iterations: 9 }] };
const distanceFunction = { code: 'fn estimate(p: vec3f) -> f32 { return length(p) - 1.0; }' };

const getMessageTexts = () => useNotifications.getState().notifications.map(({ text }) => text);
const resetStore = (preset, parked) => usePresetStore.setState({ preset, parked, past: [], future: [] });

beforeEach(() => void useNotifications.setState({ notifications: [] }));

test.for([
  [{ animation }, '2 keyframes'],
  [{ distanceFunction }, 'a distance function'],
  [{ animation, distanceFunction }, '2 keyframes and a distance function'],
])('replacePreset reports discarded work, and undo restores it (%#)', ([parameters, expected]) => {
  const previous = createPreset('mandelbox', parameters);
  resetStore(previous);
  replacePreset(createPreset('mandelbox'));
  expect(getMessageTexts()).toEqual([`This view replaced one with ${expected}.`]);
  undo();
  expect(getScenePreset('mandelbox')).toEqual(previous);
});

test('replacePreset reports the keyframes of the scene that is not displayed', () => {
  const parked = createPreset('mandelbox', { animation });
  resetStore(createPreset('mandelbrot'), parked);
  replacePreset(createPreset('mandelbox'));
  expect(getMessageTexts()).toEqual(['This view replaced one with 2 keyframes.']);
  undo();
  expect(getScenePreset('mandelbox')).toEqual(parked);
});

test('replacePreset reports nothing when the work is kept', () => {
  resetStore(createPreset('mandelbox', { animation, distanceFunction }));
  replacePreset(createPreset('mandelbox', { animation, distanceFunction, iterations: 5 }));
  replacePreset(createPreset('mandelbrot'));
  expect(getMessageTexts()).toEqual([]);
});

test.for([
  ['undo', undo],
  ['the next opened view', () => replacePreset(createPreset('mandelbrot'))],
])('%s dismisses the report of discarded work', ([, action]) => {
  resetStore(createPreset('mandelbox', { animation }));
  replacePreset(createPreset('mandelbox'));
  action();
  expect(getMessageTexts()).toEqual([]);
});
