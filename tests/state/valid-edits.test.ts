import * as fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import {
  returnToFormulas,
  runCode,
  useShaderEditorStore,
} from '../../src/controls/mandelbox/shader-editor/editor-state.ts';
import { seekTo } from '../../src/controls/output/video/playhead.ts';
import { InputError } from '../../src/parameters/input-error.ts';
import { insertKeyframe } from '../../src/animation/editing.ts';
import { addSlot, moveSlot, removeSlot, setFormula, toggleBypass } from '../../src/presets/mandelbox/slots.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import { useNotifications } from '../../src/state/notifications.ts';
import { getCurrentPreset, setPreset, setParameter, undo, usePresetStore } from '../../src/state/store.ts';
import { expectProperty } from '../support/random.ts';

const CODE = 'const girth = 3.0; // slider 1 to 5\nfn estimate(p: vec3f) -> f32 { return length(p) - girth; }';

const createStops = (count) =>
  Array.from({ length: count }, (_, index) => ({ position: index / 8, colour: '#102030' }));
const getKeyframes = () => getCurrentPreset().animation.keyframes;
const getMessageTexts = () => useNotifications.getState().notifications.map(({ text }) => text);
const editSlots = (edit, ...values) => setPreset(edit(getCurrentPreset(), ...values));

function loadPreset(parameters, keyframes) {
  const preset = createPreset('mandelbox', { ...parameters, animation: keyframes && { keyframes } });
  usePresetStore.setState({ ...usePresetStore.getInitialState(), preset }, true);
}

beforeEach(() => {
  loadPreset({});
  useShaderEditorStore.setState({ draft: undefined });
  useNotifications.setState({ notifications: [] });
});

/** Each is valid only over the base preset of the property test. */
const partialKeyframe = fc.record(
  {
    time: fc.nat(4),
    distanceFunction: fc.constantFrom({ values: { girth: 4 } }, { code: CODE }, {}),
    formulas: fc.constantFrom([{ power: 4 }, {}], [{}, { scale: 2.5 }], [{ count: 200 }, {}]),
    palette: fc.constant({ stops: [{}, {}, { colour: '#ffffff' }] }),
    julia: fc.constantFrom([1, 2, 3], null),
    camera: fc.constantFrom({ fov: 30 }, { position: ['1', '2', '9'] }),
  },
  { requiredKeys: ['time'] },
);
const formulaId = fc.constantFrom('mandelbox', 'mandelbulb', 'icosahedron', 'rotate-point');
const withSlotIndex = (edit) => fc.nat().map((seed) => () => edit(seed % getCurrentPreset().formulas.length));
const edit = fc.oneof(
  fc.constant(returnToFormulas),
  fc.constantFrom(CODE, `${CODE}\n`).map((code) => () => runCode(code)),
  fc.integer({ min: 0, max: 4 }).map((count) => () => setParameter(['palette', 'stops'], createStops(count))),
  fc.integer({ min: -9, max: 90 }).map((fov) => () => setParameter(['camera', 'fov'], fov)),
  formulaId.map((id) => () => setParameter(['formulas'], [{ id }])),
  formulaId.chain((id) => withSlotIndex((index) => editSlots(setFormula, index, { id }))),
  formulaId.map((id) => () => editSlots(addSlot, { id })),
  withSlotIndex((index) => editSlots(removeSlot, index)),
  withSlotIndex((index) => editSlots(moveSlot, index, 0)),
  withSlotIndex((index) => editSlots(toggleBypass, index)),
  fc.nat(5).map((time) => () => setParameter(['animation', 'keyframes'], insertKeyframe(getCurrentPreset(), time))),
  fc.nat(3).map((index) => () => setParameter(['animation', 'keyframes'], getKeyframes().toSpliced(index, 1))),
  fc.nat(8).map((halfSeconds) => () => seekTo(halfSeconds / 2)),
  fc.constant(undo),
);

test('after every edit, the preset parses from its JSON to an equal preset', async () => {
  const base = {
    formulas: [{ id: 'mandelbulb' }, { id: 'mandelbox' }],
    distanceFunction: { code: CODE },
    palette: { stops: createStops(3) },
  };
  let editCount = 0;
  const checkEdits = (keyframes, edits) => {
    loadPreset(base, keyframes);
    for (const applyEdit of edits) {
      const previous = getCurrentPreset();
      try {
        applyEdit();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
      if (getCurrentPreset() !== previous) editCount++;
      const json = JSON.stringify(getCurrentPreset());
      expect(JSON.parse(JSON.stringify(parsePreset(JSON.parse(json))))).toEqual(JSON.parse(json));
    }
  };
  await expectProperty(fc.property(fc.array(partialKeyframe, { maxLength: 4 }), fc.array(edit), checkEdits), 150);
  expect(editCount).toBeGreaterThan(300);
});

test('returnToFormulas removes the slider values of the function from the keyframes, and reports it', () => {
  loadPreset({ distanceFunction: { code: CODE } }, [
    { time: 2, camera: { fov: 30 }, distanceFunction: { values: { girth: 4 } } },
  ]);
  returnToFormulas();
  expect(getCurrentPreset().distanceFunction).toBeUndefined();
  expect(getKeyframes()).toEqual([{ time: 2, camera: { fov: 30 } }]);
  expect(getMessageTexts()).toContainEqual(expect.stringMatching(/keyframes.*Distance function/));
});

test('one undo restores both the edited parameter and the pruned keyframes', () => {
  loadPreset({ formulas: [{ id: 'mandelbulb' }] }, [{ time: 2, formulas: [{ power: 4 }] }]);
  const original = getCurrentPreset();
  editSlots(setFormula, 0, { id: 'mandelbox' });
  expect(getCurrentPreset()).toMatchObject({
    formulas: [{ id: 'mandelbox' }],
    animation: { keyframes: [{ time: 2 }] },
  });
  undo();
  expect(getCurrentPreset()).toBe(original);
});

test('keyframes that contain their own code are unchanged by returnToFormulas', () => {
  const keyframes = [
    { time: 3, distanceFunction: { values: { girth: 4 } } },
    { time: 1, distanceFunction: { code: CODE } },
  ];
  loadPreset({ distanceFunction: { code: CODE } }, keyframes);
  returnToFormulas();
  expect(getKeyframes()).toEqual(keyframes);
});

test.each([
  ['moveSlot', [moveSlot, 1, 0], [{ scale: 2.5 }, { power: 4 }]],
  ['removeSlot', [removeSlot, 0], [{ scale: 2.5 }]],
  ['addSlot', [addSlot, { id: 'mandelbox' }], [{ power: 4 }, { scale: 2.5 }, {}]],
])('after %s, keyframe values apply to the same formulas', (_, edit, expected) => {
  loadPreset({ formulas: [{ id: 'mandelbulb' }, { id: 'mandelbox' }] }, [
    { time: 2, formulas: [{ power: 4 }, { scale: 2.5 }] },
  ]);
  editSlots(...edit);
  expect(getKeyframes()).toEqual([{ time: 2, formulas: expected }]);
});

test('a camera edit reads no keyframe', () => {
  loadPreset({}, [{ time: 2, camera: { fov: 30 } }]);
  let readCount = 0;
  const keyframes = new Proxy(getKeyframes(), { get: (target, key) => (readCount++, target[key]) });
  usePresetStore.setState({
    preset: { ...getCurrentPreset(), animation: { ...getCurrentPreset().animation, keyframes } },
  });
  expect(setParameter(['camera', 'position'], ['1', '2', '3'])).toBe(true);
  expect(readCount).toBe(0);
});

test.each([
  ['selecting a formula', () => editSlots(setFormula, 0, { id: 'mandelbulb' })],
  ['opening another preset', () => setPreset(createPreset('mandelbox'))],
])('%s keeps a typed function in the editor, and reports it', (_, removeFunction) => {
  runCode(CODE);
  removeFunction();
  expect(getCurrentPreset().distanceFunction).toBeUndefined();
  expect(useShaderEditorStore.getState().draft).toEqual({ text: CODE, of: undefined });
  expect(getMessageTexts()).toEqual([expect.stringContaining('code is kept in the editor')]);
});

test('code that the user has not allowed is not kept in the editor', () => {
  loadPreset({ distanceFunction: { code: '// untrusted' } });
  editSlots(setFormula, 0, { id: 'mandelbulb' });
  expect(useShaderEditorStore.getState().draft).toBeUndefined();
});

test('selecting a formula keeps the export sizes', () => {
  const sizes = { image: { width: 30, height: 20 }, referenceSize: { width: 300, height: 200 } };
  loadPreset(sizes);
  editSlots(setFormula, 0, { id: 'mandelbulb' });
  expect(getCurrentPreset()).toMatchObject(sizes);
});
