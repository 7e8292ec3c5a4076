// Ambiguous input must give the right value, a warning or an error, never a wrong value without notice.
import { describe, expect, test } from 'vitest';
import { importFile, exportPreset } from '../../src/formats/files.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import { SAMPLE_TEXTS } from './samples.ts';

const LONG_IM = '0.131825904205311970493132056385139';
const getColours = ({ palettes }) => palettes[0].stops.map(({ colour }) => colour);

describe('Kalles Fraktaler text', () => {
  test.each([
    ['0.1', '\n\n2021'],
    ['0.1', '\n2021'],
    ['0.1', '\n20210304'],
    [LONG_IM, '\n\n2021'],
    [LONG_IM, '\n2021-03-04'],
    [LONG_IM, '\n-----------'],
    [`${LONG_IM}e-5`, '\n12'],
  ])('Im: %s is not extended by %j', async (im, suffix) => {
    expect((await importFile(`Zoom: 1e3\nRe: -0.75\nIm: ${im}${suffix}`)).preset.view.im).toBe(im);
  });

  test('an ignored number is reported', async () => {
    expect((await importFile('Zoom: 1e3\nRe: -0.75\nIm: 0.1\n\n2021')).warnings).toEqual([
      expect.stringContaining('"2021"'),
    ]);
  });

  test('a second number on the line of a short coordinate is rejected', async () => {
    await expect(importFile('Zoom: 1e3\nRe: -0.75\nIm: 0.1 2021')).rejects.toThrow(/Im: .*"0.1 2021"/);
  });

  test('a number after Colors is not a colour channel', async () => {
    expect(getColours(await importFile('Colors: 1,2,3\n\n4'))).toEqual(['#030201']);
  });

  test.each([
    'Re: -1.75\nIm: 0\nZoom: 20\nPower: 3',
    '\nPower: 3\nZoom: 20\nRe: -1.75\nIm: 0',
    'Zoom: 20\nPower: 3\nRe: -1.75\nIm: 0\nColors: 1,2,3,',
  ])('the first location opens alone, with a warning, when %j follows', async (second) => {
    const first = 'Re: -0.75\nIm: 0.1\nZoom: 1e3\nIterations: 50000\n';
    const { preset, warnings } = await importFile(first + second);
    expect(preset).toEqual((await importFile(first)).preset);
    expect(warnings).toEqual([expect.stringContaining('more than one location')]);
  });

  test.each([
    ['Iteratons: 5000', 'Iterations'],
    ['Fractal Type: 1', 'FractalType'],
    ['Powr: 3', 'Power'],
  ])('the misspelt key in %j is rejected', async (line, key) => {
    await expect(importFile(`Re: 0\nIm: 0\nZoom: 1\n${line}`)).rejects.toThrow(`expected ${key}`);
  });

  test('a key with two different values is rejected', async () => {
    await expect(importFile(`${SAMPLE_TEXTS.kfr}Iterations: 5`)).rejects.toThrow(/Iterations: .*"20000".*"5"/);
  });

  test.each([
    ['UseOpenGL: 1\nGLSL: vec3\\ colour(){}', 'shader'],
    ['MultiColor: 1', 'waves'],
    ['Flat: 1', 'Flat'],
    ['InvTransition: 1', 'InvTransition'],
    ['TextureEnabled: 1', 'TextureEnabled'],
    ['ColorPhaseStrength: 20', 'ColorPhaseStrength'],
  ])('%j is reported in a palette and in a location', async (lines, expected) => {
    for (const start of ['Colors: 1,2,3,\n', SAMPLE_TEXTS.kfr, 'Re: 0\nIm: 0\nZoom: 1\n'])
      expect((await importFile(start + lines)).warnings).toEqual([expect.stringContaining(expected)]);
  });

  test('a palette reports the colouring settings that it does not apply', async () => {
    const { warnings } = await importFile(SAMPLE_TEXTS.kfr, 'colours.kfp');
    expect(warnings).toEqual([expect.stringContaining('ColorMethod, IterDiv, ColorOffset, InteriorColor')]);
  });

  test.each(['BailoutNormPreset: 2', 'imag: 0'])('%s is reported', async (line) => {
    expect((await importFile(SAMPLE_TEXTS.kfr + line)).warnings).toEqual([expect.stringContaining('escape test')]);
  });
});

test('a second Mandelbulb3D block is reported', async () => {
  expect((await importFile(SAMPLE_TEXTS.mandelbulb3d.repeat(2))).warnings).toContainEqual(
    expect.stringContaining('first of 2'),
  );
});

describe('JSON', () => {
  const PRESET = '{"version":1,"scene":"mandelbrot","view":{"re":"0.1"}\n}';

  test.each([
    `${PRESET}\n"maxIterations": 5000`,
    `${PRESET},\n"title": "Mine"`,
    `${PRESET}\nmaxIterations: 5000`,
    `"maxIterations": 5000,\n${PRESET}`,
  ])('a key outside the braces is rejected in %j', async (text) => {
    await expect(importFile(text)).rejects.toThrow(/"(maxIterations|title)".* outside/);
  });

  test('a quoted name before a preset is not a key', async () => {
    expect(await importFile(`Try "Seahorse": ${PRESET} It has a title: none.`)).toEqual(await importFile(PRESET));
  });

  const withKeyframe = (keyframe) => ({
    version: 1,
    scene: 'mandelbrot',
    animation: { keyframes: [{ time: 0 }, { time: 1, ...keyframe }] },
  });

  test.each([
    [{ samples: 'lots' }, 'samples: expected a number'],
    [{ image: { width: 0 } }, 'image.width: expected at least 1'],
    [{ animation: { fsp: 5 } }, 'unknown key "animation.fsp"'],
  ])('a keyframe with %j is rejected', async (keyframe, cause) => {
    await expect(importFile(JSON.stringify(withKeyframe(keyframe)))).rejects.toThrow(`animation.keyframes.1: ${cause}`);
  });

  test('keys that a keyframe cannot change are reported, unless they equal the preset’s', async () => {
    const getWarnings = async (keyframe) => (await importFile(JSON.stringify(withKeyframe(keyframe)))).warnings;
    expect(await getWarnings({ samples: 3, image: { width: 5 } })).toEqual([expect.stringMatching(/image, samples/)]);
    expect(await getWarnings(createPreset('mandelbrot', { title: 'Pasted' }))).toEqual([]);
  });

  test('a saved preset with an invalid, ignored key in a keyframe opens with a warning', async () => {
    const preset = parsePreset(withKeyframe({ samples: 'lots' }));
    const opened = await importFile((await exportPreset(preset, 'view.json')).bytes);
    expect(opened).toEqual({ preset, warnings: [expect.stringContaining('samples')] });
  });
});

describe('Fraktaler 3', () => {
  test.each([
    ['[location]\nre = "-0.75"', 'location.re'],
    ['[locaton]\nreal = "-0.75"', 'locaton'],
    ['zoom = "1e5"', 'zoom'],
    ['bailout.iteration = 5000', 'bailout.iteration'],
    ['transform.rotation = 5.0', 'transform.rotation'],
    ['image.widht = 5', 'image.widht'],
    ['[[formula]]\nabsx = true', 'formula.0.absx'],
  ])('%j is rejected', async (lines, key) => {
    await expect(importFile(`program = "fraktaler-3"\n${lines}`)).rejects.toThrow(`unknown key "${key}"`);
  });

  test('keys that only tune its renderer are accepted', async () => {
    const tuning =
      'version = "3.1"\nreference.period = 5\nbailout.inscape_radius = 0.1\nopencl.device = 1\nimage.dpi = 9.0';
    expect(await importFile(`${tuning}\n${SAMPLE_TEXTS.f3}`)).toEqual(await importFile(SAMPLE_TEXTS.f3));
  });

  test.each(['transform.vertical_flip = true', 'postprocessing.gamma = 2.0'])('%s is reported', async (line) => {
    expect((await importFile(`${line}\n${SAMPLE_TEXTS.f3}`)).warnings).toHaveLength(1);
  });
});

describe('palettes', () => {
  test('a Fractint channel is taken modulo 256, with a warning', async () => {
    const opened = await importFile(SAMPLE_TEXTS.map.replace('10 7 245', '10 300 256'));
    expect(getColours(opened)).toEqual(getColours(await importFile(SAMPLE_TEXTS.map)).with(10, '#0a2c00'));
    expect(opened.warnings).toEqual([expect.stringContaining('line 11')]);
  });

  test.each(['; made by me', '# 1 2 3', '// note', 'My palette'])('%j in a Fractint map is skipped', async (line) => {
    const expected = getColours(await importFile(SAMPLE_TEXTS.map));
    expect(getColours(await importFile(`${line}\n${SAMPLE_TEXTS.map}`))).toEqual(expected);
    expect(getColours(await importFile(SAMPLE_TEXTS.map.replace('\n', `\n${line}\n`)))).toEqual(expected);
  });

  test.each(['1 2', '1 2 3.5', '-1 2 3', '1,2,3'])(
    'the damaged colour %j in a Fractint map is rejected',
    async (line) => {
      await expect(importFile(SAMPLE_TEXTS.map.replace('\n', `\n${line}\n`))).rejects.toThrow('line 2');
    },
  );

  test('colours beyond the 256 of a Fractint map are reported', async () => {
    expect((await importFile(SAMPLE_TEXTS.map.repeat(2))).warnings).toEqual([expect.stringContaining('512')]);
  });

  test('two GIMP palettes in one text stay separate', async () => {
    const { palettes } = await importFile(SAMPLE_TEXTS.gpl);
    expect((await importFile(SAMPLE_TEXTS.gpl.repeat(2))).palettes).toEqual([...palettes, ...palettes]);
  });

  test('the transparency of a GIMP palette is reported', async () => {
    const { warnings } = await importFile('GIMP Palette\nChannels: RGBA\n1 2 3 128 Glass');
    expect(warnings).toEqual([expect.stringContaining('Opacity')]);
  });

  test.each([
    ['smooth=no index=-100', 'rotation=100 index=-100', 'rotation'],
    ['opacity=255', 'opacity=40', 'Opacity'],
  ])('a lost Ultra Fractal setting is reported (%#)', async (from, to, expected) => {
    expect((await importFile(SAMPLE_TEXTS.ugr.replace(from, to))).warnings).toEqual([
      expect.stringContaining(expected),
    ]);
  });
});

describe('text encoding', () => {
  const PROSE = '# Here is the one that I found in the valley and the one that is the best of the colours in the set\n';
  const createGpl = (name, comment = '') => `GIMP Palette\nName: ${name}\n${comment}255 0 0 Rot\n`;
  const readName = async (bytes) => (await importFile(bytes)).palettes[0].name;

  test.each(['Été', 'Größe', 'España', 'Å'])('%s is read from Windows-1252', async (name) => {
    expect(await readName(Buffer.from(createGpl(name), 'latin1'))).toBe(name);
  });

  test('a Mandelbulb3D text, which has no words to judge by, is read from Windows-1252', async () => {
    const text = SAMPLE_TEXTS.mandelbulb3d.replace(/Titel: [^}]*/, 'Titel: Été').replaceAll('...', '\x85');
    expect((await importFile(Buffer.from(text, 'latin1'))).preset.title).toBe('Été');
  });

  test.each(['\ufffd', 'é', 'Été', '€', '日本', '😀'])('%s is read from UTF-8 and UTF-16', async (name) => {
    for (const text of [createGpl(name), createGpl(name, PROSE)]) {
      const encodeUtf16 = (bom) => Buffer.from(bom + text, 'utf16le');
      for (const bytes of [Buffer.from(text), encodeUtf16('\ufeff'), encodeUtf16('\ufeff').swap16(), encodeUtf16('')])
        expect(await readName(bytes)).toBe(name);
    }
  });
});
