import { PerspectiveCamera, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { addLamp, getHandlePosition, moveHandle, SIDE_LIGHT_RADIUS } from '../../src/camera/light-placement.ts';
import { translatePosition, withCamera } from '../../src/camera/pose.ts';
import { createCameraRay, projectToScreen } from '../../src/camera/screen-space.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { findGroundHit } from '../../src/shading/ground-hit.ts';
import { computeLightSource } from '../../src/shading/light-source.ts';

const FRAME = { width: 160, height: 90 };
const TILTED = { position: ['1', '2', '3'], quaternion: [0.1, 0.5, -0.1, 0.85], fov: 70 };

const createView = (camera) => createPreset('mandelbox', { camera });
const closeTo = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));

test('projectToScreen agrees with three’s perspective camera for a pinhole', () => {
  const { camera } = createView({ ...TILTED, lens: 'pinhole' });
  const expectedCamera = new PerspectiveCamera(70, 1);
  expectedCamera.quaternion.fromArray(camera.quaternion).normalize();
  expectedCamera.updateMatrixWorld();
  const offset = new Vector3(-4, 1.5, -1);
  const { x, y } = offset.clone().project(expectedCamera);
  expect(projectToScreen(camera, offset, FRAME)).toEqual(closeTo([x / 2, y / 2], 9));
});

test.each(['pinhole', 'common', 'panorama'])('projectToScreen inverts the rays of the %s lens', (lens) => {
  const { camera } = createView({ ...TILTED, lens, near: 0.5 });
  for (const distance of [0.2, 30]) {
    const { start, direction } = createCameraRay(camera, [0.7, -0.3], FRAME);
    expect(projectToScreen(camera, start.addScaledVector(direction, distance), FRAME)).toEqual(closeTo([0.7, -0.3]));
  }
});

test('findGroundHit finds the ground below the horizon of a path-traced view', () => {
  const preset = createPreset('mandelbox', {
    shading: 'path-traced',
    camera: { position: ['0', '1', '0'], quaternion: [0, 0, 0, 1], lens: 'pinhole', fov: 90, near: 0.5 },
    pathTracing: { ground: { enabled: true, height: -2 } },
  });
  expect(findGroundHit(preset, [0.25, -0.25], FRAME).toArray()).toEqual(closeTo([3, -3, -6], 9));
  expect(findGroundHit(preset, [0, 0.25], FRAME)).toBeUndefined();
  expect(findGroundHit({ ...preset, shading: 'lit' }, [0, -0.25], FRAME)).toBeUndefined();
  expect(findGroundHit(withCamera(preset, { position: ['0', '-3', '0'] }), [0, -0.25], FRAME)).toBeUndefined();
});

test('a sun dragged to the right of the ring shines along the camera’s right axis', () => {
  const { camera, lighting } = createView({
    position: ['9', '0', '0'],
    quaternion: [0, Math.SQRT1_2, 0, Math.SQRT1_2],
  });
  const { azimuth, elevation } = moveHandle(lighting.sun, camera, FRAME, [SIDE_LIGHT_RADIUS, 0]);
  expect([Math.abs(azimuth), elevation]).toEqual(closeTo([180, 0]));
});

test('the handle of every kind of light is where it was dragged to', () => {
  const { camera, lighting } = createView(TILTED);
  const lamp = { ...lighting.sun, point: { position: [-3, 3, 1], referenceDistance: 1 } };
  for (const light of [lighting.sun, lighting.fill, lamp])
    expect(getHandlePosition(moveHandle(light, camera, FRAME, [-0.3, 0.1]), camera, FRAME)).toEqual(
      closeTo([-0.3, 0.1]),
    );
});

test('addLamp fills lights 3 to 6 with lamps in front of the hit, and then refuses', () => {
  const { camera, lighting } = createView({ position: ['0', '0', '16'], quaternion: [0, 0, 0, 1] });
  const addOneLamp = (current) => addLamp(current, camera, FRAME, [0, 0], new Vector3(0, 0, -10));
  const full = [3, 4, 5, 6].reduce(addOneLamp, lighting);
  expect(full.light6).toMatchObject({ enabled: true, point: { position: closeTo([0, 0, 8]), referenceDistance: 2 } });
  expect(() => addOneLamp(full)).toThrow('all in use');
});

describe.each([1e-20, 1e-200])('a lamp at a depth of %d', (depth) => {
  const preset = createView({ position: ['1.25', '2', '3'], quaternion: [0, 0, 0, 1] });
  const { camera } = preset;
  const { lighting } = createPreset('mandelbox', {
    lighting: addLamp(preset.lighting, camera, FRAME, [0, 0], new Vector3(0, 0, -10 * depth)),
  });

  test('stays in position when the camera moves', () => {
    const position = translatePosition(camera.position, new Vector3(3 * depth, 0, 0), depth);
    const { offset, scale } = computeLightSource(lighting.light3, withCamera(preset, { position }), depth);
    expect([...offset, scale]).toEqual(closeTo([-1.5, 0, -4, 0.5]));
  });

  test('can be dragged', () => {
    const lamp = moveHandle(lighting.light3, camera, FRAME, [-0.3, 0.1]);
    expect(getHandlePosition(lamp, camera, FRAME)).toEqual(closeTo([-0.3, 0.1]));
  });

  test('has constants within f32 when seen from far away', () => {
    const { offset, scale } = computeLightSource(lighting.light3, createView(TILTED));
    expect([...offset, scale].map((value) => Math.fround(value ** 2))).not.toContain(Infinity);
  });
});
