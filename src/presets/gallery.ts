import { isEqual } from 'es-toolkit';
import type { Preset, Scene } from './preset.ts';

/** Titles, by the name that a preset and its thumbnail have in `public/gallery`. */
export const galleryTitles: Record<Scene, Record<string, string>> = {
  mandelbrot: {
    'gilded-wreath': 'Gilded wreath',
    'sea-serpent': 'Sea serpent at 1e-28',
    'woodblock-waves': 'Woodblock waves',
    'coral-reef': 'Coral reef, power 4',
    'ink-spirals': 'Julia spirals in ink',
    'deep-sea-lantern': 'Lantern at 1e-1000',
    'ship-ablaze': 'Burning Ship',
    'rabbit-among-fish': 'Rabbit among fish',
    'orchid-eye': 'Orchid eye at 1e-45',
    'celtic-cross': 'Celtic cross',
    'winter-garland': 'Garlands at 1e-100',
    'tricorn-thistles': 'Tricorn thistles',
    'frost-feathers': 'Feathers, a stripe average',
    'hybrid-flames': 'Flames, a hybrid',
    'golden-threads': 'Golden threads, a ring trap',
    'holly-dragon': 'Holly, an image trap',
  },
  mandelbox: {
    'great-wheel': 'Great wheel',
    'sky-temple': 'Sky temple, a hybrid',
    reef: 'Mandelbulb reef',
    'deep-facade': 'Facade at 1e-30',
    'rose-window': 'Inside a Mandelbulb',
    armillary: 'Julia rings',
    rooftops: 'Rooftops in the haze',
    frost: 'Frosted icosahedron',
    'menger-hall': 'Menger hall',
    'ember-bulb': 'Ember',
    lanterns: 'Lanterns, a hybrid',
    geode: 'Geode, cut open',
    'paper-lantern': 'Sponge lantern',
    'porcelain-bulb': 'Porcelain bulb',
    'gold-rings': 'Gold rings',
    'wheel-of-embers': 'Wheel of embers',
    'golden-hall': 'Golden hall',
    'delft-facade': 'Delft tiles at 1e-30',
    'lattice-nave': 'Nave, a pseudo-Kleinian',
    'kleinian-necklace': 'Kleinian necklace',
    'apollonian-beads': 'Apollonian beads',
    'dodecahedron-sponge': 'Dodecahedral sponge',
  },
};

/** The views that are too deep for WebGL2. */
export const WEBGPU_ONLY_SLUGS: ReadonlySet<string> = new Set([
  'gilded-wreath',
  'sea-serpent',
  'woodblock-waves',
  'coral-reef',
  'deep-sea-lantern',
  'orchid-eye',
  'winter-garland',
  'tricorn-thistles',
  'frost-feathers',
  'hybrid-flames',
  'deep-facade',
  'delft-facade',
]);

/** The parameters that select which fractal is shown, and which part of it. */
const getLocation = (preset: Preset): unknown[] =>
  preset.scene === 'mandelbrot'
    ? [preset.formula, preset.hybrid, preset.julia, preset.view.re, preset.view.im, preset.view.radius]
    : [preset.formulas, preset.julia, preset.distanceFunction, preset.camera.position];

/** `next` without a gallery title that it inherited from `previous`, if its location differs. Other titles are kept. */
export function removeStaleGalleryTitle(previous: Preset, next: Preset): Preset {
  const { title, ...untitled } = next;
  const isInherited = title !== undefined && title === previous.title;
  if (!isInherited || !Object.values(galleryTitles[next.scene]).includes(title)) return next;
  return isEqual(getLocation(previous), getLocation(next)) ? next : (untitled as Preset);
}
