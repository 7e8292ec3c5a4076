import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPreset } from '../../src/presets/preset.ts';
import {
  getCurrentPreset,
  setPreset,
  redo,
  setParameter,
  switchScene,
  undo,
  usePresetStore,
} from '../../src/state/store.ts';
import { expectProperty } from '../support/random.ts';

const edit = fc.oneof(
  fc.constantFrom('mandelbrot', 'mandelbox').map((scene) => () => switchScene(scene)),
  fc.integer({ min: -1, max: 4 }).map((samples) => () => setParameter(['samples'], samples)),
  fc.constantFrom('a', 'b', undefined).map((title) => () => setParameter(['title'], title)),
);

function getScenePresets() {
  const { preset, parked } = usePresetStore.getState();
  return { preset, parked };
}

test('undo and redo visit the state after each edit in both scenes, and skip rejected and no-op edits', async () => {
  const checkHistory = (edits) => {
    usePresetStore.setState(usePresetStore.getInitialState(), true);
    const history = [getScenePresets()];
    for (const apply of edits) {
      apply();
      if (getCurrentPreset() !== history.at(-1).preset) history.push(getScenePresets());
    }
    for (const [step, order] of [
      [undo, history.toReversed()],
      [redo, history],
    ]) {
      for (const expected of order) {
        expect(getScenePresets()).toEqual(expected);
        step();
      }
    }
  };
  await expectProperty(fc.property(fc.array(edit), checkHistory), 40);
});

test('setParameter edits an animation whose keyframes depend on the base preset’s formula', () => {
  const keyframes = [{ time: 2, formulas: [{ power: 4 }] }];
  setPreset(createPreset('mandelbox', { formulas: [{ id: 'mandelbulb' }], animation: { keyframes } }));
  setParameter(['animation', 'fps'], 60);
  expect(getCurrentPreset().animation).toMatchObject({ fps: 60, keyframes });
});
