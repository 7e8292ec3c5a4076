import { beforeAll, expect, test, vi } from 'vitest';
import { getDevice } from '../../src/materials/gpu/buffer.ts';
import { openFrameSource } from '../../src/output/video/frame-source.ts';
import { planZoom } from '../../src/output/video/zoom-plan.ts';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { computeMeanAbsoluteError, openExporter } from '../support/exporter.ts';
import { openTestHost } from '../support/gpu.ts';

const SIZE = { width: 64, height: 36 };
const FULL_HD = { width: 1920, height: 1080 };

let host;
beforeAll(async () => void (host = await openTestHost()));

function createJob(from, to, base = {}, settings = {}) {
  const keyframes = [
    { time: 0, ...from },
    { time: 60, ...to },
  ];
  const preset = createPreset('mandelbrot', { ...base, animation: { fps: 60, ease: 0, keyframes } });
  return { preset, size: SIZE, samples: 4, ...settings };
}

const RELIEF = { relief: { strength: 1, width: 100 }, distance: { shading: 0.7, shadingWidth: 20 }, cycling: 0.1 };
const DEEP = { view: { re: '0', im: '1', radius: '1e-100' } };

test.for([
  [
    'to 1e-100 with rotation',
    createJob({ view: { ...DEEP.view, radius: '2' } }, { view: { ...DEEP.view, rotation: 500 } }, { look: RELIEF }),
  ],
  [
    'that is mirrored, stretched and off centre',
    createJob(
      {},
      { view: { re: '-1.25', im: '0.3', radius: '0.02' } },
      { look: RELIEF, view: { rotation: 30, mirror: true, stretch: 0.4, stretchAngle: 20 } },
    ),
  ],
  [
    'of a hybrid with an orbit statistic',
    createJob(
      { view: { radius: '0.045' } },
      { view: { radius: '0.015', rotation: 70 } },
      {
        hybrid: [{ id: 'mandelbrot' }, { id: 'tricorn' }],
        view: { re: '0.5', im: '0.5' },
        maxIterations: 100,
        orbitStatistic: { density: 2, memory: 4, relief: 0.5 },
      },
    ),
  ],
  [
    'out of a Julia set',
    createJob(
      { view: { radius: '1e-3' } },
      { view: { radius: '2' } },
      { julia: { re: '-0.12', im: '0.75' }, view: { re: '-0.2769', im: '0.4827' }, look: RELIEF },
    ),
  ],
])('openFrameSource matches independently rendered frames in a zoom %s', async ([, job]) => {
  const [exporter, referenceExporter] = [openExporter(host, 'mandelbrot'), openExporter(host, 'mandelbrot')];
  const setPreset = vi.spyOn(exporter.renderer, 'setPreset');
  const source = await openFrameSource(exporter, job);
  const sampleAnimation = createAnimationSampler(job.preset);
  for (const time of [0, 23, 60]) {
    const [frame, expected] = [
      await source.renderFrame(sampleAnimation(time)),
      await referenceExporter.renderTile(sampleAnimation(time), createFullViewport(SIZE, 8)),
    ];
    expect(computeMeanAbsoluteError(frame.rgba, expected.rgba), `at ${time} s`).toBeLessThan(2.5);
  }
  expect(new Set(setPreset.mock.calls.map(([, { polar }]) => polar))).toEqual(new Set([true]));
  source.dispose();
});

test('the fit of an orbit statistic does not flicker between the frames of a zoom', async () => {
  const view = { re: '-0.10109636384562216', im: '0.9562865108091415' };
  const base = { view, maxIterations: 200, look: { relief: { strength: 0 } }, orbitStatistic: { blend: 'normal' } };
  const job = createJob({ view: { radius: '1e-4' } }, { view: { radius: '1e-5' } }, base, {
    size: { width: 192, height: 108 },
  });
  const source = await openFrameSource(openExporter(host, 'mandelbrot'), job);
  const sampleAnimation = createAnimationSampler(job.preset);
  const meanLevels = [];
  for (let step = 0; step < 8; step++) {
    const { rgba } = await source.renderFrame(sampleAnimation(0.3 * step));
    meanLevels.push(rgba.reduce((sum, value, index) => (index % 4 === 0 ? sum + value : sum), 0) / (rgba.length / 4));
  }
  source.dispose();
  const secondDifferences = meanLevels
    .slice(2)
    .map((level, index) => Math.abs(level - 2 * meanLevels[index + 1] + meanLevels[index]));
  expect(Math.max(...secondDifferences)).toBeLessThan(0.5);
});

test('planZoom covers every pixel of a zoom to 1e-100 with under a quarter of the results of its frames', () => {
  const { layouts } = planZoom(
    createJob({ view: { radius: '2' } }, { view: { radius: '1e-100' } }, {}, { size: FULL_HD, samples: 1 }),
  );
  expect([layouts[0].outerRadius, layouts[0].innerRadius]).toEqual([Math.hypot(960, 540), layouts[1].outerRadius]);
  for (const { columns, outerRadius } of layouts) expect(columns).toBeGreaterThanOrEqual(2 * Math.PI * outerRadius);
  const results = (Math.log(2e100) * layouts[0].columns ** 2) / (2 * Math.PI);
  expect(results).toBeLessThan((3601 * 1920 * 1080) / 4);
});

const createFullHdJob = (samples) =>
  createJob({ view: { radius: '2' } }, { view: { radius: '1e-100' } }, {}, { size: FULL_HD, samples });

test.each([1, 8, 256])('planZoom keeps a 1080p zoom of %i samples under 400 MB', (samples) => {
  expect(16 * planZoom(createFullHdJob(samples)).resultCount).toBeLessThan(400e6);
});

test('planZoom lowers the samples to fit a buffer limit, down to one per pixel', () => {
  const minBytes = 16 * planZoom(createFullHdJob(1)).resultCount;
  expect(16 * planZoom(createFullHdJob(8)).resultCount).toBeGreaterThan(minBytes);
  expect(16 * planZoom(createFullHdJob(8), minBytes).resultCount).toBeLessThanOrEqual(minBytes);
  expect(planZoom(createFullHdJob(8), minBytes - 1)).toBeUndefined();
});

test('openFrameSource retries with a smaller map when an allocation fails', async () => {
  const exporter = openExporter(host, 'mandelbrot');
  const device = getDevice(host.gpuRenderer);
  const popErrorScope = device.popErrorScope.bind(device);
  using _failure = vi
    .spyOn(device, 'popErrorScope')
    .mockImplementationOnce(() => popErrorScope().then(() => ({ message: 'out of memory' })));
  const pinReference = vi.spyOn(exporter.renderer, 'pinReference');
  const job = createJob({}, { view: { radius: '1e-3' } }, {}, { samples: 16 });
  (await openFrameSource(exporter, job)).dispose();
  expect(pinReference.mock.lastCall[1].frame.width).toBeLessThan(planZoom(job).layouts[1].columns);
});

test.for([
  ['pans far', createJob({ view: { radius: '1e-3' } }, { view: { re: '0', radius: '1e-6' } })],
  ['changes its Julia constant', createJob({ julia: {} }, { julia: { re: '0' }, view: { radius: '1e-6' } })],
  ['does not zoom', createJob({}, { view: { rotation: 90 } })],
  ['zooms too fast for maps to save work', createJob({}, { view: { radius: '1e-2000' } })],
  ['uses the exact engine', createJob({}, { view: { radius: '1e-6' } }, { engine: 'exact' })],
])('planZoom returns undefined for an animation that %s', ([, job]) => {
  expect(planZoom(job)).toBeUndefined();
});
