import { expect, test, vi } from 'vitest';
import { shaderAllowlist } from '../../src/presets/mandelbox/shader-allowlist.ts';
import { createLookAt } from '../../src/math/orientation.ts';
import { assertViewVisible } from '../../src/renderers/mandelbox/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openMandelboxRenderer, createMandelboxPreset } from '../support/mandelbox-renderer.ts';

const harness = openMandelboxRenderer();
const FRAME = { width: 64, height: 36 };

const createCamera = (position, target, settings) => ({
  position,
  quaternion: createLookAt(position, target),
  ...settings,
});
const createDistanceFunction = (body) => ({ distanceFunction: { code: `fn estimate(p: vec3f) -> f32 { ${body} }` } });
const bulb = { formulas: [{ id: 'mandelbulb' }] };
const insideBulb = createCamera([0.1, 0.1, 0.1], [1, 0, 0]);
const nanFunction = createDistanceFunction('let zero = p.x - p.x; return length(p) - 4 + zero / zero;');

shaderAllowlist.allowAll();

test.for([
  ['the camera is inside the solid', { ...bulb, camera: insideBulb }],
  ['the camera is inside the solid', { ...bulb, shading: 'headlight', camera: { ...insideBulb, near: 0.01 } }],
  ['the camera is inside the solid', createDistanceFunction('return length(p) - 100;')],
  ['the camera is outside the solid', { ...bulb, marching: { side: 'inside' } }],
  ['returns NaN', nanFunction],
  ['camera.far is 2', { camera: { far: 2 } }],
  ['camera.near is 100', { camera: { near: 100 } }],
  ['the planes in cut', { cut: { x: { position: -10 } } }],
  ['the shape is empty', createDistanceFunction('return length(p) + 1;')],
])('assertViewVisible rejects with "%s" (%#)', async ([reason, parameters]) => {
  await expect(assertViewVisible(harness.renderer, createMandelboxPreset(parameters), FRAME)).rejects.toThrow(reason);
});

test.for([
  ['the default view', {}],
  ['a view of the sky', { camera: createCamera([11, 8, 13], [22, 16, 26]) }],
  ['a view of the sky beside a distant shape', { ...bulb, camera: createCamera([0, 9, 300], [300, 9, 300]) }],
  ['a shape that covers one pixel', { ...bulb, camera: createCamera([0, 1, 60], [0.5, 0.5, 0]) }],
  ['a cross-section that fills the frame', { ...bulb, camera: { ...insideBulb, near: 0.2 } }],
  ['the inside of the solid', { ...bulb, camera: insideBulb, marching: { side: 'inside' } }],
])('assertViewVisible accepts %s', async ([, parameters]) => {
  await expect(assertViewVisible(harness.renderer, createMandelboxPreset(parameters), FRAME)).resolves.toBeUndefined();
});

test('renderFrame reports the reason as a notice until the view changes', async () => {
  async function renderToCompletion(parameters) {
    harness.renderer.setPreset(createMandelboxPreset(parameters), createFullViewport(FRAME));
    await vi.waitUntil(() => harness.renderer.renderFrame().isFinished, { timeout: 120_000, interval: 5 });
    return harness.renderer.renderFrame();
  }
  expect((await renderToCompletion(nanFunction)).notice).toMatch(/^Nothing is visible: .* NaN/);
  expect((await renderToCompletion({})).notice).toBeUndefined();
});
