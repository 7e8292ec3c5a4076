import { expect, test } from 'vitest';
import { getDisabledReasons } from '../../src/controls/panel/applicability.ts';
import { computeNodeStates } from '../../src/controls/panel/node-states.ts';
import { createParameterTree, listNodes } from '../../src/controls/panel/parameter-tree.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { ParameterError } from '../../src/parameters/parameter-error.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { formatError } from '../../src/state/error-messages.ts';

function computeStates(scene, parameters, context) {
  const preset = createPreset(scene, parameters);
  const defaults = { preset, hasWebGpu: true, openSections: {}, searchQuery: '' };
  return computeNodeStates(createParameterTree(preset), { ...defaults, ...context });
}

const listVisibleKeys = (states) => [...states.keys()].filter((key) => states.get(key).isVisible).toSorted();

test('a search lists its matches and their sections, though those are closed', () => {
  expect(listVisibleKeys(computeStates('mandelbox', {}, { searchQuery: 'Glow col' }))).toEqual([
    'lighting-glow-colour',
    'lighting-glow-section',
    'lighting-section',
  ]);
});

test('an input is visible only if every section that contains it is open', () => {
  const isVisible = (openSections) => computeStates('mandelbrot', {}, { openSections }).get('view-mirror').isVisible;
  expect(isVisible({ 'view.more': true })).toBe(false);
  expect(isVisible({ view: true, 'view.more': true })).toBe(true);
});

test('a distance function hides the formula inputs and shows its own', () => {
  const code = 'const girth = 3.0; // slider 1 to 5\nfn estimate(p: vec3f) -> f32 { return length(p) - girth; }';
  const keys = listVisibleKeys(computeStates('mandelbox', { distanceFunction: { code } }));
  expect(keys).toContain('distanceFunction-values-girth');
  expect(keys.filter((key) => /^(formulas|julia)/.test(key))).toEqual([]);
});

test.each([
  ['mandelbrot', 'engine'],
  ['mandelbox', 'lighting-depthOfField-enabled'],
])('in %s, %s is disabled only without WebGPU', (scene, key) => {
  expect(computeStates(scene, {}, { hasWebGpu: false }).get(key).disabledReason).toBe('It needs WebGPU.');
  expect(computeStates(scene, {}).get(key).disabledReason).toBeUndefined();
});

test('an effect that is off disables its inputs, but not its switch', () => {
  const states = computeStates('mandelbox', {});
  expect(states.get('lighting-glow-strength').disabledReason).toBe('Glow is off.');
  expect(states.get('lighting-glow-enabled').disabledReason).toBeUndefined();
});

test.each(['mandelbrot', 'mandelbox'])('every applicability rule of %s names a parameter', (scene) => {
  const preset = createPreset(scene);
  const paths = listNodes(createParameterTree(preset)).map(({ path }) => path.join('.'));
  expect(paths).toEqual(expect.arrayContaining(Object.keys(getDisabledReasons(preset, true))));
});

test.each([
  ['mandelbrot', {}],
  ['mandelbox', { formulas: [{ id: 'mandelbox' }, { id: 'mandelbulb' }] }],
])('formatError names every input of %s by its label in the panel', (scene, parameters) => {
  const root = createPreset(scene, parameters);
  const inputs = listNodes(createParameterTree(root)).filter(({ type }) => type === 'value');
  const messages = inputs.map(({ path }) => formatError(new ParameterError(path, 'invalid', { root })));
  // "Julia constant" is the input below the "Julia" switch, and both edit one parameter.
  const labels = inputs.map(({ label }) => label.replace(/ constant$/, ''));
  expect(messages).toEqual(labels.map((label) => expect.stringContaining(`${label}: invalid`)));
});

test.each(Object.keys(formulas3D))('every field of the formula %s has an input with a unique key', (id) => {
  const nodes = listNodes(createParameterTree(createPreset('mandelbox', { formulas: [{ id }, { id: 'mandelbox' }] })));
  const names = nodes.filter(({ path }) => path[0] === 'formulas' && path[1] === 0).map(({ path }) => path[2]);
  expect(names).toEqual(['id', 'count', ...Object.keys(formulas3D[id].fields)]);
  expect(new Set(nodes.map(({ key }) => key)).size).toBe(nodes.length);
});
