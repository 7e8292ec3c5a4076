import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { importFile, exportPreset } from '../../src/formats/files.ts';
import { getDefault } from '../../src/parameters/declare.ts';
import { InputError } from '../../src/parameters/input-error.ts';
import { createPreset, sceneFields } from '../../src/presets/preset.ts';
import { readLink, writeLink } from '../../src/state/link.ts';

// JSON writes −0 as 0.
const createNumberArbitrary = ({ min, max, isInteger }) =>
  isInteger ? fc.integer({ min, max }) : fc.double({ min, max, noNaN: true }).map((value) => value + 0);

const createFieldsArbitrary = (fields) =>
  fc.record(Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, createValueArbitrary(field)])), {
    noNullPrototype: true,
  });

const ARBITRARY_FACTORIES = {
  number: createNumberArbitrary,
  vector: (vector) => fc.tuple(...getDefault(vector).map(() => createNumberArbitrary(vector))),
  boolean: () => fc.boolean(),
  colour: () => fc.stringMatching(/^#[0-9a-f]{6}$/),
  text: () => fc.string({ unit: 'grapheme' }),
  decimal: () => fc.stringMatching(/^0\.[1-9]{40}$/),
  enum: ({ options }) => fc.constantFrom(...Object.keys(options)),
  group: ({ fields }) => createFieldsArbitrary(fields),
  optional: ({ inner }) => (inner.kind === 'custom' ? fc.constant(undefined) : createValueArbitrary(inner)),
  autoNumber: ({ inner }) => fc.oneof(fc.constant('auto'), createNumberArbitrary(inner)),
  custom: (parameter) => fc.constant(getDefault(parameter)),
};

const createValueArbitrary = (parameter) =>
  ARBITRARY_FACTORIES[parameter.kind](parameter).filter((value) => parameter.schema.safeParse(value).success);

const palette = { name: 'Own', stops: [{ position: 0.125, colour: '#102030' }] };
const animation = {
  fps: 25,
  keyframes: [
    { time: 0, samples: 1 },
    { time: 1.5, samples: 3, palette },
  ],
};

const customValues = {
  mandelbrot: { palette, animation },
  mandelbox: {
    palette,
    animation,
    formulas: [
      { id: 'mandelbulb', count: 2 },
      { id: 'mandelbox', scale: -1.7 },
    ],
    distanceFunction: { code: '// «own»\n', values: { size: 0.1 } },
  },
};

test.each(Object.keys(sceneFields))('every %s parameter round-trips through a file and a link', async (scene) => {
  const property = fc.property(createFieldsArbitrary(sceneFields[scene]), async (values) => {
    const preset = createPreset(scene, { ...values, ...customValues[scene] });
    expect((await importFile((await exportPreset(preset, 'view.json')).bytes)).preset).toEqual(preset);
    expect(await readLink((await writeLink(preset)).fragment)).toEqual({ preset, isImageOmitted: false });
  });
  await fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
});

test.each([
  ['view.kfr', 'mandelbrot', { julia: undefined, maxIterations: 100 }],
  ['view.f3.toml', 'mandelbrot', { julia: undefined, maxIterations: 100 }],
  ['view.m3p', 'mandelbox', { image: { width: 640, height: 480 } }],
  ['view.txt', 'mandelbox', { image: { width: 640, height: 480 } }],
])(
  'exportPreset to %s throws an InputError or writes an importable file, for any parameter values',
  async (name, scene, overrides) => {
    let writtenCount = 0;
    const property = fc.property(createFieldsArbitrary(sceneFields[scene]), async (values) => {
      const written = await exportPreset(createPreset(scene, { ...values, ...overrides }), name).catch((error) => {
        if (!(error instanceof InputError)) throw error;
      });
      if (!written) return;
      writtenCount++;
      expect(await importFile(written.bytes, name)).toHaveProperty('preset');
    });
    await fc.assert(property, { seed: 1, numRuns: 100, endOnFailure: true });
    expect(writtenCount).toBeGreaterThan(0);
  },
);
