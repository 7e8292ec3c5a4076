import { Vector3 } from 'three';
import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { getBucketCount } from '../../src/materials/mandelbox/marching/buckets.ts';
import { isContinuousChange } from '../../src/camera/continuity.ts';
import { rotateCamera, createYawPitchRoll } from '../../src/camera/pose.ts';
import { resolveView3D } from '../../src/camera/resolved-view.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { BatchRunner } from '../../src/renderers/mandelbox/batch-runner.ts';
import { ProgressiveDisplay } from '../../src/renderers/mandelbox/progressive-display.ts';
import { FrameBudget } from '../../src/renderers/mandelbox/frame-budget.ts';
import {
  BEST_QUALITY,
  chooseQuality,
  scaleFrame,
  getReprojectionWork,
  getWorkPerPixel,
} from '../../src/renderers/mandelbox/quality.ts';
import { SampleSchedule } from '../../src/renderers/mandelbox/sample-schedule.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { expectProperty } from '../support/random.ts';

vi.mock('../../src/renderers/mandelbox/upscaler.ts', () => ({
  Upscaler: class {
    upscaleTo() {}
  },
}));

const { reprojectFrame } = vi.hoisted(() => ({ reprojectFrame: vi.fn(() => 1) }));
vi.mock('../../src/renderers/mandelbox/reprojector.ts', () => ({
  Reprojector: class {
    renderFrame = reprojectFrame;
    compile() {}
    releaseBuffers() {}
  },
}));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const preset = createPreset('mandelbox');
const FRAME = { width: 1920, height: 1080 };

/** Simulates 300 frames of camera motion. The browser delays each frame until the one before the last is complete. */
async function simulateFlight({ getRate, period = 16, pollInterval = 1 }) {
  let [busyUntil, busyBefore, quality] = [0, 0, BEST_QUALITY];
  const getReportDelay = () => Math.ceil(busyUntil / pollInterval) * pollInterval - performance.now();
  const frameBudget = new FrameBudget({
    submit() {},
    onSubmittedWorkDone: () => new Promise((resolve) => setTimeout(resolve, getReportDelay())),
  });
  const frames = [];
  for (let index = 0; index < 300; index++) {
    const start = performance.now();
    frameBudget.recordFrame();
    busyBefore = busyUntil;
    if (!frameBudget.isBacklogged) {
      quality = chooseQuality(preset, FRAME, frameBudget.getBudget(frameBudget.frameMilliseconds), quality);
      const { width, height } = scaleFrame(FRAME, quality.scale);
      const work = width * height * getWorkPerPixel(preset, quality.effects);
      busyUntil = Math.max(busyUntil, start) + work / getRate(index);
      void frameBudget.trackSubmission(work);
    }
    const frameInterval = period * Math.max(1, Math.ceil((busyBefore - start) / period));
    frames.push({ ...quality, isOnTime: frameInterval === period && busyUntil !== busyBefore });
    await vi.advanceTimersByTimeAsync(frameInterval);
  }
  const steadyFrames = frames.slice(200);
  return {
    ...frames.at(-1),
    onTimeFraction: steadyFrames.filter(({ isOnTime }) => isOnTime).length / steadyFrames.length,
  };
}

test.for([
  ['all effects on a fast GPU', { getRate: () => 3e6 }, 'all', 1],
  ['no shadows on a mid-range GPU', { getRate: () => 4.5e5 }, 'occlusion', 1],
  ['a lower resolution on a slow GPU', { getRate: () => 3e4 }, 'none', 0.25],
  ['no effects at a high refresh rate', { getRate: () => 4.5e5, period: 7 }, 'none', 0.7],
  ['a lower resolution after throughput drops by 50x', { getRate: (frame) => (frame < 100 ? 3e6 : 6e4) }, 'none', 0.35],
  ['all effects despite a reporting latency of 100 ms', { getRate: () => 3e6, pollInterval: 100 }, 'all', 1],
])('chooseQuality with FrameBudget selects %s', async ([, gpu, effects, minScale]) => {
  const actual = await simulateFlight(gpu);
  expect(actual.effects).toBe(effects);
  expect(actual.scale).toBeGreaterThanOrEqual(minScale);
  expect(actual.onTimeFraction).toBeGreaterThan(0.95);
});

test('SampleSchedule.advance covers each sample of a tile once, within the budget', async () => {
  const lengths = fc.integer({ min: 1, max: 3000 });
  const tiles = fc.record({ x: lengths, y: lengths, width: lengths, height: lengths });
  await expectProperty(
    fc.property(tiles, fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1e5, max: 1e8 }), (tile, samples, budget) => {
      const schedule = new SampleSchedule({ frame: FRAME, tile, samples }, {}, 1);
      const bucketCounts = Array(samples).fill(0);
      while (!schedule.isFinished) {
        const work = schedule.advance(budget, ({ sample, firstBucket, bucketCount }) => {
          expect(firstBucket).toBe(bucketCounts[sample]);
          expect(bucketCount).toBeLessThanOrEqual(2048);
          bucketCounts[sample] += bucketCount;
        });
        expect(work).toBeLessThan(1.01 * budget);
      }
      expect(bucketCounts).toEqual(Array(samples).fill(getBucketCount(tile)));
    }),
    50,
  );
});

/** A queue on the fake clock. `rate` is its throughput, and `durations` has the time of each batch. */
function createFakeQueue(rate) {
  let busyUntil = 0;
  const queue = {
    rate,
    durations: [],
    submit() {},
    onSubmittedWorkDone: () => new Promise((resolve) => setTimeout(resolve, 1 + busyUntil - performance.now())),
    submitBatch(schedule, maxWork) {
      const work = schedule.advance(maxWork, () => {});
      queue.durations.push(work / queue.rate);
      busyUntil = Math.max(busyUntil, performance.now()) + work / queue.rate;
      return work;
    },
  };
  return queue;
}

const SKY_RATE = 4e5;

/** Returns the duration of each batch. */
async function runScheduleAtRate(runner, queue, rate, samples) {
  Object.assign(queue, { rate, durations: [] });
  const schedule = new SampleSchedule(createFullViewport(FRAME, samples), {}, 1);
  let isComplete = false;
  void runner.runSchedule(schedule, (maxWork) => queue.submitBatch(schedule, maxWork)).then(() => (isComplete = true));
  const hasCompleted = () => isComplete;
  while (!hasCompleted()) await vi.advanceTimersByTimeAsync(1000);
  expect(queue.durations).not.toHaveLength(0);
  return queue.durations;
}

test.for([200, 2000])('BatchRunner bounds the batches of a tile that costs %i times the last', async (costRatio) => {
  const queue = createFakeQueue();
  const runner = new BatchRunner(queue);
  await runScheduleAtRate(runner, queue, SKY_RATE, 16);
  expect(Math.max(...(await runScheduleAtRate(runner, queue, SKY_RATE / costRatio, 1)))).toBeLessThan(500);
});

test('BatchRunner needs two batches for a frame on a fast GPU, and then allows the frame in one', async () => {
  const queue = createFakeQueue();
  const runner = new BatchRunner(queue);
  await runScheduleAtRate(runner, queue, 4e6, 16);
  expect(await runScheduleAtRate(runner, queue, 4e6, 1)).toHaveLength(2);
  expect(runner.budget.getWork(100)).toBeGreaterThan(FRAME.width * FRAME.height);
});

const rotatePresetCamera = (from, yaw) => ({
  ...from,
  camera: rotateCamera(from.camera, createYawPitchRoll(from.camera, new Vector3(0, 1, 0), yaw, 0)),
});

/** Returns a function that runs a ProgressiveDisplay for `frameCount` display frames, on a fake queue. */
function createViewportDriver(queue) {
  const tileRenderer = {
    frameBudget: new FrameBudget(queue),
    framebuffer: { resize() {} },
    stopPathTracing() {},
    setView() {},
    createSchedule: (viewport, effects = 'all') => new SampleSchedule(viewport, {}, getWorkPerPixel(preset, effects)),
    submitBatch: queue.submitBatch,
  };
  const [display, raymarcher] = [
    new ProgressiveDisplay(tileRenderer),
    { isMaterialReady: false, compileMaterial() {} },
  ];
  return async (displayed, frameCount, compileMilliseconds = 0) => {
    const view = resolveView3D(displayed, FRAME);
    display.handleRequest();
    await vi.advanceTimersByTimeAsync(compileMilliseconds);
    let status;
    for (let index = 0; index < frameCount; index++) {
      status = display.renderFrame(raymarcher, view, createFullViewport(FRAME, 16));
      await vi.advanceTimersByTimeAsync(16);
    }
    return status;
  };
}

test('ProgressiveDisplay bounds the batches after a jump from the sky to a view that costs 200 times as much', async () => {
  const queue = createFakeQueue(SKY_RATE);
  const displayPreset = createViewportDriver(queue);
  await displayPreset(rotatePresetCamera(preset, Math.PI), 100);
  Object.assign(queue, { rate: SKY_RATE / 200, durations: [] });
  await displayPreset(preset, 200);
  expect(queue.durations.length).toBeGreaterThan(10);
  expect(Math.max(...queue.durations)).toBeLessThan(500);
});

test('ProgressiveDisplay finishes within four frames of a compilation on a fast GPU', async () => {
  const displayPreset = createViewportDriver(createFakeQueue(1e8));
  expect(await displayPreset(preset, 4, 200)).toEqual({ isFinished: true });
});

test('ProgressiveDisplay does not refine a view until it has been static', async () => {
  const queue = createFakeQueue(1e8);
  await createViewportDriver(queue)(preset, 4);
  expect(queue.durations).toHaveLength(1);
});

test('ProgressiveDisplay submits no batch of a view after the request for another', async () => {
  const queue = createFakeQueue(1e6);
  const displayPreset = createViewportDriver(queue);
  const pending = displayPreset(preset, 2, 200);
  await vi.waitUntil(() => queue.durations.length > 1, { interval: 1 });
  const batchCount = queue.durations.length;
  await Promise.all([displayPreset(preset, 0, 100), pending]);
  expect(queue.durations).toHaveLength(batchCount);
});

test('ProgressiveDisplay draws every frame of a flight at full quality on a fast GPU', async () => {
  const queue = createFakeQueue(3e6);
  const displayPreset = createViewportDriver(queue);
  await displayPreset(preset, 100);
  queue.durations = [];
  for (let index = 0; index < 20; index++) await displayPreset(rotatePresetCamera(preset, 0.05 * index), 1);
  const frameWork = new SampleSchedule(createFullViewport(FRAME), {}, getWorkPerPixel(preset, 'all')).workPerSample;
  expect(queue.durations).toEqual(Array(20).fill(expect.closeTo(frameWork / queue.rate)));
});

test.for([
  ['a rotation', (from) => rotatePresetCamera(from, 0.02), true],
  ['a jump', (from) => rotatePresetCamera(from, 1), false],
  ['a change of shape', (from) => ({ ...from, bailout: from.bailout + 1 }), false],
  ['a change of the field of view', (from) => ({ ...from, camera: { ...from.camera, fov: 61 } }), false],
])('ProgressiveDisplay decides whether to reproject %s on a slow GPU', async ([, edit, isReprojected]) => {
  const displayPreset = createViewportDriver(createFakeQueue(3e4));
  const rotated = rotatePresetCamera(preset, 0.02);
  for (const displayed of [preset, rotated]) await displayPreset(displayed, 1);
  await vi.dynamicImportSettled();
  reprojectFrame.mockClear();
  await displayPreset(edit(rotated), 1);
  expect(reprojectFrame).toHaveBeenCalledTimes(Number(isReprojected));
});

test('chooseQuality keeps the effects of a reprojected frame, and stays within the budget', () => {
  const budget = 0.5 * FRAME.width * FRAME.height;
  const quality = chooseQuality(preset, FRAME, budget, BEST_QUALITY, true);
  const { width, height } = scaleFrame(FRAME, quality.scale);
  expect(quality).toMatchObject({ effects: 'all', reprojectedScale: 3 * quality.scale });
  expect(width * height * getWorkPerPixel(preset, 'all') + getReprojectionWork(FRAME, quality)).toBeLessThan(budget);
});

test.for([
  ['a small rotation', rotatePresetCamera(preset, 0.1), true],
  ['a small translation', { camera: { position: [11, 8, 12.9] } }, true],
  ['a slider step', { formulas: [{ scale: 2.05 }] }, true],
  ['a change of lighting', { lighting: { exposure: 3 } }, true],
  ['a large rotation', rotatePresetCamera(preset, 1), false],
  ['a jump to the surface', { camera: { position: [6.01, 1, 1] } }, false],
  ['another scale', { formulas: [{ scale: -1.5 }] }, false],
  ['a smaller hit epsilon', { marching: { hitEpsilon: 0.05 } }, false],
  ['Julia mode', { julia: [1, 1, 1] }, false],
])('isContinuousChange classifies %s', ([, parameters, expected]) => {
  const [previous, next] = [preset, createPreset('mandelbox', parameters)].map((each) => resolveView3D(each, FRAME));
  expect(isContinuousChange(previous, next)).toBe(expected);
});
