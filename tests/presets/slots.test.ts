import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { getHybridMode, getHybridParts, getSingleMandelbox } from '../../src/formulas/3d/shape.ts';
import { getCameraBasis } from '../../src/math/orientation.ts';
import {
  addSlot,
  resetCamera,
  moveSlot,
  removeSlot,
  setFormula,
  toggleBypass,
} from '../../src/presets/mandelbox/slots.ts';
import { createPreset } from '../../src/presets/preset.ts';

const initialPreset = createPreset('mandelbox');
const getFormulaIds = ({ formulas }) => formulas.map(({ id }) => id);

/** The number of sphere tracing steps to the surface, or `undefined` for a miss. */
function countStepsToSurface({ camera, ...shape }, offsetX, down) {
  const estimatePoint = createCpuEstimator(shape, shape.iterations);
  const axes = getCameraBasis(camera.quaternion);
  const direction = axes.forward.addScaledVector(axes.right, offsetX).addScaledVector(axes.down, down).normalize();
  for (let [depth, steps] = [0, 0]; depth < 40; steps++) {
    const point = new Vector3(...camera.position.map(Number)).addScaledVector(direction, depth);
    const { distance, isSolid } = estimatePoint(point.toArray());
    if (isSolid || distance <= 0.003 * depth) return steps;
    depth += Math.min(1, distance / 2);
  }
  return undefined;
}

test.each(Object.keys(formulas3D).filter((id) => formulas3D[id].defaultView))(
  'setFormula opens %s with the camera outside the solid and facing it',
  (id) => {
    const preset = setFormula(initialPreset, 0, { id });
    const offsets = [-0.2, 0.01, 0.2];
    const steps = offsets.flatMap((offsetX) => offsets.map((down) => countStepsToSurface(preset, offsetX, down)));
    expect(steps.filter((count) => count > 2).length).toBeGreaterThanOrEqual(2);
    expect(resetCamera({ ...preset, camera: initialPreset.camera })).toEqual(preset);
  },
);

test('setFormula prepends a transform to the only slot', () => {
  expect(getFormulaIds(setFormula(initialPreset, 0, { id: 'rotate-point' }))).toEqual(['rotate-point', 'mandelbox']);
});

test('addSlot raises iterations to 60 and lowers stepSize to 0.5 for a single Mandelbox', () => {
  expect(addSlot(initialPreset, { id: 'menger' })).toMatchObject({
    iterations: 60,
    marching: { stepSize: 0.5 },
    camera: initialPreset.camera,
  });
});

test('moveSlot and removeSlot edit the list, and removing the last formula throws', () => {
  const threeSlots = addSlot(addSlot(initialPreset, { id: 'translate' }), { id: 'menger' });
  expect(getFormulaIds(moveSlot(threeSlots, 0, 2))).toEqual(['translate', 'menger', 'mandelbox']);
  expect(getFormulaIds(removeSlot(threeSlots, 0))).toEqual(['translate', 'menger']);
  expect(() => removeSlot(removeSlot(threeSlots, 0), 1)).toThrow('transforms alone');
});

test('setFormula keeps the title and the keyframes', () => {
  const preset = createPreset('mandelbox', {
    title: 'Dive',
    animation: { keyframes: [{ time: 2, camera: { fov: 30 } }] },
  });
  expect(setFormula(preset, 0, { id: 'menger' })).toMatchObject({ title: 'Dive', animation: preset.animation });
});

const FOUR_IDS = ['menger', 'mandelbox', 'sierpinski', 'mandelbulb'];
const createHybrid = (hybrid) => createPreset('mandelbox', { formulas: FOUR_IDS.map((id) => ({ id })), hybrid });
const describeParts = (preset) =>
  getHybridParts(preset).map(({ slots, repeatFrom }) =>
    slots.map(({ id }, index) => (index === repeatFrom ? `>${id}` : id)).join(' '),
  );

test.each([
  [removeSlot, [0], 'mandelbox >sierpinski mandelbulb'],
  [removeSlot, [2], 'menger mandelbox >mandelbulb'],
  [removeSlot, [3], 'menger mandelbox >sierpinski'],
  [moveSlot, [2, 1], 'menger >sierpinski mandelbox mandelbulb'],
  [moveSlot, [3, 0], 'mandelbulb menger mandelbox >sierpinski'],
  [toggleBypass, [1], 'menger >sierpinski mandelbulb'],
])('%o with %j keeps repeatFrom on its formula: %s', (edit, indices, expected) => {
  expect(describeParts(edit(createHybrid({ repeatFrom: 3 }), ...indices))).toEqual([expected]);
});

test('moveSlot keeps a loop that repeats every slot', () => {
  expect(moveSlot(createHybrid({}), 0, 1).hybrid.repeatFrom).toBe(1);
});

test.each([removeSlot, toggleBypass])('%o keeps the other slots in their parts of a Combine', (edit) => {
  const combined = createHybrid({ mode: 'combine', secondPart: { from: 3, repeatFrom: 4 } });
  expect(describeParts(edit(combined, 1))).toEqual(['>menger', 'sierpinski >mandelbulb']);
  expect(describeParts(edit(edit(combined, 1), 0))).toEqual(['sierpinski >mandelbulb']);
  expect(describeParts(edit(edit(combined, 3), 2))).toEqual(['>menger mandelbox']);
});

test('toggleBypass twice restores the preset, and keeps the slot’s keyframes', () => {
  const preset = createPreset('mandelbox', {
    ...addSlot(initialPreset, { id: 'difs-sphere' }),
    animation: { keyframes: [{ time: 1, formulas: [{}, { radius: 2 }] }] },
  });
  const bypassed = toggleBypass(preset, 1);
  expect([getHybridMode(bypassed), getSingleMandelbox(bypassed)?.scale]).toEqual(['alternate', 2]);
  expect(toggleBypass(bypassed, 1)).toEqual(preset);
});

test('toggleBypass throws for the last slot that draws a shape', () => {
  expect(() => toggleBypass(addSlot(initialPreset, { id: 'translate' }), 0)).toThrow('is bypassed');
});

test('removeSlot restores the iterations and the step size, unless they were edited', () => {
  const single = createPreset('mandelbox', { iterations: 22, marching: { stepSize: 0.9 } });
  const hybrid = addSlot(single, { id: 'menger' });
  expect(removeSlot(hybrid, 1)).toEqual(single);
  expect(removeSlot({ ...hybrid, iterations: 40 }, 1)).toEqual({ ...single, iterations: 40 });
});

test('a keyframe bypasses a slot from its time on', () => {
  const sample = createAnimationSampler(
    createPreset('mandelbox', {
      formulas: [{}, { id: 'menger' }],
      animation: { keyframes: [{ time: 2, formulas: [{ scale: 3 }, { bypass: true }] }] },
    }),
  );
  expect([1, 2].map((time) => getSingleMandelbox(sample(time))?.scale)).toEqual([undefined, 3]);
});

test('easings and oscillators follow their slot, and go with it', () => {
  const keyframes = [{ time: 1, formulas: [{}, { scale: 3 }], easing: { 'formulas.1.scale': 'step' } }];
  const oscillators = { 'formulas.0.scale': { amplitude: 1 }, 'formulas.1.scale': { amplitude: 2 } };
  const { animation } = removeSlot(
    createPreset('mandelbox', { formulas: [{}, {}], animation: { keyframes, oscillators } }),
    0,
  );
  expect(animation.keyframes[0].easing).toEqual({ 'formulas.0.scale': 'step' });
  expect(animation.oscillators).toEqual({ 'formulas.0.scale': expect.objectContaining({ amplitude: 2 }) });
});
