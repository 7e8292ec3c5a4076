import { omit } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { exportPreset, importFile } from '../../src/formats/files.ts';
import { completeImportedLights } from '../../src/formats/mandelbulb3d/imported-lighting.ts';
import { effectsStruct, lightsStruct, colourStruct } from '../../src/formats/mandelbulb3d/layout.ts';
import { parsePreset } from '../../src/presets/preset.ts';
import { readGoldenFile } from './samples.ts';

const importPreset = async (bytes) => (await importFile(bytes)).preset;
const exportBytes = async (preset) => (await exportPreset(preset, 'view.m3p')).bytes;
const editLighting = (preset, changes) => parsePreset({ ...preset, lighting: { ...preset.lighting, ...changes } });

/** Three directional lights, and a point light that ranks second and casts the only shadow. */
const file = new Uint8Array(readGoldenFile('julia-asymmetric.m3p'));
lightsStruct[2].set(file, { isOff: false, colour: '#101010' });
lightsStruct[5].set(file, { isOff: false, isPositional: true, intensity: 40, coordinates: [1, 2, 3] });
effectsStruct.set(file, { castsShadows: true, shadowLights: 1 << 5 });

test('an import has every light, with its position and its shadow', async () => {
  const { sun, fill, light3, light4, light5 } = (await importPreset(file)).lighting;
  expect([sun, fill, light3, light4].map(({ castsShadows }) => castsShadows)).toEqual([false, true, false, false]);
  expect([light4.colour, light5, fill.point.position]).toEqual(['#101010', undefined, [1, 2, 3]]);
  // Mandelbulb3D's irradiance at distance 1 is 1.3 times the stored intensity.
  expect(fill.intensity * fill.point.referenceDistance ** 2).toBeCloseTo(1.3 * 40, 2);
});

test('edits of lights survive an export and an import', async () => {
  const preset = await importPreset(file);
  const fill = { ...preset.lighting.fill, point: { ...preset.lighting.fill.point, position: [4, 5, 6] } };
  const light4 = { enabled: true, azimuth: 100, elevation: -20, colour: '#000010', castsShadows: true };
  const edited = editLighting(preset, { fill, light4 });
  const { lighting } = await importPreset(await exportBytes(edited));
  // An import derives the unused angles of a point light from its position.
  const { azimuth, elevation } = lighting.fill;
  expect(lighting).toEqual({ ...edited.lighting, fill: { ...fill, azimuth, elevation } });
});

test.for([
  { intensity: 900, diffuseGain: 50 },
  { intensity: 60, diffuseGain: 150 },
])('an edited light keeps a stored intensity of $intensity, which the import limits', async (values) => {
  const original = file.slice();
  colourStruct.set(original, { diffuseGain: values.diffuseGain });
  lightsStruct[2].set(original, { colour: '#ffffff', intensity: values.intensity });
  const preset = await importPreset(original);
  expect(preset.lighting.sun.intensity).toBe(100);
  const exported = await exportBytes(editLighting(preset, { sun: { ...preset.lighting.sun, azimuth: 10 } }));
  expect(lightsStruct[2].get(exported).intensity).toBe(values.intensity);
});

describe('an import by version 0.1', () => {
  async function importTwoLights(fillChanges = {}) {
    const preset = await importPreset(file);
    const [sun, fill] = [preset.lighting.sun, { ...preset.lighting.fill, ...fillChanges }].map((light) =>
      omit(light, ['castsShadows', 'point']),
    );
    return editLighting(preset, { sun, fill, light3: undefined, light4: undefined });
  }

  test('is completed to a new import', async () => {
    expect(completeImportedLights(await importTwoLights())).toEqual(await importPreset(file));
  });

  test('keeps a re-aimed point light directional', async () => {
    const { fill } = completeImportedLights(await importTwoLights({ azimuth: 12 })).lighting;
    expect([fill.azimuth, fill.point]).toEqual([12, undefined]);
  });

  test('is exported byte for byte', async () => {
    expect(await exportBytes(await importTwoLights())).toEqual(file);
  });
});
