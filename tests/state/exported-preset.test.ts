import { expect, test } from 'vitest';
import { insertKeyframe } from '../../src/animation/editing.ts';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { previewTime, seekTo, setKeyframes } from '../../src/controls/output/video/playhead.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import { getDisplayedPreset, useCanvasStore } from '../../src/state/canvas.ts';
import { getAnimatedPreset, getExportedPreset } from '../../src/state/exported-preset.ts';
import { getCurrentPreset, setParameter, usePresetStore } from '../../src/state/store.ts';

const TIMES = [0, 1, 2.5, 4];

const sampleFrames = (preset) => TIMES.map(createAnimationSampler(preset));
const serialiseAndParse = (preset) => parsePreset(JSON.parse(JSON.stringify(preset)));

function openPreset(preset) {
  usePresetStore.setState({ preset });
  useCanvasStore.setState({ preview: undefined, cyclingSeconds: 0 });
}

/** Makes a rotation as the timeline does, and then sets `look.density` to 7 without a key. */
function openEditedRotation() {
  openPreset(createPreset('mandelbrot'));
  setKeyframes(insertKeyframe(getCurrentPreset(), 0));
  setParameter(['view', 'rotation'], 90);
  setKeyframes(insertKeyframe(getCurrentPreset(), 4));
  setParameter(['look', 'density'], 7);
}

test('an edit without a key is in every frame of the exported preset', () => {
  openEditedRotation();
  const frames = sampleFrames(serialiseAndParse(getExportedPreset()));
  expect(frames.map(({ look }) => look.density)).toEqual([7, 7, 7, 7]);
  expect([frames[0].view.rotation, frames[3].view.rotation]).toEqual([0, 90]);
});

const OSCILLATORS = { 'look.density': { amplitude: 0.5 }, 'view.re': { amplitude: 0.1 } };

function openKeyframe(values) {
  openPreset(
    createPreset('mandelbrot', { view: { radius: '1e-5' }, animation: { keyframes: [{ time: 4, ...values }] } }),
  );
}

const PALETTE_STOPS = { palette: { stops: [{ position: 0, colour: '#ff0000' }] } };

test.for([PALETTE_STOPS, { view: { re: '0.3' } }])('seeking towards %j leaves the animation unchanged', (values) => {
  openKeyframe(values);
  const expectedFrames = sampleFrames(getAnimatedPreset());
  seekTo(1);
  expect(sampleFrames(getAnimatedPreset())).toEqual(expectedFrames);
});

const ANIMATIONS = {
  'timeline keyframes': openEditedRotation,
  'an oscillator without a lane'() {
    openEditedRotation();
    setParameter(['animation', 'oscillators'], OSCILLATORS);
  },
  'palette cycling'() {
    openEditedRotation();
    setParameter(['look', 'cycling'], 0.1);
    useCanvasStore.setState({ cyclingSeconds: 3 });
  },
  'no keyframe at time 0': () =>
    openPreset(
      createPreset('mandelbrot', {
        animation: { oscillators: OSCILLATORS, keyframes: [{ time: 4, view: { rotation: 90 } }] },
      }),
    ),
  'an oscillator of the centre in a zoom that sets only the radius': () =>
    openPreset(
      createPreset('mandelbrot', {
        animation: { oscillators: OSCILLATORS, keyframes: [{ time: 4, view: { radius: '1e-3' } }] },
      }),
    ),
  'a cross-fade to a palette that sets only its stops': () => openKeyframe(PALETTE_STOPS),
  'an oscillator in a formula slot': () =>
    openPreset(
      createPreset('mandelbox', {
        animation: { oscillators: { 'formulas.0.scale': { amplitude: 0.2 } }, keyframes: [{ time: 4 }] },
      }),
    ),
};

test.for(
  Object.keys(ANIMATIONS).flatMap((name) => [
    [name, 'paused'],
    [name, 'playing'],
  ]),
)('with %s, %s, the exported preset has the displayed frame and the same animation', ([name, state]) => {
  ANIMATIONS[name]();
  const expectedFrames = sampleFrames(getAnimatedPreset());
  if (state === 'playing') previewTime(1);
  const displayed = getDisplayedPreset();
  const exported = serialiseAndParse(getExportedPreset(displayed));
  expect({ ...exported, animation: undefined }).toEqual({ ...displayed, animation: undefined });
  expect(sampleFrames(exported)).toEqual(expectedFrames);

  openPreset(exported);
  expect(sampleFrames(getAnimatedPreset())).toEqual(expectedFrames);
});
