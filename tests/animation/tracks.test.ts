import * as fc from 'fast-check';
import { Vector3 } from 'three/webgpu';
import { describe, expect, test } from 'vitest';
import { insertKeyframe, recordingToKeyframes, scaleKeyframes } from '../../src/animation/editing.ts';
import { listLanes, removeKey, writeKey } from '../../src/animation/lanes.ts';
import { enableLoop } from '../../src/animation/loop.ts';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { createTurntable } from '../../src/animation/turntable.ts';
import { getLightOffset } from '../../src/camera/light-offset.ts';
import { getForward } from '../../src/camera/pose.ts';
import { getFrameCount, getFrameTime } from '../../src/presets/animation.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { expectProperty } from '../support/random.ts';

const SCALE = 'formulas.0.scale';
const createScaleKey = (time, scale, easing) => ({
  time,
  formulas: [{ scale }],
  ...(easing && { easing: { [SCALE]: easing } }),
});

function createScaleTrack(animation) {
  const sampleFrame = createAnimationSampler(createPreset('mandelbox', { animation }));
  return (time) => sampleFrame(time).formulas[0].scale;
}

const getLaneTimes = (preset) =>
  Object.fromEntries(listLanes(preset).map(({ id, keys }) => [id, keys.map(({ time }) => time)]));

test.for([
  ['linear', 2.25],
  ['repeating', 2.25],
  ['eased', 2 + 5 / 32],
  ['step', 2],
])('a quarter of the way from a key that is %s, the value is %d', ([easing, expected]) => {
  const getScale = createScaleTrack({ keyframes: [createScaleKey(0, 2, easing), createScaleKey(4, 3)] });
  expect([getScale(1), getScale(4)]).toEqual([expected, 3]);
});

const DEEP_POSITION = ['6', '0', `1.${'0'.repeat(29)}4`];

test.for([
  ['another origin', { origin: ['6', '0', '1'], position: [2e-30, 0, 0] }, [1e-30, 1e-30, -2e-30]],
  ['no origin', { position: [8, 0, 5] }, [1, 1e-30, 2]],
])('a lamp with %s moves straight to a key in deep flight', ([, point, expectedOffset]) => {
  const keyframes = [
    { time: 0, lighting: { light3: { point } } },
    { time: 2, lighting: { light3: { point: { origin: DEEP_POSITION, position: [0, 2e-30, 0] } } } },
  ];
  const preset = createPreset('mandelbox', { camera: { position: DEEP_POSITION }, animation: { keyframes } });
  const offset = getLightOffset(preset.camera, createAnimationSampler(preset)(1).lighting.light3.point);
  expect(offset.divide(new Vector3(...expectedOffset)).toArray()).toEqual(Array(3).fill(expect.closeTo(1, 9)));
});

test('an easing of an unknown path has no effect, also if objects inherit that name', () => {
  const keyframes = [{ ...createScaleKey(0, 2), easing: { constructor: 'step' } }, createScaleKey(4, 3)];
  expect(createScaleTrack({ keyframes })(2)).toBeCloseTo(2.5, 12);
});

describe('lanes', () => {
  test('a later keyframe holds only the view and what has changed', () => {
    const add = (parameters, keyframes, time) =>
      insertKeyframe(createPreset('mandelbox', { ...parameters, animation: { keyframes } }), time);
    const keyframes = add({ formulas: [{ scale: 3 }] }, add({}, add({}, [], 0), 2), 4);
    const { position, quaternion } = createPreset('mandelbox').camera;
    expect(keyframes.at(-1)).toEqual({ ...createScaleKey(4, 3), camera: { position, quaternion } });
    expect(getLaneTimes(createPreset('mandelbox', { animation: { keyframes } }))).toEqual({ [SCALE]: [0, 2, 4] });
  });

  test('a change of formula is one lane', () => {
    const keyframes = [{ time: 1, formulas: [{ id: 'mandelbox', scale: 3 }, { id: 'mandelbox' }] }];
    expect(getLaneTimes(createPreset('mandelbox', { animation: { keyframes } }))).toEqual({ formulas: [1] });
  });

  test('removeKey undoes writeKey, and leaves the other lanes', () => {
    const keyframes = [{ time: 0, lighting: { exposure: 2 } }];
    const source = createPreset('mandelbox', { formulas: [{ scale: 3 }] });
    for (const time of [0, 1])
      expect(removeKey(writeKey(keyframes, SCALE, time, source, 'step'), SCALE, time)).toEqual(keyframes);
  });

  test('2D iterations are keyed and recorded', () => {
    const [before, after] = [100, 300].map((maxIterations) => createPreset('mandelbrot', { maxIterations }));
    const keyframes = insertKeyframe(
      createPreset('mandelbrot', { ...after, animation: { keyframes: insertKeyframe(before, 0) } }),
      2,
    );
    expect(createAnimationSampler({ ...after, animation: { ease: 1, keyframes } })(1).maxIterations).toBe(200);
    expect(recordingToKeyframes([before, after].map((preset, time) => ({ time, preset })))).toEqual([
      { time: 0, maxIterations: 100 },
      { time: 1, maxIterations: 300 },
    ]);
  });

  test('a recording of settings that are not animated has no keyframes', () => {
    expect(
      recordingToKeyframes(
        [1, 2].map((samples) => ({ time: samples, preset: createPreset('mandelbrot', { samples }) })),
      ),
    ).toEqual([]);
  });

  test('scaleKeyframes rejects a length that would merge keyframes', () => {
    expect(() => scaleKeyframes([{ time: 0 }, { time: 3 }], 0.0004)).toThrow(/within a millisecond/);
  });
});

describe('a loop', () => {
  test.for([
    [0.3, 0.25],
    [0.01, 0.25],
    [0.7, 0.75],
  ])('rounds cycling of %d per second to whole turns of the palette', ([cycling, expectedOffset]) => {
    const preset = createPreset('mandelbrot', {
      look: { cycling },
      animation: { loop: true, keyframes: [{ time: 4 }] },
    });
    expect(createAnimationSampler(preset)(1).look.offset).toBeCloseTo(expectedOffset, 9);
  });

  test('has no frame at its period, and divides that evenly', () => {
    const animation = { fps: 10, loop: true, keyframes: [{ time: 2.04 }] };
    expect([getFrameCount(animation), getFrameTime(animation, 10)]).toEqual([20, 1.02]);
  });

  test('has a continuous value and velocity at its period', () =>
    expectProperty(
      fc.asyncProperty(
        fc.array(fc.integer({ min: 10, max: 30 }), { minLength: 2, maxLength: 5 }),
        fc.nat(1),
        (values, gap) => {
          const period = values.length - 1 + gap;
          const keyframes = [
            ...values.map((value, time) => createScaleKey(time, value / 10)),
            ...(gap ? [{ time: period }] : []),
          ];
          const getScale = createScaleTrack({ loop: true, keyframes });
          const step = 1e-5;
          expect(getScale(period)).toBe(getScale(0));
          expect((getScale(period) - getScale(period - step)) / step).toBeCloseTo(
            (getScale(step) - getScale(0)) / step,
            3,
          );
        },
      ),
      40,
    ));

  test('does not stop at its period while a value keeps rising', () => {
    const getScale = createScaleTrack({
      loop: true,
      keyframes: [2, 3, 1, 2].map((scale, time) => createScaleKey(time, scale)),
    });
    expect((getScale(1e-4) - 2) / 1e-4).toBeCloseTo(1, 2);
  });

  test('turns a whole rotation at a constant speed', () => {
    const keyframes = [{ time: 4, view: { rotation: 360 } }];
    const sampleFrame = createAnimationSampler(createPreset('mandelbrot', { animation: { loop: true, keyframes } }));
    expect([0.1, 3].map((time) => sampleFrame(time).view.rotation)).toEqual([expect.closeTo(9), expect.closeTo(270)]);
  });

  test.for([
    ['an iteration limit that grows by 360', 'mandelbrot', { maxIterations: 100 }, { maxIterations: 460 }],
    ['a linear segment', 'mandelbox', createScaleKey(0, 2, 'linear'), createScaleKey(4, 3)],
    ['a linear zoom', 'mandelbrot', { easing: { 'view.radius': 'linear' } }, { view: { radius: '1e-9' } }],
    ['a zoom', 'mandelbrot', { view: { radius: '2' } }, { view: { radius: '1e-400' } }],
  ])('returns from %s', ([, scene, first, last]) => {
    const keyframes = [
      { ...first, time: 0 },
      { ...last, time: 4 },
    ];
    const sampleFrame = createAnimationSampler(createPreset(scene, { animation: { loop: true, keyframes } }));
    expect(sampleFrame(4)).toEqual(sampleFrame(0));
    expect(sampleFrame(2)).not.toEqual(sampleFrame(0));
  });

  test('turns a vector of angles and a palette offset through whole turns', () => {
    const keyframes = [
      { time: 4, fourthDimension: { rotation: [0, 360, -720] }, lighting: { surface: { offset: 2 } } },
    ];
    const frame = createAnimationSampler(createPreset('mandelbox', { animation: { loop: true, keyframes } }))(3);
    expect([...frame.fourthDimension.rotation, frame.lighting.surface.offset]).toEqual(
      [0, 270, -540, 1.5].map((value) => expect.closeTo(value)),
    );
  });

  test('keeps the timing of a computed orbit, whose last key has rounding errors and a negated quaternion', () => {
    const keyframes = Array.from({ length: 9 }, (_, time) => {
      const angle = (Math.PI * time) / 4;
      const position = [20 * Math.sin(angle), 0, 20 * Math.cos(angle)].map(String);
      return { time, camera: { position, quaternion: [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)] } };
    });
    const { camera } = createAnimationSampler(createPreset('mandelbox', { animation: { loop: true, keyframes } }))(7.5);
    expect(Math.atan2(Number(camera.position[0]), Number(camera.position[2]))).toBeCloseTo(-Math.PI / 8, 1);
    expect(getForward(camera).x).toBeCloseTo(Math.sin(Math.PI / 8), 1);
  });

  test('gets a segment for the way back from enableLoop', () => {
    const animation = enableLoop(
      createPreset('mandelbox', { animation: { keyframes: [createScaleKey(0, 2), createScaleKey(3, 3)] } }),
    );
    expect([3, 6].map(createScaleTrack(animation))).toEqual([3, 2]);
  });

  test('of a turntable has equal steps, the one from its last frame to its first too', () => {
    const preset = createPreset('mandelbox');
    const animation = { ...createTurntable(preset, new Vector3(0, 1, 0)), fps: 7 };
    const sampleFrame = createAnimationSampler(createPreset('mandelbox', { animation }));
    for (let index = 0; index < getFrameCount(animation); index++) {
      const { camera } = sampleFrame(getFrameTime(animation, index));
      const turn = (vector) =>
        vector.applyAxisAngle(new Vector3(0, 1, 0), (2 * Math.PI * index) / getFrameCount(animation));
      expect(new Vector3(...camera.position.map(Number)).distanceTo(turn(new Vector3(11, 8, 13)))).toBeLessThan(0.01);
      expect(getForward(camera).angleTo(turn(getForward(preset.camera)))).toBeLessThan(1e-6);
    }
  });
});

describe('an oscillator', () => {
  const createWave = (oscillator, settings) =>
    createScaleTrack({
      oscillators: { [SCALE]: { amplitude: 0.5, ...oscillator } },
      keyframes: [{ time: 7 }],
      ...settings,
    });

  test.for([
    [{ shape: 'sine' }, 0.5, 2 + Math.SQRT1_2 / 2],
    [{ shape: 'triangle' }, 0.5, 2.25],
    [{ shape: 'triangle', period: 8, phase: 180 }, 2, 1.5],
  ])('%j at %d s gives %d', ([oscillator, time, expected]) => {
    expect(createWave(oscillator)(time)).toBeCloseTo(expected, 12);
  });

  test('of noise differs between two parameters', () => {
    const noise = { shape: 'noise', amplitude: 1 };
    const animation = { oscillators: { 'julia.0': noise, 'julia.1': noise }, keyframes: [{ time: 4 }] };
    const [x, y] = createAnimationSampler(createPreset('mandelbox', { julia: [0, 0, 0], animation }))(1).julia;
    expect(x).not.toBeCloseTo(y);
  });

  test('keeps a coordinate within its range', () => {
    const animation = { oscillators: { 'view.re': { amplitude: -1e9 } }, keyframes: [{ time: 4 }] };
    expect(createAnimationSampler(createPreset('mandelbrot', { animation }))(1).view.re).toBe('-1000');
  });

  test.for(['sine', 'triangle', 'noise'])('of shape %s closes in a loop, and stays within its amplitude', (shape) => {
    const getScale = createWave({ shape, period: 2, phase: 30 }, { loop: true });
    const offsets = Array.from({ length: 71 }, (_, index) => getScale(index / 10) - 2);
    expect(offsets.at(-1)).toBeCloseTo(offsets[0], 9);
    expect(Math.max(...offsets.map(Math.abs))).toSatisfy((peak) => peak > 0.2 && peak <= 0.5 + 1e-12);
  });

  test('keeps a frame valid, and ignores a path that holds no number', () => {
    const oscillators = {
      'lighting.exposure': { amplitude: -1e9 },
      'no.such.path': { amplitude: 1 },
      'camera.position.0': { amplitude: 1 },
    };
    const frame = createAnimationSampler(createPreset('mandelbox', { animation: { oscillators } }))(1);
    expect(createPreset('mandelbox', frame)).toEqual(frame);
  });
});

test('a recording leaves the trap image to the preset', () => {
  const source = `data:image/png;base64,iVBORw0KGgo${'A'.repeat(33)}`;
  const samples = [0.5, 1].map((radius, time) => ({
    time,
    preset: createPreset('mandelbrot', { orbitStatistic: { kind: 'image', source, radius } }),
  }));
  const keyframes = recordingToKeyframes(samples);
  expect(JSON.stringify(keyframes)).not.toContain('AAAA');
  const preset = createPreset('mandelbrot', { ...samples[1].preset, animation: { keyframes } });
  expect(createAnimationSampler(preset)(0).orbitStatistic).toMatchObject({ source, radius: 0.5 });
});
