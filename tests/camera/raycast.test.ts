import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { castCpuRay } from '../../src/camera/raycast.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createRenderer } from '../../src/renderers/create-renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from '../support/gpu.ts';

const FRAME = { width: 16, height: 9 };
const SCREEN_POSITIONS = [
  [0.01, 0.02],
  [0.05, -0.1],
  [-0.03, 0.12],
  [0.8, 0.49],
];

const host = await openTestHost();
const renderer = createRenderer('mandelbox', host);

const camera = { position: ['0.5', '0.3', '14'], quaternion: [0, 0.05, 0, 1] };

test.for([
  ['a pinhole', { camera }],
  ['a near plane', { camera: { ...camera, near: 2 } }],
  ['the common lens', { camera: { ...camera, lens: 'common', near: 1 } }],
  ['a panorama', { camera: { ...camera, lens: 'panorama' } }],
  ['a cutting plane', { camera, cut: { z: { position: 1, removes: 'above' } } }],
])('castCpuRay matches the GPU’s hit point with %s', async ([, parameters]) => {
  const preset = createPreset('mandelbox', { shading: 'headlight', iterations: 6, ...parameters });
  renderer.setPreset(preset, createFullViewport(FRAME));
  let hitCount = 0;
  for (const screenPosition of SCREEN_POSITIONS) {
    const { toTarget: expected } = await renderer.pickSurface(screenPosition);
    const actual = castCpuRay(preset, screenPosition, FRAME);
    expect(actual === undefined).toBe(expected === undefined);
    if (!expected) continue;
    hitCount++;
    expect(actual.distanceTo(new Vector3(...expected)) / actual.length()).toBeLessThan(0.01);
  }
  expect(hitCount).toBeGreaterThan(1);
});
