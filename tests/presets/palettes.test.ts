import { formatHex } from 'culori';
import { expect, test } from 'vitest';
import { paletteSchema } from '../../src/presets/palette.ts';
import { builtInPalettes } from '../../src/presets/palettes.ts';
import { createGradientSampler } from '../../src/presets/sample-palette.ts';

const stops = [
  { position: 0.75, colour: '#ffffff' },
  { position: 0.25, colour: '#000000' },
];

test('builtInPalettes has at least 20 valid palettes with unique names', () => {
  const palettes = Object.values(builtInPalettes);
  expect(palettes.length).toBeGreaterThanOrEqual(20);
  expect(palettes.map((palette) => paletteSchema.parse(palette))).toEqual(palettes);
  expect(new Set(palettes.map(({ name }) => name)).size).toBe(palettes.length);
});

// Half of Oklab's lightness is a luminance of 0.5³, and half of CIELAB's is one of (66 / 116)³.
test.each([
  ['srgb', '#808080'],
  ['oklab', '#636363'],
  ['lab', '#777777'],
  ['lch', '#777777'],
])('createGradientSampler in %s returns %s midway between black and white, also across the wrap', (blend, grey) => {
  const sampleColour = createGradientSampler({ blend, stops });
  expect([0, 0.25, 0.5, 0.75].map((position) => formatHex(sampleColour(position)))).toEqual([
    grey,
    '#000000',
    grey,
    '#ffffff',
  ]);
});

test('createGradientSampler keeps chroma between complementary colours in LCh, but not in CIELAB', () => {
  const complementaryStops = [
    { position: 0, colour: '#d07080' },
    { position: 0.5, colour: '#00a090' },
  ];
  const sampleMidpoint = (blend) => createGradientSampler({ blend, stops: complementaryStops })(0.25);
  expect(Math.hypot(sampleMidpoint('lab').a, sampleMidpoint('lab').b)).toBeLessThan(8);
  expect(sampleMidpoint('lch').c).toBeGreaterThan(35);
});
