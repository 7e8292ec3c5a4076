// Offsets: 164 and 410 are the focus distances, 168 the largest blur radius, 172 the aperture and 181 the flags of depth
// of field; 332 is the reflection amount, 336 its flags and 337 the bounce count.
import { expect, test } from 'vitest';
import { exportPreset, importPreset } from '../../src/formats/files.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { readGoldenFile } from './samples.ts';

const SIZE = { width: 160, height: 90 };
/** Skips the lighting fit. */
const lightingFrom = readGoldenFile('julia-asymmetric.m3p');

const readPreset = async (file) => (await importPreset(file)).preset;
const exportM3p = async (preset, options) => Buffer.from((await exportPreset(preset, 'view.m3p', options)).bytes);
const withLighting = (preset, changes) => ({ ...preset, lighting: { ...preset.lighting, ...changes } });

function createArtistFile() {
  const file = Buffer.from(readGoldenFile('julia-asymmetric.m3p'));
  for (const [offset, value] of Object.entries({ 164: 1.5, 410: 3, 168: 500, 172: 0.1, 332: 0.5 }))
    file.writeFloatLE(value, Number(offset));
  [file[181], file[336], file[337]] = [1, 1, 3];
  return file;
}

/** Mandelbulb3D's blur radius in pixels at `depth` from the eye, for one focus distance and one pass. */
function computeBlurRadius(file, depth) {
  const [width, height, fov] = [file.readInt32LE(4), file.readInt32LE(8), (file.readDoubleLE(108) * Math.PI) / 180];
  const stepWidth = file.readDoubleLE(154);
  const steps = depth / stepWidth - height / 2 / Math.tan(fov / 2);
  return Math.abs(
    ((steps - file.readFloatLE(164) * width) / (1 + (steps * fov) / height)) * file.readFloatLE(172) * 0.5,
  );
}

test.each([4, 'auto'])('an export with the focus %s blurs as the thin lens does', async (focus) => {
  // The face of the sponge is 4 from the camera.
  const preset = createPreset('mandelbox', {
    formulas: [{ id: 'menger' }],
    iterations: 12,
    camera: { position: ['0.5', '0.5', '5'], quaternion: [0, 0, 0, 1], fov: 30 },
    lighting: { depthOfField: { enabled: true, aperture: 2, focus } },
  });
  const file = await exportM3p(preset, { size: SIZE, lightingFrom });
  expect(file[181]).toBe(1);
  for (const depth of [2, 4, 8, 1e6])
    expect(computeBlurRadius(file, depth)).toBeCloseTo(0.02 * SIZE.height * Math.abs(1 - 4 / depth), 1);
  expect((await readPreset(file)).lighting.depthOfField).toEqual({
    enabled: true,
    aperture: expect.closeTo(2, 2),
    focus: expect.closeTo(4, 1),
  });
});

test('an import has the file’s reflections and depth of field, and exports unchanged', async () => {
  const file = createArtistFile();
  const preset = await readPreset(file);
  expect(preset).toMatchObject({
    samples: 32,
    lighting: { reflections: { enabled: true, bounces: 3 }, depthOfField: { enabled: true } },
  });
  expect(await exportM3p(preset)).toEqual(file);
});

test('edits of an import’s reflections are exported', async () => {
  const preset = await readPreset(createArtistFile());
  const { strength } = preset.lighting.reflections;
  const file = await exportM3p(
    withLighting(preset, { reflections: { enabled: true, strength: strength / 2, bounces: 5 } }),
  );
  expect([file.readFloatLE(332), file[336], file[337]]).toEqual([expect.closeTo(0.25, 3), 1, 5]);
});

test('turning off an import’s reflections and depth of field turns them off in the file', async () => {
  const preset = await readPreset(createArtistFile());
  const { reflections, depthOfField } = preset.lighting;
  const file = await exportM3p(
    withLighting(preset, {
      reflections: { ...reflections, enabled: false },
      depthOfField: { ...depthOfField, enabled: false },
    }),
  );
  expect([file[181], file[336]]).toEqual([0, 0]);
});

test('a preset that version 0.1 imported without them keeps the file’s reflections and depth of field', async () => {
  const file = createArtistFile();
  const { reflections, depthOfField } = createPreset('mandelbox', {}).lighting;
  expect(await exportM3p(withLighting(await readPreset(file), { reflections, depthOfField }))).toEqual(file);
});

test('a fitted export has the preset’s reflections', async () => {
  const reflections = { enabled: true, strength: 0.6, bounces: 2 };
  const lighting = { reflections, shadows: { enabled: false }, occlusion: { enabled: false } };
  const file = await exportM3p(createPreset('mandelbox', { iterations: 6, lighting }), { size: SIZE });
  expect([file.readFloatLE(332), file[336], file[337]]).toEqual([expect.closeTo(0.6, 2), 1, 2]);
});
