import { expect, test } from 'vitest';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { importFile } from '../../src/formats/files.ts';
import { getEscapeRadius, resolveIteration } from '../../src/formulas/2d/iteration-spec.ts';
import { addStep, moveStep, removeStep, setStepFormula } from '../../src/presets/mandelbrot/hybrid-edits.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { formatError } from '../../src/state/error-messages.ts';

const createHybrid = (hybrid, parameters) => createPreset('mandelbrot', { hybrid, ...parameters });
const getIds = (steps) => steps.map(({ id }) => id);

test('resolveIteration expands counts, and shortens a repeated cycle', () => {
  const cycle = [{ id: 'celtic', count: 2 }, { id: 'tricorn' }];
  const { steps } = resolveIteration(createHybrid([...cycle, ...cycle]));
  expect(getIds(steps.map(({ definition }) => definition))).toEqual(['celtic', 'celtic', 'tricorn']);
});

test('the shader key is independent of a rotation’s angle', () => {
  const [none, small, large] = [0, 1, 50].map(
    (rotation) => resolveIteration(createHybrid([{ id: 'custom', rotation }])).shaderKey,
  );
  expect(small).toBe(large);
  expect(small).not.toBe(none);
});

test('resolveIteration, addStep and importFile reject more than 64 phases', async () => {
  await expect(importFile(JSON.stringify(createHybrid([{ count: 64 }, {}])))).rejects.toThrow('the limit is 64');
  expect(() => resolveIteration(createHybrid([{ count: 60 }, { count: 5 }]))).toThrow('add up to 65; the limit is 64');
  expect(() => addStep(createHybrid([{ count: 64 }]))).toThrow('the limit is 64');
});

test.each([
  [8, 10_000],
  [12, 464],
])('at power %i, getEscapeRadius is at most %i', (power, expected) => {
  expect(getEscapeRadius(createHybrid([{}, { power }], { escapeRadius: 10_000 }))).toBe(expected);
});

test.each([
  [[{}, { power: 13 }], 'Step 2 › Power'],
  [[{ id: 'nova' }], 'buffalo, custom'],
  [[{ id: 'celtic', rotation: 5 }], 'unknown key "hybrid.0.rotation"'],
])('the hybrid %j is rejected with "%s"', async (hybrid, expected) => {
  expect(await Promise.try(createHybrid, hybrid).catch(formatError)).toContain(expected);
});

const animated = createHybrid([{ id: 'celtic' }, { id: 'custom', power: 3 }], {
  animation: {
    ease: 0,
    keyframes: [
      { time: 0, hybrid: [{}, { rotation: 0, count: 1 }] },
      { time: 4, hybrid: [{}, { rotation: 10, count: 4 }] },
    ],
  },
});

test('an animation interpolates a step’s rotation, and keeps its count whole', () => {
  expect(createAnimationSampler(animated)(1).hybrid[1]).toMatchObject({ rotation: 2.5, count: 2 });
});

test.each([
  ['moveStep', (preset) => moveStep(preset, 1, 0), ['custom', 'celtic']],
  ['removeStep', (preset) => removeStep(preset, 0), ['custom']],
  ['addStep', addStep, ['celtic', 'custom', 'mandelbrot']],
])('%s keeps each keyframe value with its step', (_, edit, expectedIds) => {
  const { hybrid } = createAnimationSampler(edit(animated))(4);
  expect(getIds(hybrid)).toEqual(expectedIds);
  expect(hybrid.find(({ id }) => id === 'custom').rotation).toBe(10);
});

test('setStepFormula keeps the power and the count', () => {
  expect(setStepFormula(animated, 1, 'tricorn').hybrid[1]).toEqual({ id: 'tricorn', power: 3, count: 1 });
});
