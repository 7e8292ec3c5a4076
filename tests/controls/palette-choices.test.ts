import { expect, test } from 'vitest';
import { getNextPalette } from '../../src/controls/palette/choices.ts';
import { builtInPalettes } from '../../src/presets/palettes.ts';
import { useLibrary } from '../../src/state/library.ts';

test('getNextPalette visits every palette once when the library holds copies', () => {
  const userPalette = { ...builtInPalettes.ember, name: 'Own' };
  const saved = [builtInPalettes.harbour, userPalette, builtInPalettes.dusk, userPalette];
  useLibrary.setState({ entries: saved.map((value, index) => [String(index), { kind: 'palette', value }]) });
  const expected = [...Object.values(builtInPalettes), userPalette, builtInPalettes.harbour];
  const visited = [builtInPalettes.harbour];
  while (visited.length < expected.length) visited.push(getNextPalette(visited.at(-1)));
  expect(visited).toEqual(expected);
});
