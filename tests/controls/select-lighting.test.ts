import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { selectLighting } from '../../src/controls/lighting-presets/select-lighting.ts';
import { builtInPalettes } from '../../src/presets/palettes.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { getCurrentPreset, setParameter, usePresetStore } from '../../src/state/store.ts';

function selectInTurn(...names) {
  for (const name of names) selectLighting(JSON.parse(readFileSync(`public/lighting/${name}.json`, 'utf8')));
  return getCurrentPreset();
}

const openView = () =>
  usePresetStore.setState({ preset: createPreset('mandelbox', { lighting: { surface: { offset: 0.3 } } }) });

test('a lighting gives the same preset whichever were tried before it', () => {
  openView();
  const expected = selectInTurn('dusk');
  openView();
  expect(selectInTurn('clay', 'gold', 'dusk')).toEqual(expected);
});

test('a palette that is chosen between two lightings is kept', () => {
  openView();
  selectInTurn('gold');
  const palette = Object.values(builtInPalettes).at(-1);
  setParameter(['palette'], palette);
  expect(selectInTurn('dusk').palette).toEqual(palette);
});
