import type { Palette } from './palette.ts';

function createEvenPalette(name: string, colours: string): Palette {
  const stops = colours
    .split(' ')
    .map((colour, index, all) => ({ position: Number((index / all.length).toFixed(3)), colour }));
  return { name, blend: 'oklab', stops };
}

/** The palettes of both scenes, in swatch order. In 2D, the lowest iteration counts in view get the first colour. */
export const builtInPalettes = {
  harbour: createEvenPalette('Harbour', '#06123a #1f66c2 #e9f7ff #f9a825 #3b1206'),
  sandstone: createEvenPalette('Sandstone', '#d8c3a0 #a8683c #5d4a45 #7f9aa3'),
  ember: createEvenPalette('Ember', '#0d0408 #5c0f1c #c8321b #f8941f #fff0b8 #b5501f #3a0d1a'),
  glacier: createEvenPalette('Glacier', '#04101f #0f4068 #3d9bc4 #c4ecf2 #ffffff #7f9fc9 #242e5c'),
  orchid: createEvenPalette('Orchid', '#140626 #54207d #c0459f #ffb3b8 #fff4e0 #5fb7b0 #173a5e'),
  verdigris: createEvenPalette('Verdigris', '#07191b #11574f #4fb59c #e6f2d5 #dc9a53 #8a3f1e #2b140f'),
  dusk: createEvenPalette('Dusk', '#0e1036 #43307a #b04a83 #f5826b #ffdc9a #6fa3b8 #1e4272'),
  forest: createEvenPalette('Forest', '#06140d #17482b #5d9138 #dfe08a #fff8dc #b07a36 #40260f'),
  peacock: createEvenPalette('Peacock', '#080b2e #123f9c #0aa3a8 #a6e06a #f7d45a #b4552b #4a1454'),
  porcelain: createEvenPalette('Porcelain', '#f7f4ec #bcd0e6 #3f6fb8 #0e1f5c #5b86c4 #e3ebf2'),
  goldLeaf: createEvenPalette('Gold leaf', '#070605 #3a2710 #a8741f #f2cb62 #fff7d9 #b8862f #33200c'),
  coral: createEvenPalette('Coral', '#05283a #0d7f8c #8fdccb #fff3dc #ff9770 #d43f57 #551b48'),
  aurora: createEvenPalette('Aurora', '#030718 #0b3550 #12a583 #b9f79b #5ac8d8 #6a4bc4 #3a0f52'),
  autumn: createEvenPalette('Autumn', '#1c0d0a #7a1f17 #d9631e #f5c04f #f8efd0 #86913f #27402c'),
  woodblock: createEvenPalette('Woodblock', '#f1e6cc #8fb5b0 #27587d #101d3a #8c2f2b #de7a4a'),
  amethyst: createEvenPalette('Amethyst', '#0b0618 #35206b #8460cf #e2d3fa #fff6e3 #d9a34f #5a2a3a'),
  rosewater: createEvenPalette('Rosewater', '#2a0f22 #8a2f54 #e5858f #ffe6d9 #b9cdb4 #4d7a75 #1d2f3f'),
  abyss: createEvenPalette('Abyss', '#010308 #041c38 #075e80 #27d6d0 #e6fff7 #1684a8 #061233'),
  neon: createEvenPalette('Neon', '#08031c #4a0fa8 #f2269b #ffb347 #fcffd9 #1fe0e0 #0d3a9c'),
  citrus: createEvenPalette('Citrus', '#0f2a1e #2f8a3f #c2dd3a #fffbd1 #ffc02e #f0611f #6b1a24'),
  sorbet: createEvenPalette('Sorbet', '#fff5e4 #ffc9a3 #f58fa8 #a583d6 #5fa8e0 #a3e6cf'),
  terracotta: createEvenPalette('Terracotta', '#24140f #8c3d26 #d9875a #f5e2c4 #8fb0a8 #2e5c66 #14242e'),
  stainedGlass: createEvenPalette(
    'Stained glass',
    '#090912 #1c4fd1 #bfe6ff #0b1420 #c81e3a #ffd98a #140f0a #12945c #e3f5b8',
  ),
  spectrum: createEvenPalette('Spectrum', '#2b1a78 #1f6fd6 #19bfb0 #8fdb4a #fbe04a #f7862b #d92b4f #8a1f8f'),
  copper: createEvenPalette('Copper', '#120807 #5a2414 #c0683a #f7c9a0 #fff3e6 #6d8f9c #1b2a38'),
  heather: createEvenPalette('Heather', '#171426 #4a3f6b #a58bb5 #f3e9e4 #c9b458 #5c6e3f #1e2b26'),
  sepia: createEvenPalette('Sepia', '#17100a #5c4026 #b8946a #f7ecd6 #9c7850 #3d2a19'),
  graphite: createEvenPalette('Graphite', '#08090b #5a5e66 #f5f5f2 #6b6f77'),
};
