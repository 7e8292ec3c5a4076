import { memoize } from 'es-toolkit';
import { Euler, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  computeYawPitch,
  createYawPitchRoll,
  getForward,
  getHorizontalAxes,
  rotateCamera,
  transformCameraToWorld,
} from '../../src/camera/pose.ts';
import { resetMarching, resetToHomeView } from '../../src/controls/mandelbox/reset.ts';
import { exportPreset, importFile } from '../../src/formats/files.ts';
import { getUpAxis } from '../../src/formats/mandelbulb3d/imported-view.ts';
import { resetCamera, setFormula } from '../../src/presets/mandelbox/slots.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';

const expectVector = (actual, expected) => expect(actual.distanceTo(expected)).toBeLessThan(1e-9);
const Y_AXIS = new Vector3(0, 1, 0);

/** Memoised by `orientation`, because an export fits its lighting to the view. */
const importView = memoize(async (orientation) => {
  const source = createPreset('mandelbox', {
    formulas: [{ id: 'menger' }],
    camera: { position: [1, 2, 3], quaternion: orientation.toArray() },
    marching: { stepSize: 0.125, hitEpsilon: 2, mandelbulb3d: {} },
  });
  return (await importFile((await exportPreset(source, 'view.m3p')).bytes)).preset;
});

describe.each([
  ['upside down', [Math.PI, 0, 0]],
  ['rolled by 90°', [0, 0, Math.PI / 2]],
  ['facing −Y', [-Math.PI / 2, 0, 0]],
  ['oblique', [2, 0.7, -1]],
])('an imported camera that is %s', (_, angles) => {
  const orientation = new Quaternion().setFromEuler(new Euler(...angles));
  const [screenRight, screenUp] = [new Vector3(1, 0, 0), Y_AXIS.clone()].map((axis) =>
    axis.applyQuaternion(orientation),
  );

  test('moves along the axes of its image', async () => {
    const preset = await importView(orientation);
    const { right, forward } = getHorizontalAxes(preset.camera, getUpAxis(preset));
    expectVector(getUpAxis(preset), screenUp);
    expectVector(right, screenRight);
    expectVector(forward, getForward(preset.camera));
  });

  test('keeps its vertical axis and a level horizon after rotations and serialisation', async () => {
    let preset = await importView(orientation);
    for (const [yaw, pitch] of [
      [0, 0.6],
      [1, 0],
      [-2, -0.9],
    ]) {
      const camera = rotateCamera(preset.camera, createYawPitchRoll(preset.camera, getUpAxis(preset), yaw, pitch));
      preset = parsePreset(JSON.parse(JSON.stringify({ ...preset, camera })));
    }
    expectVector(getUpAxis(preset), screenUp);
    expect(transformCameraToWorld(preset.camera, 1, 0, 0).dot(screenUp)).toBeCloseTo(0, 9);
  });

  test('faces a direction after the rotation from computeYawPitch', async () => {
    const { camera } = await importView(orientation);
    const direction = transformCameraToWorld(camera, 0.5, -0.3, -1).normalize();
    const { yaw, pitch } = computeYawPitch(camera, screenUp, direction);
    expectVector(getForward(rotateCamera(camera, createYawPitchRoll(camera, screenUp, yaw, pitch))), direction);
  });

  test('is upright in the home view', async () => {
    const { camera } = resetToHomeView(await importView(orientation));
    expect(transformCameraToWorld(camera, 1, 0, 0).dot(screenUp)).toBeCloseTo(0, 9);
    expect(transformCameraToWorld(camera, 0, 1, 0).dot(screenUp)).toBeGreaterThan(0);
  });

  test('no longer sets the vertical axis once the formula is replaced', async () => {
    expectVector(getUpAxis(setFormula(await importView(orientation), 0, { id: 'mandelbulb' })), Y_AXIS);
  });
});

test('getUpAxis is Y for an imported camera with only yaw and pitch, and for a damaged embedded file', async () => {
  const preset = await importView(new Quaternion().setFromEuler(new Euler(-0.5, 1, 0, 'YXZ')));
  expectVector(getUpAxis(preset), Y_AXIS);
  expectVector(getUpAxis({ ...preset, mandelbulb3d: '.'.repeat(2636) }), Y_AXIS);
});

test('resetToHomeView does not roll a preset that was not imported', () => {
  const preset = createPreset('mandelbox', { camera: { quaternion: [1, 0, 0, 0] } });
  expect(resetToHomeView(preset)).toEqual(resetCamera(preset));
});

test('resetMarching restores the imported step size and epsilons', async () => {
  const preset = await importView(new Quaternion());
  const marching = { ...preset.marching, stepSize: 1, hitEpsilon: 7, normalEpsilon: 3, side: 'both' };
  expect(resetMarching({ ...preset, marching })).toEqual({
    ...marching,
    stepSize: 0.125,
    hitEpsilon: 2,
    normalEpsilon: 1,
  });
});

test.each([
  ['mandelbox', 1],
  ['mandelbulb', 0.5],
])('resetMarching restores the default step size of %s', (id, stepSize) => {
  const preset = createPreset('mandelbox', { formulas: [{ id }], marching: { stepSize: 0.1, hitEpsilon: 3 } });
  expect(resetMarching(preset)).toMatchObject({ stepSize, hitEpsilon: 0.5 });
});
