import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ExactDecimal, computeLog2 } from '../../src/bignum/decimal.ts';
import { getFrameCount } from '../../src/presets/animation.ts';
import { ensureInitialKeyframe, recordingToKeyframes, insertKeyframe } from '../../src/animation/editing.ts';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { createZoomFromHome } from '../../src/animation/zoom-from-home.ts';
import { getCameraBasis } from '../../src/math/orientation.ts';
import { computeCameraDistance } from '../../src/camera/camera-distance.ts';
import { complexToScreen } from '../../src/camera/navigation.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import star from '../fixtures/deep-zoom/11-star-2e-1000.json' with { type: 'json' };
import { expectProperty } from '../support/random.ts';

const createSampler = (scene, keyframes, settings = {}, base = {}) =>
  createAnimationSampler(createPreset(scene, { ...base, animation: { keyframes, ...settings } }));
const createTimes = (end, count) => Array.from({ length: count + 1 }, (_, index) => (end * index) / count);
const computeDifferences = (values) => values.slice(1).map((value, index) => value - values[index]);
const computeDistance = (a, b) =>
  Math.hypot(...a.map((component, axis) => ExactDecimal.sub(component, b[axis]).toNumber()));

test.for([
  [30, 20, 601],
  [100, 0.29, 30],
  [24, 0.99, 24],
  [30, 0, 1],
])('getFrameCount at %d fps and %d s is %d', ([fps, time, frames]) => {
  expect(getFrameCount({ fps, keyframes: [{ time }] })).toBe(frames);
});

describe('createAnimationSampler on a 2D zoom', () => {
  const target = { ...star.centre, radius: '2e-1000' };
  const keyframes = [
    { time: 0, view: { re: '-0.75', im: '0', radius: '2' } },
    { time: 100, view: target },
  ];
  const sampleFrame = createSampler('mandelbrot', keyframes);

  test('starts and ends exactly on its keyframes', () => {
    expect([sampleFrame(0).view, sampleFrame(100).view, sampleFrame(200).view]).toMatchObject([
      keyframes[0].view,
      target,
      target,
    ]);
  });

  test('changes log(radius) at a constant rate outside the ease intervals', () => {
    const steps = computeDifferences(createTimes(100, 400).map((time) => computeLog2(sampleFrame(time).view.radius)));
    const expectedStep = (-1000 * Math.log2(10)) / 99 / 4;
    for (const step of steps.slice(4, -4)) expect(step).toBeCloseTo(expectedStep, 6);
    for (const step of [steps[0], steps.at(-1)]) expect(step / expectedStep).toBeLessThan(0.1);
  });

  test('keeps the target at a fixed screen position at every depth', () => {
    const [x, y] = complexToScreen(sampleFrame(0).view, target);
    for (const time of createTimes(98, 49))
      expect(complexToScreen(sampleFrame(time).view, target)).toEqual([expect.closeTo(x, 7), expect.closeTo(y, 7)]);
  });

  test('zooms out between two distant deep views, moving under 0.2 radii per frame', () => {
    const views = ['-1.5', '0.25'].map((re, index) => ({ time: 20 * index, view: { re, im: '0', radius: '1e-20' } }));
    const sampleCrossing = createSampler('mandelbrot', views);
    for (const time of createTimes(20, 600)) {
      expect(
        Math.hypot(...complexToScreen(sampleCrossing(time).view, sampleCrossing(time + 1 / 30).view)),
      ).toBeLessThan(0.2);
    }
  });
});

describe('createAnimationSampler on a 3D camera path', () => {
  test('approaches to 1e-20 at a speed proportional to the surface distance', () => {
    let end = createPreset('mandelbox', { iterations: 'auto' });
    const heading = getCameraBasis(end.camera.quaternion).forward.toArray();
    for (
      let surfaceDistance = 1;
      surfaceDistance > 1e-20;
      surfaceDistance = computeCameraDistance(end).surfaceDistance
    ) {
      const position = end.camera.position.map((component, axis) =>
        ExactDecimal.mul(heading[axis], surfaceDistance / 4)
          .plus(component)
          .toString(),
      );
      end = { ...end, camera: { ...end.camera, position } };
    }
    const sampleFrame = createAnimationSampler({
      ...end,
      animation: { ease: 0, keyframes: createZoomFromHome(end, 30) },
    });
    const frames = createTimes(30, 300).map(sampleFrame);
    const steps = frames.slice(1, -1).map((frame, index) => ({
      length: computeDistance(frame.camera.position, frames[index + 2].camera.position),
      remainingDistance: computeDistance(frame.camera.position, end.camera.position),
      surfaceDistance: computeCameraDistance(frame).surfaceDistance,
    }));
    const computeMaxMinRatio = (values) => Math.max(...values) / Math.min(...values);
    // Where the path grazes the surface, `MAX_SLOWDOWN` limits the slowdown.
    const [unobstructed, grazing] = [true, false].map((isUnobstructed) =>
      steps.filter(
        ({ remainingDistance, surfaceDistance }) => remainingDistance < 6 * surfaceDistance === isUnobstructed,
      ),
    );
    expect(frames.at(-1).camera).toEqual(end.camera);
    expect(unobstructed.length).toBeGreaterThan(100);
    expect(grazing.length).toBeGreaterThan(1);
    expect(
      computeMaxMinRatio(unobstructed.map(({ length, surfaceDistance }) => length / surfaceDistance)),
    ).toBeLessThan(2);
    expect(computeMaxMinRatio(grazing.map(({ length, remainingDistance }) => length / remainingDistance))).toBeLessThan(
      2,
    );
  });

  test('has a continuous velocity at a keyframe', () => {
    const corners = [
      [30, 0, 0],
      [30, 0, 30],
      [0, 0, 40],
    ];
    const sampleFrame = createSampler(
      'mandelbox',
      corners.map((position, index) => ({ time: 4 * index, camera: { position } })),
    );
    const [before, at, after] = [3.999, 4, 4.001].map((time) => sampleFrame(time).camera.position.map(Number));
    expect(at).toEqual(corners[1]);
    expect(computeDistance(before, at)).toBeGreaterThan(0.003);
    expect(
      computeDistance(
        at,
        at.map((_, axis) => (before[axis] + after[axis]) / 2),
      ),
    ).toBeLessThan(0.01 * computeDistance(before, at));
  });

  test('rotates along the shorter arc', () => {
    const values = [
      [0, 0, 0, 2],
      [0, -1, 0, -1],
    ];
    const sampleFrame = createSampler(
      'mandelbox',
      values.map((quaternion, time) => ({ time, camera: { quaternion } })),
    );
    expect(sampleFrame(0.5).camera.quaternion).toEqual(
      [0, Math.sin(Math.PI / 8), 0, Math.cos(Math.PI / 8)].map((component) => expect.closeTo(component, 9)),
    );
  });
});

describe('createAnimationSampler on a parameter', () => {
  test('passes through its keyframes and never overshoots them', async () => {
    const keys = fc.uniqueArray(fc.tuple(fc.integer({ min: 1, max: 50 }), fc.integer({ min: -999, max: 999 })), {
      minLength: 2,
      selector: ([time]) => time,
    });
    await expectProperty(
      fc.property(keys, fc.constantFrom(0, 0.3, 100), (unordered, ease) => {
        const sampleFrame = createSampler(
          'mandelbrot',
          unordered.map(([time, rotation]) => ({ time, view: { rotation } })),
          { ease },
        );
        const ordered = unordered.toSorted(([a], [b]) => a - b);
        for (const [index, [end, to]] of ordered.entries()) {
          const [start, from] = ordered[index - 1] ?? [0, 0];
          const values = createTimes(end - start, 8).map((time) => sampleFrame(start + time).view.rotation);
          expect(values.at(-1)).toBe(to);
          expect(computeDifferences(values).every((step) => step * (to - from) >= -1e-9)).toBe(true);
        }
      }),
      40,
    );
  });

  test('interpolates between the keyframes that specify it, ignoring the others', () => {
    const sampleFrame = createSampler(
      'mandelbrot',
      [
        { time: 0, view: { radius: '1' } },
        { time: 1, view: { rotation: 90 }, look: { smooth: false } },
        { time: 4, view: { radius: '1e-8' } },
      ],
      { ease: 0 },
    );
    expect(sampleFrame(0.5)).toMatchObject({ view: { radius: '0.1', rotation: 45 }, look: { smooth: true } });
    expect(sampleFrame(2)).toMatchObject({ view: { radius: '1e-4', rotation: 90 }, look: { smooth: false } });
  });

  test('interpolates according to its kind, and returns a valid preset', () => {
    const createFlatPalette = (colour, count) => ({
      stops: createTimes(0.5, count).map((position) => ({ position, colour })),
    });
    const sample2D = createSampler(
      'mandelbrot',
      [
        {
          time: 0,
          maxIterations: 100,
          julia: { re: '0.1000000000000000000002' },
          palette: createFlatPalette('#000000', 1),
          look: { paper: '#000000' },
        },
        {
          time: 2,
          maxIterations: 201,
          julia: { re: '0.1000000000000000000004' },
          palette: createFlatPalette('#ffffff', 2),
          look: { paper: '#ffffff' },
        },
        { time: 3, julia: null },
      ],
      { ease: 0 },
    );
    const midGrey = '#636363'; // Oklab's L = 0.5.
    expect(sample2D(1)).toMatchObject({
      maxIterations: 151,
      julia: { re: '0.1000000000000000000003' },
      look: { paper: midGrey },
    });
    expect(new Set(sample2D(1).palette.stops.map(({ colour }) => colour))).toEqual(new Set([midGrey]));
    expect([sample2D(2.9).julia.im, sample2D(3).julia]).toEqual(['0.156', undefined]);

    const sample3D = createSampler(
      'mandelbox',
      [
        { time: 2, formulas: [{ scale: 3, count: 4 }] },
        { time: 3, formulas: [{ id: 'mandelbulb' }] },
      ],
      { ease: 0 },
    );
    expect([sample3D(1), sample3D(2.5), sample3D(3)].map(({ formulas }) => formulas[0])).toMatchObject([
      { scale: 2.5, count: 3 },
      { scale: 3 },
      { id: 'mandelbulb' },
    ]);
    for (const frame of createTimes(3, 12).flatMap((time) => [sample2D(time), sample3D(time)]))
      expect(parsePreset(frame)).toEqual(frame);
  });

  test('jumps between two keyframes with the same time', () => {
    const sampleFrame = createSampler(
      'mandelbrot',
      [
        [1, 10],
        [1, 50],
        [2, 60],
      ].map(([time, rotation]) => ({ time, view: { rotation } })),
      { ease: 0 },
    );
    expect([0.5, 1, 1.5].map((time) => sampleFrame(time).view.rotation)).toEqual([5, 50, 55]);
  });
});

test('createAnimationSampler sets look.offset to the integral of look.cycling', () => {
  expect(createSampler('mandelbrot', [{ time: 9 }], {}, { look: { cycling: 0.1 } })(3).look.offset).toBeCloseTo(0.3);
  const sampleFrame = createSampler('mandelbrot', [{ time: 2, look: { cycling: 0.2 } }], { ease: 0 });
  expect([1, 2, 3].map((time) => sampleFrame(time).look.offset)).toEqual(
    [0.05, 0.2, 0.4].map((values) => expect.closeTo(values)),
  );
});

test.for([
  [{ view: { radius: '-1' } }, /^animation.keyframes.1: view.radius: /],
  [{ view: { raduis: '1' } }, /^animation.keyframes.1: unknown key "view.raduis"/],
  [{ camera: { fov: 30 } }, /^animation.keyframes.1: unknown key "camera"/],
  [{ scene: 'mandelbox' }, /^animation.keyframes.1: scene: /],
])('createPreset rejects the keyframe %j with its path', ([keyframe, message]) => {
  expect(() => createSampler('mandelbrot', [{ time: 2 }, { time: 1, ...keyframe }])).toThrow(message);
});

describe('editing', () => {
  test('ensureInitialKeyframe adds only the animated parameters at time 0', () => {
    const preset = createPreset('mandelbrot', {
      animation: { keyframes: [{ time: 2, view: { radius: '0.5' }, julia: {} }] },
    });
    expect(ensureInitialKeyframe(preset)[0]).toEqual({ time: 0, view: { radius: preset.view.radius }, julia: null });
  });

  test('insertKeyframe captures the view without the texture source', () => {
    const preset = createPreset('mandelbrot');
    const picture = { ...preset.look.picture, source: `data:image/png;base64,iVBORw0KGgo${'A'.repeat(33)}` };
    const keyframes = insertKeyframe({ ...preset, look: { ...preset.look, picture } }, 0);
    expect(JSON.stringify(keyframes)).not.toContain('AAAA');
    expect(createSampler('mandelbrot', keyframes, {}, { view: { radius: '9' } })(0)).toEqual(preset);
  });

  test('insertKeyframe applies a texture chosen after the first keyframe to every frame', () => {
    const before = createPreset('mandelbrot');
    const source = `data:image/png;base64,iVBORw0KGgo${'A'.repeat(33)}`;
    const look = { picture: { source } };
    const after = createPreset('mandelbrot', { look, animation: { keyframes: insertKeyframe(before, 0) } });
    const sampleFrame = createSampler('mandelbrot', insertKeyframe(after, 3), {}, { look });
    expect([0, 3].map((time) => sampleFrame(time).look.picture.source)).toEqual([source, source]);
  });

  /** Returns the sampler of `views` inserted as keyframes at intervals of two seconds. */
  function createSamplerFromViews(...views) {
    const add = (keyframes, view, index) =>
      insertKeyframe(createPreset('mandelbox', { ...view, animation: { keyframes } }), 2 * index);
    return createSampler('mandelbox', views.reduce(add, []), {}, views.at(-1));
  }

  test('insertKeyframe keeps a disabled nested parameter disabled from its keyframe onwards', () => {
    const sampleFrame = createSamplerFromViews({ cut: { x: {} } }, {}, { cut: { y: {} } });
    expect([0, 2, 4].map((time) => Object.keys(sampleFrame(time).cut))).toEqual([['x'], [], ['y']]);
  });

  test('createAnimationSampler interpolates an unset slider from the default in its code', () => {
    const code = 'const size = 0.5; // slider 0 to 1';
    const [untouched, moved] = [{}, { size: 1 }].map((values) => ({ distanceFunction: { code, values } }));
    const sampleSizes = (sampleFrame) => [1, 2, 3].map((time) => sampleFrame(time).distanceFunction.values.size);
    expect(sampleSizes(createSamplerFromViews(untouched, untouched, moved))).toEqual([0.5, 0.5, 0.75]);
    expect(sampleSizes(createSampler('mandelbox', [{ time: 2, ...moved }], {}, untouched))).toEqual([0.75, 1, 1]);
  });

  test('recordingToKeyframes keeps pauses and trims the idle time at both ends', () => {
    const home = createPreset('mandelbrot');
    const [a, b, c] = ['1', '2', '3'].map((radius) => ({ ...home, view: { ...home.view, radius } }));
    const keyframes = recordingToKeyframes([a, a, b, b, b, c, c].map((preset, time) => ({ time, preset })));
    expect(keyframes).toEqual(
      [
        [0, a],
        [1, b],
        [3, b],
        [4, c],
      ].map(([time, { view }]) => ({ time, view })),
    );
  });
});
