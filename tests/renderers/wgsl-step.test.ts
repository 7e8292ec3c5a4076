import { expect, test } from 'vitest';
import { shaderAllowlist } from '../../src/presets/mandelbox/shader-allowlist.ts';
import { STEP_TEMPLATE } from '../../src/presets/mandelbox/shader-template.ts';
import { createMandelboxPreset, openMandelboxRenderer } from '../support/mandelbox-renderer.ts';

const harness = openMandelboxRenderer();
const CAMERA = { position: ['0', '0', '10'], quaternion: [0, 0, 0, 1] };

function renderDepths(formulas, parameters, frame = { width: 1, height: 1 }) {
  return harness.renderDepths(createMandelboxPreset({ formulas, camera: CAMERA, ...parameters }), frame);
}

function createAllowedSlot(code, values) {
  shaderAllowlist.allow(code);
  return { id: 'wgsl', code, ...values };
}

test('a WGSL step in a hybrid has the depths of the built-in formula that it transcribes', async () => {
  const code = STEP_TEMPLATE.replace('abs(k) + 1', 'k');
  const renderHybrid = (slot) =>
    renderDepths(
      [slot, { id: 'mandelbox' }],
      { iterations: 16, marching: { hitEpsilon: 0.05, stepSize: 0.5 } },
      { width: 16, height: 16 },
    );
  const actual = await renderHybrid(createAllowedSlot(code, { scale: 2.2, fold: 0.9 }));
  const expected = await renderHybrid({ id: 'mandelbox', scale: 2.2, foldingLimit: 0.9 });
  const hitIndices = [...expected.keys()].filter((index) => expected[index] > 0);
  expect(hitIndices.length).toBeGreaterThan(10);
  const matches = hitIndices.filter((index) => Math.abs(actual[index] / expected[index] - 1) < 0.01);
  expect(matches.length / hitIndices.length).toBeGreaterThan(0.9);
});

/** The orbit is bounded exactly in the ball of `radius`. */
const createBallCode = (statement = '') => `const radius = 1.0; // slider 0 to 4
  fn iterate(z: vec3f, c: vec3f) -> vec3f { ${statement} return z * length(z) / radius; }`;
const PRECISE = { iterations: 30, marching: { hitEpsilon: 0.001 } };

test('a step without a derivative is estimated numerically, and reads its slider', async () => {
  const [depth] = await renderDepths([createAllowedSlot(createBallCode(), { radius: 3 })], PRECISE);
  expect(depth).toBeCloseTo(7, 1);
});

test('a step terminates despite an infinite loop', async () => {
  const [depth] = await renderDepths([createAllowedSlot(createBallCode('while (true) {}'))], PRECISE);
  expect(depth).toBeCloseTo(9, 1);
});

test('each distance estimate has a new loop budget', async () => {
  const code = createBallCode('var count = 0; while (count < 10) { count++; } if (count < 10) { return vec3f(1e9); }');
  const [depth] = await renderDepths([createAllowedSlot(code)], PRECISE);
  expect(depth).toBeCloseTo(9, 1);
});

test('a step is rejected unless it is in shaderAllowlist', async () => {
  const formulas = [{ id: 'menger' }, { id: 'wgsl', code: createBallCode('let unused = 1;') }];
  await expect(renderDepths(formulas)).rejects.toThrow(/formulas.1: .*--allow-code/);
});

test.for([
  ['fn iterate(z: vec3f) -> vec3f { return z; }', 'line 1: the text must declare fn iterate(z: vec3f, c: vec3f)'],
  ['\nconst count = 1.0; // slider 0 to 2', 'line 2: a step’s slider cannot be named count'],
])('the step %j is rejected with its cause', async ([code, message]) => {
  await expect(renderDepths([createAllowedSlot(code)])).rejects.toThrow(`formulas.0.code, ${message}`);
});

test('a preset with two WGSL steps is invalid', () => {
  const slot = { id: 'wgsl', code: STEP_TEMPLATE };
  expect(() => createMandelboxPreset({ formulas: [slot, slot] })).toThrow('only one slot');
});
