import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { generateReferenceFiles } from '../../scripts/reference/files.ts';
import { importPreset } from '../../src/formats/files.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import { readGoldenFile } from '../formats/samples.ts';

const readText = (path) => readFileSync(path, 'utf8');
const matchesSchema = new Ajv({ strictTypes: false }).compile(JSON.parse(readText('public/preset.schema.json')));
const getSchemaErrors = (preset) => (matchesSchema(JSON.parse(JSON.stringify(preset))) ? [] : matchesSchema.errors);

test('the generated reference and JSON Schema are up to date', async () => {
  for (const [path, text] of Object.entries(await generateReferenceFiles())) {
    expect(readText(path) === text, `${path} is stale: run "npm run reference"`).toBe(true);
  }
});

test('the reference’s examples parse and match the JSON Schema', () => {
  const examples = [...readText('docs/presets.md').matchAll(/```json\n(.*?)```/gs)].map(([, text]) => JSON.parse(text));
  expect(examples).toHaveLength(3);
  for (const example of examples) expect([example, parsePreset(example)].flatMap(getSchemaErrors)).toEqual([]);
});

test('created and imported presets match the JSON Schema', async () => {
  const presets = [
    { ...createPreset('mandelbrot', { julia: {}, image: {}, title: 'A' }), $schema: './preset.schema.json' },
    createPreset('mandelbrot', { view: { re: '-.5E-3' }, look: { paper: '#AABBCC' } }),
    { version: 1, scene: 'mandelbox', formulas: [{ foldingLimit: 2 }] },
    (await importPreset(readGoldenFile('julia-asymmetric.m3p'))).preset,
    ...Object.keys(formulas3D).map((id) => createPreset('mandelbox', { formulas: [{ id }, { id: 'menger' }] })),
  ];
  expect(presets.flatMap(getSchemaErrors)).toEqual([]);
});

test.each([
  { version: undefined },
  { scene: 'bulb' },
  { view: { raduis: '1' } },
  { view: { re: '1,5' } },
  { julia: { re: true } },
  { maxIterations: 0.5 },
  { image: { width: -3 } },
  { camera: {} },
  { palette: { stops: [{ position: 0, colour: 'red' }] } },
  { scene: 'mandelbox', formulas: [{ id: 'nova' }] },
  { scene: 'mandelbox', formulas: [{ id: 'menger', fold: 1 }] },
  { scene: 'mandelbox', camera: { quaternion: [0, 1] } },
])('the JSON Schema and parsePreset both reject %j', (change) => {
  const preset = { version: 1, scene: 'mandelbrot', ...change };
  expect(getSchemaErrors(preset)).not.toEqual([]);
  expect(() => parsePreset(preset)).toThrow(/expected|unknown key|no formula/);
});
