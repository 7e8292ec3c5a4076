import { expect, test } from 'vitest';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { parsePresetWithDefaultView } from '../../src/camera/default-view.ts';
import { computeCameraDistance } from '../../src/camera/camera-distance.ts';
import { parsePreset } from '../../src/presets/preset.ts';

const createSource = (parameters) => ({ version: 1, scene: 'mandelbox', ...parameters });
const kaliBox = { formulas: [{ id: 'kali-box' }] };

test.for(Object.keys(formulas3D).filter((id) => formulas3D[id].defaultView))(
  'parsePresetWithDefaultView puts the camera outside the solid of %s',
  (id) => {
    expect(computeCameraDistance(parsePresetWithDefaultView(createSource({ formulas: [{ id }] }))).isInside).toBe(
      false,
    );
  },
);

test.for([
  ['the default camera is outside the solid', { formulas: [{ id: 'mandelbulb' }] }],
  ['the camera has a position', { ...kaliBox, camera: { position: [11, 8, 13] } }],
  ['a cut exposes the solid', { ...kaliBox, cut: { x: {} } }],
  ['the view is from inside', { ...kaliBox, marching: { side: 'inside' } }],
])('parsePresetWithDefaultView changes nothing if %s', ([, parameters]) => {
  expect(parsePresetWithDefaultView(createSource(parameters))).toEqual(parsePreset(createSource(parameters)));
});

test('parsePresetWithDefaultView prefers explicit parameters to the default view', () => {
  const parameters = { formulas: [{ id: 'amazing-box', scale: 1.2 }], iterations: 16, camera: { fov: 40 } };
  const preset = parsePresetWithDefaultView(createSource(parameters));
  expect(preset).toMatchObject(parameters);
  expect(computeCameraDistance(parsePreset(createSource(parameters))).isInside).toBe(true);
  expect(computeCameraDistance(preset).isInside).toBe(false);
});
