import { readFileSync } from 'node:fs';
import { omit } from 'es-toolkit';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mutateAppearance2D } from '../../src/explore/mutation/appearance-2d.ts';
import { mutateAppearance3D } from '../../src/explore/mutation/appearance-3d.ts';
import { describeChanges } from '../../src/explore/mutation/describe-changes.ts';
import { ALL_TARGETS, DEFAULT_MUTATION_SETTINGS } from '../../src/explore/mutation/settings.ts';
import { applyValueMutations, listValueMutations } from '../../src/explore/mutation/shape-values.ts';
import { mutateStructure } from '../../src/explore/mutation/slot-structure.ts';
import { selectDiverse } from '../../src/explore/selection.ts';
import { getExportError } from '../../src/formats/mandelbulb3d/exportable.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { Random } from '../../src/math/random.ts';
import { setFormula } from '../../src/presets/mandelbox/slots.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import { expectProperty } from '../support/random.ts';

const mandelbox = createPreset('mandelbox');
const hybrid = parsePreset(JSON.parse(readFileSync('public/gallery/sky-temple.json', 'utf8')));

const seeds = fc.nat();
const strengths = fc.integer({ min: 1, max: 20 }).map((step) => step / 20);

/** One candidate, with each kind of change that `changes` allow. */
function createCandidate(parent, changes, seed) {
  const settings = { ...DEFAULT_MUTATION_SETTINGS, ...changes };
  const random = new Random(seed);
  const structure = settings.targets.includes('formulas') && mutateStructure(parent, settings, new Set(), random);
  const { preset } = structure || { preset: parent };
  const shape = applyValueMutations(preset, listValueMutations(preset, settings), settings.strength, random);
  return mutateAppearance3D(shape, settings, random);
}

test('a candidate of any formula is a valid preset', () => {
  const ids = fc.constantFrom(...Object.keys(formulas3D).filter((id) => formulas3D[id].defaultView));
  return expectProperty(
    fc.property(ids, strengths, seeds, (id, strength, seed) => {
      const candidate = createCandidate(setFormula(mandelbox, 0, { id }), { strength }, seed);
      expect(parsePreset(candidate)).toEqual(candidate);
    }),
  );
});

test('a candidate keeps its locked slots', () =>
  expectProperty(
    fc.property(fc.constantFrom(0, 1), seeds, (index, seed) => {
      const { formulas } = createCandidate(hybrid, { lockedSlots: [index] }, seed);
      expect(formulas[index]).toEqual(hybrid.formulas[index]);
    }),
    50,
  ));

test.for([
  ['parameters', ['formulas']],
  ['julia', ['julia']],
  ['palette', ['palette', 'lighting']],
  ['lighting', ['lighting']],
])('a mutation of only the %s keeps everything else', ([target, keys]) =>
  expectProperty(
    fc.property(seeds, (seed) => {
      const candidate = createCandidate(hybrid, { targets: [target] }, seed);
      expect(omit(candidate, keys)).toEqual(omit(hybrid, keys));
      expect(candidate.formulas.map(({ id, count }) => [id, count])).toEqual([
        ['amazing-box', 3],
        ['menger', 1],
      ]);
    }),
    30,
  ),
);

test('a mutation of only the formulas keeps the Julia constant', () => {
  const parent = createPreset('mandelbox', { julia: [1, 2, 3] });
  return expectProperty(
    fc.property(seeds, (seed) => {
      expect(createCandidate(parent, { targets: ['formulas'], strength: 1 }, seed).julia).toEqual([1, 2, 3]);
    }),
    20,
  );
});

test('a candidate for Mandelbulb3D can be exported', () =>
  expectProperty(
    fc.property(fc.constantFrom(mandelbox, hybrid), seeds, (parent, seed) => {
      expect(getExportError(createCandidate(parent, { requiresMandelbulb3d: true }, seed)) ?? '').not.toMatch(
        /Mandelbulb3D (has|needs)/,
      );
    }),
    100,
  ));

test('a 2D variation is a valid preset of the same view', () =>
  expectProperty(
    fc.property(strengths, seeds, (strength, seed) => {
      const parent = createPreset('mandelbrot');
      const child = mutateAppearance2D(parent, { strength, targets: ALL_TARGETS }, new Random(seed));
      expect(omit(parsePreset(child), ['palette', 'look'])).toEqual(omit(parent, ['palette', 'look']));
    }),
    50,
  ));

test('describeChanges names the new formula, the changed values and the palette', () => {
  const child = createPreset('mandelbox', {
    formulas: [{ id: 'menger' }, { scale: -1.5 }],
    julia: [1, 2, 3],
    lighting: { sun: { azimuth: 10 } },
    palette: createPreset('mandelbrot').palette,
    camera: { fov: 30 },
  });
  expect(describeChanges(mandelbox, child)).toEqual([
    'Formulas: Mandelbox → Menger sponge + Mandelbox',
    'Mandelbox: Scale 2 → -1.5',
    'Julia off → (1, 2, 3)',
    'Sun: Azimuth 62 → 10',
    'Palette: Harbour',
  ]);
});

test('selectDiverse prefers an unlike candidate to a better duplicate, and omits unusable ones', () => {
  const [best, duplicate, unlike, unusable] = [
    [1, 0],
    [0.9, 0],
    [0.5, 1],
    [0, 2],
  ].map(([score, feature]) => ({ score, signature: Float32Array.of(feature) }));
  expect(selectDiverse([unusable, duplicate, unlike, best], 4)).toEqual([best, unlike, duplicate]);
});
