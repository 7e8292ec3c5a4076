import * as fc from 'fast-check';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { moveWithCollision, SpeedController } from '../../src/controls/mandelbox/flight.ts';
import { createDistanceQuery } from '../../src/camera/collision.ts';
import {
  getForward,
  getHorizontalAxes,
  getNearPlaneCentre,
  rotateCamera,
  createYawPitchRoll,
} from '../../src/camera/pose.ts';
import { computeCameraDistance } from '../../src/camera/camera-distance.ts';
import { resolveView3D } from '../../src/camera/resolved-view.ts';
import { getPrecisionWarning } from '../../src/camera/zoom-limit.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { expectProperty } from '../support/random.ts';

const Y_AXIS = new Vector3(0, 1, 0);

const createView = (parameters, camera) =>
  createPreset('mandelbox', {
    ...parameters,
    camera: { position: ['0.31', '0.17', '9'], quaternion: [0, 0, 0, 1], ...camera },
  });

function flyAlongZ(preset, direction, frameCount, speedMultiplier = 16, speedController = new SpeedController()) {
  let { camera } = preset;
  const queryDistance = createDistanceQuery(preset);
  for (let frame = 0; frame < frameCount; frame++) {
    camera = moveWithCollision(
      camera,
      new Vector3(0, 0, direction * speedController.getTravelDistance(1 / 30, speedMultiplier, camera, queryDistance)),
      queryDistance,
    ).camera;
  }
  return { ...preset, camera };
}

const getWarning = (preset) => getPrecisionWarning(resolveView3D(preset, { width: 1920, height: 1080 }));

test('moveWithCollision never passes through a thin wall', async () => {
  const queryWallDistance = ([, , z]) => ({ surfaceDistance: Math.abs(Number(z) - 1), isFree: true });
  await expectProperty(
    fc.property(fc.double({ min: 1e-3, max: 1e6, noNaN: true }), (length) => {
      const { camera } = moveWithCollision(
        createView().camera,
        new Vector3(0.1, 0, -1).multiplyScalar(length),
        queryWallDistance,
      );
      expect(Number(camera.position[2])).toBeGreaterThan(1);
      expect(Number(camera.position[2])).toBeLessThan(9);
    }),
  );
});

test.for([
  [
    'a Mandelbulb',
    { formulas: [{ id: 'mandelbulb' }], iterations: 'auto', marching: { stepSize: 0.5 } },
    'as close as this formula',
  ],
  ['a Mandelbox of 15 iterations', {}, 'Press I'],
  ['a solid Mandelbox', { formulas: [{ id: 'mandelbox', scale: -1.5 }] }, 'Press I'],
])(
  'moveWithCollision stops at the precision limit of %s, with a warning, and can reverse',
  ([, shape, expectedWarning]) => {
    expect(getWarning(createView(shape))).toBeUndefined();
    const stopped = flyAlongZ(createView(shape), -1, 600);
    expect(flyAlongZ(stopped, -1, 20).camera.position.map(Number)[2]).toBeCloseTo(
      Number(stopped.camera.position[2]),
      2,
    );
    expect(getWarning(stopped)).toContain(expectedWarning);
    expect(computeCameraDistance(flyAlongZ(stopped, 1, 400)).surfaceDistance).toBeGreaterThan(1);
  },
);

test('SpeedController limits the acceleration and caps the speed', () => {
  const [speedController, { camera }] = [new SpeedController(), createView()];
  const getSpeed = (surfaceDistance) =>
    speedController.getTravelDistance(0.01, 1, camera, () => ({ surfaceDistance, isFree: true })) / 0.01;
  const initialSpeed = getSpeed(1e-6);
  expect(getSpeed(1)).toBeLessThan(1.1 * initialSpeed);
  expect(Math.max(...Array.from({ length: 2000 }, () => getSpeed(1e9)))).toBeLessThan(10);
});

const importedView = createView({}, { position: ['0.31', '0.17', '29'], near: 20, far: 60 });

test('rotateCamera keeps the centre of the near plane fixed', () => {
  const rotated = rotateCamera(importedView.camera, createYawPitchRoll(importedView.camera, Y_AXIS, 1, 0.3));
  expect(getNearPlaneCentre(rotated).map(Number)).toEqual([0.31, 0.17, 9].map((x) => expect.closeTo(x, 9)));
});

test('moveWithCollision collides at the near plane, and scales near with the surface distance', () => {
  const { camera } = flyAlongZ(importedView, -1, 30);
  expect(Number(getNearPlaneCentre(camera)[2])).toBeGreaterThan(5);
  expect(camera.near).toBeLessThan(1);
});

test('getHorizontalAxes stays in the XZ plane at any pitch', () => {
  const { camera } = createView();
  for (const pitch of [0, 0.7, -Math.PI / 2, Math.PI / 2]) {
    const pitched = rotateCamera(camera, createYawPitchRoll(camera, Y_AXIS, 0, pitch));
    expect(getForward(pitched).y).toBeCloseTo(Math.sin(pitch));
    expect(getHorizontalAxes(pitched, Y_AXIS).forward.distanceTo(new Vector3(0, 0, -1))).toBeLessThan(1e-9);
    expect(getHorizontalAxes(pitched, Y_AXIS).right.distanceTo(new Vector3(1, 0, 0))).toBeLessThan(1e-9);
  }
});
