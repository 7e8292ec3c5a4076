import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { computeCameraDistance } from '../../src/camera/camera-distance.ts';
import { exportPreset, importFile } from '../../src/formats/files.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { computeMismatchRatio } from '../support/browser.ts';
import { VIEWPORT } from '../support/browser-profile.ts';
import {
  computeExactDistance,
  getExactEye,
  computeExactSamples,
  createPinholeRay,
  computeDepthMatchRatio,
} from '../support/mandelbox-oracle.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio();

const FRAME = { width: 120, height: 75 };
/** Down −Z at the box's face, and pitched down by 20°. */
const camera = { position: ['1.3', '2.1', '14'], quaternion: [-0.17365, 0, 0, 0.98481], fov: 60 };
const OUTSIDE_PRESET = { scene: 'mandelbox', shading: 'headlight', camera };

const getEye = (preset) => new Vector3(...preset.camera.position.map(Number));
const getForward = (preset) => new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...preset.camera.quaternion));

async function holdKeyUntil(studio, key, condition) {
  await studio.page.keyboard.down(key);
  await expect.poll(async () => condition(await studio.preset()), { timeout: 150_000, interval: 30 }).toBe(true);
  await studio.page.keyboard.up(key);
  await studio.waitForRender();
  return studio.preset();
}

test('W moves the camera forward in the XZ plane, and the image follows', async () => {
  const studio = await loadPreset(OUTSIDE_PRESET);
  const before = await studio.readCanvas();
  const moved = await holdKeyUntil(studio, 'w', (preset) => getEye(preset).z < 12);
  expect(moved.camera.position.slice(0, 2)).toEqual(['1.3', '2.1']);
  expect(computeMismatchRatio(before, await studio.readCanvas())).toBeGreaterThan(0.2);
});

test('Q moves the camera up, and not forward', async () => {
  const moved = await holdKeyUntil(await loadPreset(OUTSIDE_PRESET), 'q', (preset) => getEye(preset).y > 2.2);
  expect(moved.camera.position[2]).toBe('14');
});

test('in an imported view whose up is −X, Q moves along −X, and R restores the file’s step size', async () => {
  const quaternion = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
  const source = { formulas: [{ id: 'menger' }], iterations: 3, camera: { position: [0, 0, 4], quaternion } };
  const file = await exportPreset(createPreset('mandelbox', { ...source, marching: { stepSize: 0.25 } }), 'view.m3p');
  const { preset } = await importFile(file.bytes);
  const studio = await loadPreset({ ...preset, shading: 'headlight', image: undefined });
  const moved = await holdKeyUntil(studio, 'q', (flying) => getEye(flying).length() > 4.001);
  expect(getEye(moved).x).toBeLessThan(-0.05);
  expect(getEye(moved).y).toBeCloseTo(0, 9);
  for (const key of 'llr') await studio.page.keyboard.press(key);
  expect((await studio.preset()).marching).toEqual(preset.marching);
});

test('ArrowLeft changes the yaw, and not the pitch', async () => {
  const studio = await loadPreset(OUTSIDE_PRESET);
  const turned = await holdKeyUntil(studio, 'ArrowLeft', (preset) => getForward(preset).x < -0.1);
  expect(getForward(turned).y).toBeCloseTo(getForward(OUTSIDE_PRESET).y, 4);
});

test('the comma key changes the roll, and not the view direction', async () => {
  const studio = await loadPreset({ ...OUTSIDE_PRESET, camera: { ...camera, quaternion: [-0.28, 0, 0, 0.96] } });
  const initial = await studio.preset();
  const rolled = await holdKeyUntil(studio, ',', (preset) => preset.camera.quaternion[2] > 0.05);
  expect(getForward(rolled).distanceTo(getForward(initial))).toBeLessThan(1e-9);
});

test('K, M and B scale the marching parameters by 1.25, and R resets them', async () => {
  const studio = await loadPreset(OUTSIDE_PRESET);
  for (const key of 'kmbb') await studio.page.keyboard.press(key);
  expect((await studio.preset()).marching).toMatchObject({ stepSize: 0.8, hitEpsilon: 0.625, normalEpsilon: 1.5625 });
  await studio.page.keyboard.press('r');
  expect((await studio.preset()).marching).toMatchObject({ stepSize: 1, hitEpsilon: 0.5, normalEpsilon: 1 });
});

const TARGET_PIXEL = [50, 30];
const TARGET_CURSOR = TARGET_PIXEL.map((pixels) => ((pixels + 0.5) * VIEWPORT.width) / FRAME.width);

const getTargetRay = (preset) => createPinholeRay(preset, FRAME, ...TARGET_PIXEL).direction;

/** Returns the depth at `TARGET_PIXEL`, and a function that gives the vector from a preset's eye to that point. */
async function pickTarget(studio) {
  const initial = await studio.preset();
  const depth = (await studio.readRaw('depth'))[TARGET_PIXEL[1] * FRAME.width + TARGET_PIXEL[0]];
  const target = getEye(initial).addScaledVector(getTargetRay(initial), depth);
  return { depth, getVectorToTarget: (preset) => target.clone().sub(getEye(preset)) };
}

test('a drag in orbit mode keeps the pressed point at its screen position', async () => {
  const studio = await loadPreset(OUTSIDE_PRESET);
  const { mouse, keyboard } = studio.page;
  const { getVectorToTarget } = await pickTarget(studio);
  let [cursorX] = TARGET_CURSOR;
  async function dragAndGetEyeX() {
    await mouse.move((cursorX += 10), TARGET_CURSOR[1]);
    return getEye(await studio.preset()).x;
  }

  await keyboard.press('t');
  await mouse.move(...TARGET_CURSOR);
  await mouse.down();
  await expect.poll(dragAndGetEyeX).toBeLessThan(-2);
  await mouse.up();
  await keyboard.press('t');
  const orbited = await studio.preset();
  expect(getVectorToTarget(orbited).angleTo(getTargetRay(orbited))).toBeLessThan(0.02);
});

test('a double click moves the camera towards the point, and turns it to face the point', async () => {
  const studio = await loadPreset(OUTSIDE_PRESET);
  const { depth, getVectorToTarget } = await pickTarget(studio);
  await studio.page.mouse.dblclick(...TARGET_CURSOR);
  await expect.poll(async () => getVectorToTarget(await studio.preset()).length()).toBeLessThan(0.4 * depth);
  await studio.waitForRender();
  const arrived = await studio.preset();
  expect(getVectorToTarget(arrived).angleTo(getForward(arrived))).toBeLessThan(0.01);
});

test('the keys alone fly from outside to within 1e-12 of the surface, where the depths match the exact ones', async () => {
  const studio = await loadPreset(OUTSIDE_PRESET, { closeAfterTest: true });
  for (const key of 'pppp') await studio.page.keyboard.press(key);
  await studio.page.keyboard.down('w');
  await studio.page.getByText('The detail of 15 iterations ends here').waitFor();
  await studio.page.keyboard.up('w');
  await studio.page.keyboard.press('i');

  const preset = await holdKeyUntil(studio, 'w', (flying) => computeCameraDistance(flying).surfaceDistance < 1e-12);
  const distance = computeExactDistance(preset, getExactEye(preset), 1000);
  expect(distance).toBeLessThan(1.1e-12);
  const far = 1000 * distance;
  const samples = computeExactSamples(preset, 1000, FRAME, far);
  expect(samples.filter(({ depths }) => depths[1]).length).toBeGreaterThan(10);
  expect(computeDepthMatchRatio(await studio.readRaw('depth'), FRAME.width, samples, far)).toBeGreaterThan(0.9);

  await holdKeyUntil(studio, 's', (flying) => computeCameraDistance(flying).surfaceDistance > 1e-9);
});
