import { expect, test } from 'vitest';
import { insertKeyframe } from '../../src/animation/editing.ts';
import { createPresetTrack } from '../../src/animation/preset-track.ts';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { ExactDecimal, LowPrecisionDecimal } from '../../src/bignum/decimal.ts';
import { addOscillator } from '../../src/controls/output/video/add-oscillator.ts';
import { deleteKey, getLanes, moveKey, setKey } from '../../src/controls/output/video/key-edits.ts';
import { seekTo, setKeyframes, usePlayhead } from '../../src/controls/output/video/playhead.ts';
import { getAtPath } from '../../src/parameters/paths.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import { getCurrentPreset, setParameter, setPreset, undo, usePresetStore } from '../../src/state/store.ts';

const SCALE = 'formulas.0.scale';

function openPreset(scene, parameters = {}) {
  usePresetStore.setState({ preset: createPreset(scene, parameters), past: [], future: [] });
  seekTo(0);
}

function keyValue(laneId, time, value) {
  seekTo(time);
  setParameter(laneId.split('.'), value);
  setKey(laneId);
}

function openScaleLane() {
  openPreset('mandelbox');
  for (const [time, scale] of [
    [0, 2],
    [2, 3],
    [4, 4],
  ])
    keyValue(SCALE, time, scale);
}

const getLaneTimes = () => Object.fromEntries(getLanes().map(({ id, keys }) => [id, keys.map(({ time }) => time)]));
const sampleFrame = (time) => createPresetTrack(getCurrentPreset())(time);

test.for([
  ['formulas.0', 'mandelbox', {}],
  ['cut.x', 'mandelbox', { cut: { x: {} } }],
  ['hybrid', 'mandelbrot', { hybrid: [{ id: 'mandelbrot' }] }],
])('keying the whole of %s gives it a lane', ([laneId, scene, parameters]) => {
  openPreset(scene, parameters);
  setKey(laneId);
  expect(getLaneTimes()).toEqual({ [laneId]: [0] });
});

test('a lane stays listed until its last key is deleted, which leaves no keyframe', () => {
  openPreset('mandelbox');
  keyValue(SCALE, 2, 3);
  deleteKey(SCALE, 2);
  expect(getLaneTimes()).toEqual({ [SCALE]: [0] });
  deleteKey(SCALE, 0);
  expect(getCurrentPreset().animation.keyframes).toEqual([]);
});

test('deleting the keys of a change of 2D formula leaves no keyframe', () => {
  openPreset('mandelbrot');
  setKey('formula.id');
  keyValue('formula.id', 2, 'burning-ship');
  for (const time of [2, 0]) deleteKey(getLanes()[0].id, time);
  expect(getCurrentPreset().animation.keyframes).toEqual([]);
});

test.for([
  ['moved', () => moveKey(SCALE, 0, 1, false), 2],
  ['deleted', () => deleteKey(SCALE, 0), 3],
])('once its key at 0 is %s, a lane starts from its first key and not from the panel', ([, edit, expected]) => {
  openScaleLane();
  edit();
  expect(sampleFrame(0).formulas[0].scale).toBe(expected);
});

test('deleting the first keyframe shows the one that replaces it, in one undo step', () => {
  openScaleLane();
  seekTo(0);
  const before = getCurrentPreset();
  deleteKey(undefined, 0);
  expect(getCurrentPreset().formulas[0].scale).toBe(3);
  undo();
  expect(getCurrentPreset()).toBe(before);
});

test('keying a parameter of a group that the keyframes have off keys the whole group', () => {
  openPreset('mandelbox');
  setKeyframes(insertKeyframe(getCurrentPreset(), 0));
  seekTo(2);
  setParameter(['lighting', 'light3'], { intensity: 3, colour: '#123456' });
  setKey('lighting.light3.intensity');
  expect([0, 2].map((time) => sampleFrame(time).lighting.light3?.colour)).toEqual([undefined, '#123456']);
});

/** Two whole keyframes, between which the scale goes from 2 to 3. */
function openWholeKeyframes() {
  openPreset('mandelbox');
  setKeyframes(insertKeyframe(getCurrentPreset(), 0));
  setParameter(SCALE.split('.'), 3);
  setKeyframes(insertKeyframe(getCurrentPreset(), 2));
}

test.for([
  ['shading', 'path-traced'],
  ['formulas.0.foldingLimit', 1.25],
  ['julia', [1, 2, 3]],
])('an edit of %s that has no key applies to every frame once the playhead moves', ([id, value]) => {
  openWholeKeyframes();
  setParameter(id.split('.'), value);
  seekTo(1);
  const frames = [getCurrentPreset(), sampleFrame(0), sampleFrame(2)];
  expect(frames.map((frame) => getAtPath(frame, id.split('.')))).toEqual([value, value, value]);
  expect(getLaneTimes()).toEqual({ [SCALE]: [0, 2] });
});

test('moving the playhead leaves the keys of an edited lane and the keyed camera unchanged', () => {
  openWholeKeyframes();
  const expected = sampleFrame(0);
  setParameter(SCALE.split('.'), 5);
  setParameter(['camera', 'fov'], 20);
  seekTo(1);
  expect(sampleFrame(0)).toEqual(expected);
});

test('a value that a file sets only in its first keyframe overrides the base preset', () => {
  openPreset('mandelbox', { animation: { keyframes: [{ time: 0, shading: 'headlight' }, { time: 2 }] } });
  expect(getCurrentPreset().shading).toBe('headlight');
});

test('deleting the keyframe that animated a parameter restores its value in the first', () => {
  openWholeKeyframes();
  seekTo(2);
  deleteKey(undefined, 2);
  seekTo(0);
  expect(getCurrentPreset().formulas[0].scale).toBe(2);
});

test('the playhead returns to 0 when a view without keyframes is opened', () => {
  openScaleLane();
  setPreset(createPreset('mandelbox'));
  expect(usePlayhead.getState().time).toBe(0);
});

test.for([
  ['view.im', 1e-31],
  ['view.rotation', 18],
  ['look.density', 0.4],
])('a new oscillator of %s has the amplitude %d', ([id, expected]) => {
  openPreset('mandelbrot', { view: { im: '1', radius: '1e-30' }, look: { density: 4 } });
  addOscillator(id.split('.'));
  expect(getCurrentPreset().animation.oscillators[id].amplitude).toBe(expected);
});

test.for(['1e-295', '1e-320', '1e-400', '3e-5000'])(
  'a new oscillator moves the centre by a tenth of the radius %s',
  (radius) => {
    openPreset('mandelbrot', { view: { re: '0', im: '1', radius } });
    addOscillator(['view', 'im']);
    const getFrame = createAnimationSampler(parsePreset(JSON.parse(JSON.stringify(getCurrentPreset()))));
    const getOffsetInRadii = (time) =>
      new LowPrecisionDecimal(new ExactDecimal(getFrame(time).view.im).minus(1)).div(radius).toNumber();
    expect([0, 1 / 3, 1, 3].map(getOffsetInRadii)).toEqual(
      [0, 0.05, 0.1, -0.1].map((offset) => expect.closeTo(offset, 9)),
    );
  },
);

test.for([{ point: { position: [1, 2, 3] } }, { azimuth: 10 }])(
  'a keyframe keeps its light %j after that is removed from the preset',
  (light) => {
    openPreset('mandelbox', { lighting: { light3: { enabled: true, ...light } } });
    const { lighting } = getCurrentPreset();
    setKeyframes(insertKeyframe(getCurrentPreset(), 0));
    setParameter(['lighting', 'light3'], undefined);
    setKeyframes(insertKeyframe(getCurrentPreset(), 3));
    seekTo(0);
    expect(getCurrentPreset().lighting).toEqual(lighting);
    seekTo(3);
    expect(getCurrentPreset().lighting.light3).toBeUndefined();
  },
);
