import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { importFile, exportPreset } from '../../src/formats/files.ts';
import { formulas2D } from '../../src/formulas/2d/index.ts';
import { screenToComplex } from '../../src/camera/navigation.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { expectProperty } from '../support/random.ts';
import { SAMPLE_TEXTS } from './samples.ts';

const readPreset = async (content) => (await importFile(content)).preset;
const createKfr = (...lines) => ['Re: 0', 'Im: 0', 'Zoom: 2', ...lines].join('\r\n');
const createF3 = (...lines) => ['location.zoom = "2"', ...lines].join('\n');
const createHybridKfr = (...stanzas) => createKfr('UseHybridFormula: 1', `HybridFormula: 0/${stanzas.join('/')}`);

test('importFile reads the digits, colours and colour density of a .kfr', async () => {
  expect(await readPreset(SAMPLE_TEXTS.kfr)).toMatchObject({
    view: { re: '-0.743643887037158704752191506114774', radius: '5e-21' },
    maxIterations: 20_000,
    escapeRadius: 10_000,
    palette: {
      stops: [{ position: 0, colour: '#000764' }, { colour: '#edffff' }, { position: 2 / 3, colour: '#ffaa00' }],
    },
    // At IterDiv 0.5, a count of 512² spans the table of 1024 colours once.
    look: { transfer: 'square-root', fit: false, density: 1 / 51.2, offset: 0.25, interior: { colour: '#010203' } },
  });
});

test('ColorMethod 7 maps to the distance transfer on import and export', async () => {
  const preset = await readPreset(createKfr('ColorMethod: 7', 'IterDiv: 0.01', 'Colors: 0,0,0,255,255,255,'));
  expect(preset.look).toMatchObject({ transfer: 'distance', density: 1000 / 1024 });
  const { bytes } = await exportPreset({ ...preset, look: { ...preset.look, fit: true } }, 'view.kfr');
  expect(new TextDecoder().decode(bytes)).toContain('IterDiv: 0.01\r\nColorMethod: 7');
});

test("importFile applies Fraktaler 3's defaults to missing keys", async () => {
  expect(await readPreset(SAMPLE_TEXTS.f3)).toMatchObject({
    formula: { id: 'burning-ship', power: 3 },
    view: { re: '-1.75487766624669276004950', radius: '4e-401' },
    maxIterations: 4096,
    escapeRadius: 625,
    image: { width: 1024, height: 576 },
  });
});

// The complex coordinates of the screen point (2, 1), derived from each program's transform.
test.each([
  [createKfr(), [2, -1]],
  [createKfr('RotateAngle: 90'), [1, 2]],
  [createKfr('RotateAngle: 90', 'ImagPointsUp: 1'), [1, -2]],
  [createKfr('RotateAngle: 90', 'StretchAmount: 1', 'Rotate: 1'), [2, 1]],
  [createKfr(`Rotate: ${Math.PI / 2}`), [-1, -2]],
  [createKfr(`Rotate: ${Math.PI / 2}`, 'Ratio: 180'), [-1, -4]],
  ['Re: 0\nIm: 3\nZoom: 2\nFractalType: 2\nRotateAngle: 90\nStretchAmount: 1\nStretchAngle: 45', [2.75, 6.25]],
  [createKfr('FractalType: 2', 'Power: 3'), [2, -1]],
  [createF3(), [2, 1]],
  [createF3('transform.rotate = 90.0'), [-1, 2]],
  [createF3('transform.rotate = 90.0', 'transform.reflect = true'), [-1, -2]],
  [createF3('transform.rotate = 90.0', 'transform.stretch_amount = 100.0'), [-0.5, 4]],
  [
    createF3('transform.stretch_angle = 45.0', 'transform.stretch_amount = 100.0', 'transform.reflect = true'),
    [1.75, 0.25],
  ],
])("importFile gives %j the source program's screen transform", async (text, expected) => {
  const { re, im } = screenToComplex((await readPreset(text)).view, [2, 1]);
  expect([Number(re), Number(im)]).toEqual(expected.map((part) => expect.closeTo(part, 9)));
});

test.each([
  [createKfr('FractalType: 3'), 'celtic', 2],
  ['FractalType: 4\nPower: 5', 'tricorn', 5],
  [createHybridKfr('1|1,1,0,0,2,1,0;0,0,0,0,0,0,0;0'), 'burning-ship', 2],
  [createF3('[[formula]]', 'opcodes = "store sqr mul sqr absx add"'), 'celtic', 6],
  [createF3('[[formula]]', 'neg_x = true', '[[formula]]', 'neg_y = true'), 'tricorn', 2],
])('importFile identifies %j as %s of power %i', async (text, id, power) => {
  expect((await readPreset(text)).formula).toEqual({ id, power });
});

test.each([
  [createKfr('FractalType: 14'), 'lacks: Cubic Quasi Perpendicular'],
  [createKfr('FractalType: 60'), 'FractalType 60'],
  [createKfr('Power: 13'), 'power 13'],
  [createKfr('SeedR: 0.5'), 'seed'],
  [createKfr('SeedI: 0.5'), 'seed'],
  [createHybridKfr('1|0,0,0,0,2,1,0;0,0,0,0,1,1,0;0'), 'a formula that Fractal Studio lacks'],
  [createF3('[[formula]]', '[[formula]]', 'opcodes = "store absx mul add"'), 'lacks: "store absx mul add"'],
  ['Re: -0.75\nIm: 0.1\nFractalType: 1', 'no Zoom'],
  ['Re: 0\nIm: 0\nZoom: 0', 'Zoom: expected a number above 0'],
  [createKfr('Colors: 1,2,3,4'), 'Colors: expected triples'],
  [SAMPLE_TEXTS.f3.slice(0, 60), 'line '],
  ['location.real = -0.743643887037158704752', 'location.real: expected a number in quotes'],
])('importFile rejects %j with "%s"', async (text, cause) => {
  await expect(readPreset(text)).rejects.toThrow(cause);
});

test.each(['view.kfr', 'View.F3.TOML'])(
  'a round trip through %s preserves the view, formula and limits',
  async (name) => {
    const angle = fc.integer({ min: -1800, max: 1800 }).map((tenths) => tenths / 10);
    const digits = fc.bigInt({ min: -(10n ** 300n), max: 10n ** 300n }).map((mantissa) => `${mantissa}e-300`);
    const view = fc.record({
      re: digits,
      im: digits,
      radius: fc
        .tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 5, max: 5000 }))
        .map(([last, depth]) => `1.2345678901234${last}e-${depth}`),
      rotation: angle,
      mirror: fc.boolean(),
      stretch: fc.constantFrom(-1.25, 0.3),
      stretchAngle: angle,
    });
    const formula = fc.record({
      id: fc.constantFrom(...Object.keys(formulas2D)),
      power: fc.integer({ min: 2, max: 8 }),
    });
    const property = fc.property(
      fc.record({ view, formula, maxIterations: fc.integer({ min: 1 }) }),
      async (parameters) => {
        const reimported = await readPreset((await exportPreset(createPreset('mandelbrot', parameters), name)).bytes);
        const { stretchAngle } = parameters.view;
        expect(reimported).toMatchObject({
          ...parameters,
          view: { ...parameters.view, stretchAngle: expect.closeTo(stretchAngle, 9) },
          escapeRadius: 256,
        });
      },
    );
    await expectProperty(property, 40);
  },
);

test('a .kfr round trip preserves the imported colouring', async () => {
  const preset = await readPreset(SAMPLE_TEXTS.kfr);
  expect(await readPreset((await exportPreset(preset, 'view.kfr')).bytes)).toEqual(preset);
});

test("exportPreset writes Fraktaler 3's float and integer fields with their TOML types", async () => {
  const text = new TextDecoder().decode((await exportPreset(await readPreset(SAMPLE_TEXTS.f3), 'view.f3.toml')).bytes);
  expect(text).toMatch(/^iterations = 4096$/m);
  expect(text).toMatch(/^escape_radius = 625\.0$/m);
});

test.each([
  [createPreset('mandelbox'), 'only 2D'],
  [createPreset('mandelbrot', { julia: {} }), 'Julia'],
])('exportPreset rejects a preset that the target program cannot render (%#)', async (preset, cause) => {
  for (const name of ['a.kfr', 'a.f3.toml']) await expect(exportPreset(preset, name)).rejects.toThrow(cause);
});
