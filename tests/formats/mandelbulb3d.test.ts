import { pick } from 'es-toolkit';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { importFile, exportPreset } from '../../src/formats/files.ts';
import { getExportError } from '../../src/formats/mandelbulb3d/exportable.ts';
import { effectsStruct } from '../../src/formats/mandelbulb3d/layout.ts';
import { writeShading } from '../../src/formats/mandelbulb3d/sections.ts';
import { encodeTextBlock } from '../../src/formats/mandelbulb3d/text.ts';
import { isDifsSlot } from '../../src/formulas/3d/hybrid-rules.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import deep from '../fixtures/mandelbox/deep-1e-16.json' with { type: 'json' };
import shallow from '../fixtures/mandelbox/deep-1e-9.json' with { type: 'json' };
import { expectProperty } from '../support/random.ts';
import { createSourceDirectory } from '../../src/formats/mandelbulb3d/directory.ts';
import { readGoldenFile, GOLDEN_VIEWS, SAMPLE_TEXTS } from './samples.ts';

const readPreset = async (content) => (await importFile(content)).preset;
const exportM3p = async (preset, options) => Buffer.from((await exportPreset(preset, 'view.m3p', options)).bytes);
const createPreset3D = (parameters) => createPreset('mandelbox', parameters);
const closeTo = (value, digits = 9) =>
  Array.isArray(value) ? value.map((part) => closeTo(part, digits)) : expect.closeTo(value, digits);
const LIGHTING_RANGE = [432, 840];
/** The shading settings outside `LIGHTING_RANGE` that the fit chooses for each view. */
const FITTED_EFFECTS = [
  'colourIteration',
  'secondColourSource',
  'colourMultiplier',
  'hasSoftShadow',
  'softShadowRadius',
  'occlusionMethod',
  'occlusionQuality',
  'occlusionLength',
];
/** Export options that skip the lighting fit. */
const COPIED_LIGHTING = { lightingFrom: readGoldenFile('julia-asymmetric.m3p') };

/** Exports `preset` with its lighting converted parameter by parameter, as the edits of an imported file are. */
async function exportWithoutFit(preset) {
  const file = await exportM3p(preset, COPIED_LIGHTING);
  writeShading(file, preset);
  return file;
}

/** Returns a copy of a golden file, modified by `change`. */
function createEditedFile(change) {
  const file = Buffer.from(readGoldenFile('julia-asymmetric.m3p'));
  change(file);
  return file;
}

function setSlot(file, index, name, options = [], count = 1) {
  const start = 848 + 188 * index;
  file.fill(0, start, start + 188).write(name, start + 12);
  [count, 20, options.length].forEach((value, field) => file.writeInt32LE(value, start + 4 * field));
  options.forEach((value, option) => file.writeDoubleLE(value, start + 60 + 8 * option));
}

describe.each(GOLDEN_VIEWS)('the golden view %s, which Mandelbulb3D has rendered', (name) => {
  const { mandelbox, camera, image, export: distances } = JSON.parse(readGoldenFile(`${name}.json`));
  const { scale, folding_limit: foldingLimit, min_radius2: minRadius2, fixed_radius2: fixedRadius2 } = mandelbox;
  const file = readGoldenFile(`${name}.m3p`);

  test('is exported with the same fields', async () => {
    const preset = createPreset3D({
      formulas: [{ id: 'mandelbox', scale, foldingLimit, minRadius2, fixedRadius2 }],
      iterations: mandelbox.iterations,
      julia: mandelbox.julia ?? undefined,
      camera: {
        position: camera.position,
        quaternion: camera.quaternion,
        fov: camera.fovYDegrees,
        near: distances.near,
        far: distances.far,
      },
    });
    const actual = await exportM3p(preset, { size: image });
    effectsStruct.set(actual, pick(effectsStruct.get(file), FITTED_EFFECTS));
    const f64Offsets = [
      84, 92, 108, 154, 191, 199, 207, 246, 254, 262, 270, 278, 286, 294, 302, 310, 908, 916, 924, 1096,
    ];
    for (const offset of f64Offsets)
      expect(actual.readDoubleLE(offset), `at ${offset}`).toBeCloseTo(file.readDoubleLE(offset), 6);
    for (const offset of [177, 182])
      expect(actual.readFloatLE(offset), `at ${offset}`).toBeCloseTo(file.readFloatLE(offset), 5);
    for (const [from, to] of [
      [0, 20],
      [116, 133],
      [134, 154],
      [162, 177],
      [186, 191],
      [223, 226],
      [230, 246],
      [318, 432],
      [840, 908],
      [1036, 1096],
    ]) {
      expect([...actual.subarray(from, to)], `from ${from}`).toEqual([...file.subarray(from, to)]);
    }
    const readCameraPosition = async (bytes) => (await readPreset(bytes)).camera.position.map(Number);
    expect(await readCameraPosition(actual)).toEqual(closeTo(await readCameraPosition(file)));
  });

  test('imports as the preset that it was generated from', async () => {
    const preset = await readPreset(file);
    const unit = Math.sqrt(fixedRadius2);
    expect(preset).toMatchObject({
      formulas: [
        {
          id: 'mandelbox',
          scale,
          foldingLimit: closeTo(foldingLimit / unit),
          minRadius2: closeTo(minRadius2 / fixedRadius2),
        },
      ],
      iterations: mandelbox.iterations,
      marching: { hitEpsilon: closeTo(0.5, 4), stepSize: closeTo(1, 4) },
      image,
    });
    expect(preset.camera.position.map((part) => part * unit)).toEqual(closeTo(camera.position));
    expect(
      Math.abs(camera.quaternion.reduce((sum, part, index) => sum + part * preset.camera.quaternion[index], 0)),
    ).toBeCloseTo(1, 12);
  });

  test('encodes to its text form, which imports as the same preset', async () => {
    expect(encodeTextBlock(new Uint8Array(file), name)).toBe(readGoldenFile(`${name}.txt`).toString());
    expect(await readPreset(readGoldenFile(`${name}.txt`))).toEqual({ ...(await readPreset(file)), title: name });
  });
});

describe('an export followed by an import preserves', () => {
  const SHAPE_KEYS = ['formulas', 'iterations', 'julia', 'bailout', 'numericEstimate', 'hybrid', 'cut'];
  const ids = Object.keys(formulas3D).filter((id) => formulas3D[id].mandelbulb3d);

  test.each([
    ...ids.map((id) => ({
      formulas: [
        { id, count: 2 },
        isDifsSlot({ id }) ? { id: 'difs-box', halfX: 2 } : { id: 'menger', centre: [1, 2, 3] },
      ],
    })),
    { formulas: [{ id: 'mandelbulb' }, { id: 'menger' }], hybrid: { mode: 'interpolate', weight: 0.25 } },
    { formulas: [{ id: 'amazing-box' }, { id: 'menger' }], hybrid: { repeatFrom: 2 }, numericEstimate: true },
    {
      formulas: ['rotate-point', 'amazing-box', 'translate', 'menger'].map((id) => ({ id })),
      hybrid: {
        mode: 'combine',
        operator: 'blend',
        blendDistance: 0.1,
        repeatFrom: 2,
        secondPart: { from: 3, repeatFrom: 4, iterations: 7 },
      },
    },
    { formulas: [{ id: 'quaternion' }], julia: [0.1, 0.2, 0.3], bailout: 4, cut: { y: { position: 0.5 } } },
  ])('shape: $formulas.0.id, $hybrid.mode', async (parameters) => {
    const preset = createPreset3D({ ...parameters, marching: { side: 'both' } });
    const { bytes } = await exportPreset(preset, 'view.txt', COPIED_LIGHTING);
    // Without a directory, a formula that samples a map is rejected.
    const { preset: reimported } = await importFile(bytes, 'view.txt', { directory: createSourceDirectory([]) });
    for (const key of SHAPE_KEYS) expect(reimported[key], key).toEqual(preset[key]);
    expect(reimported.marching.side).toBe('both');
  });

  test('a clip plane, scaled by the fixed radius', async () => {
    const formulas = [{ id: 'mandelbox', fixedRadius2: 4 }];
    const reimported = await readPreset(await exportM3p(createPreset3D({ formulas, cut: { y: { position: 3 } } })));
    expect(reimported.cut.y.position).toBe(1.5);
  });

  test('any camera and sun direction', async () => {
    const createRangeArbitrary = (min, max) =>
      fc.integer({ min: 100 * min, max: 100 * max }).map((hundredths) => hundredths / 100);
    const cameras = fc.record({
      position: fc.tuple(createRangeArbitrary(7, 20), createRangeArbitrary(-20, 20), createRangeArbitrary(-20, 20)),
      quaternion: fc.tuple(
        createRangeArbitrary(-1, 1),
        createRangeArbitrary(-1, 1),
        createRangeArbitrary(-1, 1),
        createRangeArbitrary(0.25, 1),
      ),
      fov: createRangeArbitrary(2, 170),
      lens: fc.constantFrom('pinhole', 'common', 'panorama'),
    });
    const suns = fc.record({ azimuth: createRangeArbitrary(-179, 179), elevation: createRangeArbitrary(-80, 80) });
    const property = fc.property(cameras, suns, async (camera, sun) => {
      const reimported = await readPreset(
        await exportWithoutFit(createPreset3D({ camera, lighting: { sun: { ...sun, followsCamera: true } } })),
      );
      const quaternion = camera.quaternion.map(
        (part) => (Math.sign(reimported.camera.quaternion[3]) * part) / Math.hypot(...camera.quaternion),
      );
      expect(reimported.camera.position.map(Number)).toEqual(closeTo(camera.position));
      expect(reimported.camera).toMatchObject({ quaternion: closeTo(quaternion), fov: camera.fov, lens: camera.lens });
      expect(reimported.lighting.sun).toMatchObject({
        azimuth: closeTo(sun.azimuth, 0),
        elevation: closeTo(sun.elevation, 0),
      });
    });
    await expectProperty(property, 30);
  });

  test('the palette and its mapping, to slider resolution', async () => {
    const palette = {
      blend: 'srgb',
      stops: [
        { position: 0, colour: '#ff0000' },
        { position: 0.25, colour: '#0000ff' },
      ],
    };
    const lighting = { surface: { source: 'iterations', density: -2, offset: 0.3 }, fog: { density: 1.5 } };
    const reimported = await readPreset(
      await exportWithoutFit(createPreset3D({ formulas: [{ id: 'menger' }], palette, lighting })),
    );
    expect(reimported.palette.stops).toEqual(expect.arrayContaining(palette.stops));
    expect(reimported.lighting.surface).toMatchObject({
      source: 'iterations',
      density: closeTo(-2, 1),
      offset: closeTo(0.3, 0.5),
    });
  });

  test('the fog opacity at 10 times the near distance', async () => {
    const file = await exportWithoutFit(createPreset3D({ lighting: { fog: { density: 1.5 } } }));
    const { near, far, fov } = (await readPreset(file)).camera;
    // Mandelbulb3D's depth buffer runs down from 32767 by a square root, and its fog starts at 28000.
    const half = (fov * Math.PI) / 360;
    const computeRootDepth = (depth) => Math.sqrt(1 + ((depth / near - 1) * half) / Math.tan(half)) - 1;
    const stored = 32_767 * (1 - computeRootDepth(10 * near) / computeRootDepth(far));
    const opacity = file.readInt32LE(444) * 0.8e-6 * (28_000 - stored);
    expect(opacity).toBeCloseTo(1 - 2 ** -(((1.5 * 2.5) / 9) ** 1.5), 2);
  });

  test('lighting in the mandelbulb3d model', async () => {
    const sun = { intensity: 1.3, falloff: 'wrapped' };
    const surface = { gloss: 0.6, shininess: 64, metal: 0.5 };
    const lighting = { model: 'mandelbulb3d', gamma: 1.5, sun, surface, fog: { density: 1.5, squared: true } };
    expect((await readPreset(await exportWithoutFit(createPreset3D({ lighting })))).lighting).toMatchObject({
      model: 'mandelbulb3d',
      gamma: closeTo(1.5, 1),
      sun,
      surface: { gloss: closeTo(0.6, 1), shininess: 64, metal: closeTo(0.5, 1) },
      fog: { density: closeTo(1.5, 1), squared: true },
    });
  });
});

test('exportPreset writes one slot with fullDetail, and otherwise warns of the second slot', async () => {
  const preset = await readPreset(await exportM3p(createPreset3D(), { fullDetail: true }));
  expect(preset).toMatchObject({ formulas: [{ id: 'amazing-box', count: 1 }], iterations: 60 });
  expect((await exportPreset(createPreset3D(), 'view.m3p')).warnings[0]).toContain('second slot');
});

describe('an imported file', () => {
  const original = createEditedFile((file) => {
    file.write('leftovers', 1700);
    file.write('sky.png', 816);
    // A light that is fixed to the object, and a third one.
    [file[500], file[564], file[336]] = [32, 0, 1];
  });
  const findChangedOffsets = (after) => [...after.keys()].filter((offset) => after[offset] !== original[offset]);

  test('exports byte for byte after a JSON round trip', async () => {
    const { preset, warnings } = await importFile(original);
    expect(await exportM3p(parsePreset(JSON.parse(JSON.stringify(preset))))).toEqual(original);
    expect(warnings).toEqual([expect.stringContaining('background image: it needs the image sky.png from M3Maps')]);
  });

  test('changes only in the camera fields after a camera move', async () => {
    const preset = await readPreset(original);
    const after = await exportM3p({
      ...preset,
      camera: { ...preset.camera, position: ['9', '9', '9'], quaternion: [0, 1, 0, 0] },
    });
    expect((await readPreset(after)).camera.position.map(Number)).toEqual(closeTo([9, 9, 9]));
    expect(findChangedOffsets(after).filter((offset) => offset >= 318)).toEqual([]);
  });

  test('changes only in the bytes of an edited light', async () => {
    const preset = await readPreset(original);
    const fill = { ...preset.lighting.fill, colour: '#102030' };
    const changed = findChangedOffsets(await exportM3p({ ...preset, lighting: { ...preset.lighting, fill } }));
    expect(new Set(changed.map((offset) => Math.floor((offset - 500) / 32))).size).toBe(1);
  });

  test('keeps a light map and the size of a black visible light when the exposure is edited', async () => {
    const file = createEditedFile((bytes) => {
      // Light 2 is black, visible and of intensity 980. Light 3 is map 7.
      bytes.set([16, 3, 98, 2, 0, 0, 0], 532);
      bytes.set([2, 3, 10, 0, 0, 0, 0, 7], 564);
    });
    const preset = await readPreset(file);
    const after = await exportM3p({ ...preset, lighting: { ...preset.lighting, exposure: 2 } });
    expect(after.subarray(532, 596)).toEqual(file.subarray(532, 596));
  });

  test('drops both bytes of its colour map’s number when the palette is edited', async () => {
    const preset = await readPreset(createEditedFile((bytes) => Object.assign(bytes, { 435: 7, 548: 4 })));
    const after = await exportM3p({ ...preset, palette: createPreset3D().palette });
    expect([after[435], after[548]]).toEqual([0, 0]);
  });

  test('scales its DE stop with the export size', async () => {
    const after = await exportM3p(await readPreset(original), { size: { width: 640, height: 480 } });
    expect(after.readFloatLE(177)).toBeCloseTo(2 * original.readFloatLE(177), 4);
  });

  test('supplies lightingFrom even if its formula is unsupported', async () => {
    const lightingSource = Buffer.from(original);
    setSlot(lightingSource, 0, 'SphereIFS');
    const actual = await exportM3p(createPreset3D(), { lightingFrom: new Uint8Array(lightingSource) });
    expect(actual.subarray(...LIGHTING_RANGE)).toEqual(original.subarray(...LIGHTING_RANGE));
  });
});

describe('importFile', () => {
  test('finds the parameters in an .m3i', async () => {
    const file = readGoldenFile('julia-asymmetric.m3p');
    const image = Buffer.concat([file.subarray(0, 840), Buffer.alloc(18 * 320 * 240, 7), file.subarray(840)]);
    expect(await readPreset(image)).toEqual(await readPreset(file));
    await expect(readPreset(image.subarray(0, 100_000))).rejects.toThrow('cut short');
  });

  test.each([
    ['with surrounding text', (text) => `Re: my box {nice}\nZoom: in!\n[code]${text}[/code] cheers`],
    ['rewrapped and quoted', (text) => text.replaceAll('\n', '').replaceAll(/.{53}(?=.*\{Titel)/g, '$&\r\n> ')],
    ['saved in a Windows code page', (text) => Buffer.from(text.replaceAll('...', '\x85'), 'latin1')],
    ['with an ellipsis for three dots', (text) => text.replaceAll('...', '…')],
  ])('accepts the text form %s', async (_, transformText) => {
    expect(await readPreset(transformText(SAMPLE_TEXTS.mandelbulb3d))).toEqual(
      await readPreset(SAMPLE_TEXTS.mandelbulb3d),
    );
  });

  test('skips unused slots, and gives missing options their defaults', async () => {
    const file = createEditedFile((bytes) => {
      setSlot(bytes, 0, 'SphereIFS', [], 0);
      setSlot(bytes, 1, '_ROTATE', [10]);
      setSlot(bytes, 3, 'ABoxModKaliFixed', [1.2, 0.3, 99, 0.4]);
      bytes[845] = 0x33;
    });
    expect(await readPreset(file)).toMatchObject({
      formulas: [
        { id: 'rotate-point', rotation: [10, 0, 0] },
        { id: 'kali-box', addZ: 0.4, addY: 0.5 },
      ],
      hybrid: { repeatFrom: 2 },
    });
  });

  test.each([
    [1, ['menger', 'octahedron'], 'intersection', 25, 40],
    [2, ['octahedron', 'menger'], 'difference', 40, 25],
  ])(
    'migrates a version 39 combine hybrid with operator %i to two parts',
    async (byte, ids, operator, iterations, second) => {
      const file = createEditedFile((bytes) => {
        setSlot(bytes, 0, 'Menger3', [], 5);
        setSlot(bytes, 1, 'OctahedronIFS');
        [bytes[0], bytes[12], bytes[418], bytes[841], bytes[843], bytes[343], bytes[18]] = [
          39,
          40,
          25,
          2,
          byte,
          0,
          255,
        ];
      });
      const formulas = ids.map((id) => ({ id, count: 1 }));
      expect(await readPreset(file)).toMatchObject({
        formulas,
        iterations,
        hybrid: { operator, secondPart: { from: 2, iterations: second } },
      });
    },
  );

  test.each([
    [
      'formulas that Fractal Studio lacks: helixIFS, <b>?',
      createEditedFile((file) => ['helixIFS', '<b>\n'].forEach((name, index) => setSlot(file, index, name))),
    ],
    ['version 45', createEditedFile((file) => (file[0] = 45))],
    ['version 19', createEditedFile((file) => (file[0] = 19))],
    ['dIFS', createEditedFile((file) => ([file[841], file[843]] = [2, 5]))],
    ['quaternion', createEditedFile((file) => (file[18] = 1))],
    ['no valid camera', createEditedFile((file) => file.fill(0, 246, 318))],
    ['cut short: it has 1000 of 1976 bytes', readGoldenFile('inside.m3p').subarray(0, 1000)],
    ['closing } is missing', SAMPLE_TEXTS.mandelbulb3d.slice(0, 900)],
    ['characters have been lost', SAMPLE_TEXTS.mandelbulb3d.replace('....', '')],
    ['too old', SAMPLE_TEXTS.mandelbulb3d.replace('v18', 'v15')],
  ])('rejects with "%s"', async (cause, content) => {
    await expect(readPreset(content)).rejects.toThrow(cause);
  });
});

test.each([
  ['only 3D', createPreset('mandelbrot')],
  ['typed distance function', createPreset3D({ distanceFunction: { code: '' } })],
  ['doubles', parsePreset(deep.preset)],
  ['inside the solid', createPreset3D({ camera: { position: [0, 0, 0] } })],
  ['fixed radius', createPreset3D({ formulas: [{ id: 'mandelbox', fixedRadius2: 2 }, { id: 'menger' }] })],
  ['face of the x cut', createPreset3D({ cut: { x: { removes: 'below' } } })],
  ['at most 32767', createPreset3D({ image: { width: 40_000 } })],
])('exportPreset rejects with "%s"', async (reason, preset) => {
  expect(getExportError(preset)).toContain(reason);
  await expect(exportM3p(preset)).rejects.toThrow(reason);
});

test('getExportError returns undefined 1e-9 from the surface', () => {
  expect(getExportError(parsePreset(shallow.preset))).toBeUndefined();
});

test('exportPreset accepts a camera inside the solid when marching.side is inside', async () => {
  const reimported = await readPreset(
    await exportM3p(createPreset3D({ camera: { position: [0, 0, 0] }, marching: { side: 'inside' } })),
  );
  expect(reimported.camera.position.map(Number)).toEqual(closeTo([0, 0, 0]));
  expect(reimported.marching.side).toBe('inside');
});

test('the text form strips braces and line breaks from the title', async () => {
  const { bytes } = await exportPreset(createPreset3D({ title: 'a}\r\nMandelbulb3Dv18{b' }), 'view.txt');
  expect((await readPreset(bytes)).title).toBe('a Mandelbulb3Dv18 b');
});
