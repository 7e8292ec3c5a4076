import { expect, test } from 'vitest';
import { importFile } from '../../src/formats/files.ts';
import { hexToRgb, sampleHexColours } from '../../src/formats/palettes/colours.ts';

const createGgr = (...segments) => `GIMP Gradient\nName: Test\n${segments.length}\n${segments.join('\n')}\n`;

async function expectColours(text, positions, expected) {
  const actual = sampleHexColours((await importFile(text)).palettes[0], positions).flatMap(hexToRgb);
  expect(Math.max(...expected.flat().map((channel, index) => Math.abs(channel - actual[index])))).toBeLessThan(1.5);
}

// The blend factors at 1/8 and 5/8 of a segment whose middle is at 1/4.
test.each([
  ['linear', 0, [0.25, 0.75]],
  ['curved', 1, [Math.sqrt(1 / 8), Math.sqrt(5 / 8)]],
  ['sinusoidal', 2, [0.1464, 0.8536]],
  ['spherical increasing', 3, [0.6614, 0.9682]],
  ['spherical decreasing', 4, [0.0318, 0.3386]],
  ['step', 5, [0, 1]],
])('a %s segment blends as in GIMP', async (_, curve, factors) => {
  const expected = factors.map((factor) => Array(3).fill(255 * factor));
  await expectColours(createGgr(`0 0.25 1 0 0 0 1 1 1 1 1 ${curve} 0`), [1 / 8, 5 / 8], expected);
});

test.each([
  [1, [0, 255, 0]],
  [2, [0, 0, 255]],
])('HSV mode %i turns the whole hue circle between equal hues', async (mode, expected) => {
  await expectColours(createGgr(`0 0.5 1 1 0 0 1 1 0 0 1 0 ${mode}`), [1 / 3], [expected]);
});

test.each([
  [2, [0.499, 0.501]],
  [800, [0, 2 / 1024]],
])('%i segments of alternating colours stay distinct', async (count, positions) => {
  const segments = Array.from({ length: count }, (_, index) => {
    const colour = `${index % 2} 0 0 1`;
    return `${index / count} ${(index + 0.5) / count} ${(index + 1) / count} ${colour} ${colour} 0 0 0 0`;
  });
  await expectColours(createGgr(...segments), positions, [
    [0, 0, 0],
    [255, 0, 0],
  ]);
});

test('the transparency of a gradient is reported', async () => {
  expect((await importFile(createGgr('0 0.5 1 0 0 0 0 1 1 1 1 0 0'))).warnings).toEqual([
    'Opacity is not carried over.',
  ]);
});

test.each([
  [createGgr('0 0.5 1 0 0 0 1 1 1 1 1 9 0'), 'line 4'],
  [createGgr('0 0.5 1 0 0 0 1 1 1'), 'line 4'],
  ['GIMP Gradient\n2\n0 0.25 0.5 0 0 0 1 1 1 1 1 0 0', 'cut short'],
])('importFile rejects %j with "%s"', async (text, cause) => {
  await expect(importFile(text)).rejects.toThrow(cause);
});
