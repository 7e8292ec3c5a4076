import { afterAll, expect, test } from 'vitest';
import { computeCameraDistance } from '../../src/camera/camera-distance.ts';
import { computeDistance } from '../../src/camera/pose.ts';
import { SOFTWARE_EFFORT } from '../../src/explore/effort.ts';
import { findViews } from '../../src/explore/find-views.ts';
import { mutatePreset } from '../../src/explore/mutation/mutate.ts';
import { DEFAULT_MUTATION_SETTINGS } from '../../src/explore/mutation/settings.ts';
import { measureParent } from '../../src/explore/mutation/shape-search.ts';
import { createLookAt } from '../../src/math/orientation.ts';
import { Random } from '../../src/math/random.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { GpuProber } from '../../src/renderers/probes/gpu-prober.ts';
import { openTestHost } from '../support/gpu.ts';
import deepFacade from '../../public/gallery/deep-facade.json' with { type: 'json' };
import { measureCoverage } from './coverage.ts';

const prober = new GpuProber((await openTestHost()).gpuRenderer);
afterAll(() => prober.dispose());

/** `SOFTWARE_EFFORT` renders no thumbnails. */
const createRequest = (count) => ({
  count,
  aspect: 16 / 9,
  effort: SOFTWARE_EFFORT,
  random: new Random(1),
  prober,
  thumbnails: { precompile() {} },
});

const createBulb = (parameters) =>
  createPreset('mandelbox', {
    formulas: [{ id: 'mandelbulb' }],
    iterations: 8,
    marching: { stepSize: 0.5 },
    camera: { position: [1.2, 0.8, 2], quaternion: createLookAt([1.2, 0.8, 2], [0, 0, 0]) },
    ...parameters,
  });

async function mutateOnce(parent, targets) {
  const children = [];
  const settings = { ...DEFAULT_MUTATION_SETTINGS, targets };
  await mutatePreset(parent, { ...createRequest(2), settings, onChild: (child) => children.push(child) });
  return children;
}

test('scoreView prefers a Mandelbulb to a blob, and to the same shape in a corner of the frame', async () => {
  const score = async (preset) => (await prober.run(measureParent(preset, 16 / 9))).view.score;
  const offCentre = { position: [1.2, 0.8, 2], quaternion: createLookAt([1.2, 0.8, 2], [1.2, -0.6, 0]) };
  const bulbScore = await score(createBulb());
  expect(await score(createBulb({ julia: [0, 0, 0] }))).toBeLessThan(bulbScore / 2);
  expect(await score(createBulb({ camera: offCentre }))).toBeLessThan(bulbScore / 2);
});

test('mutatePreset frames the children of a parent whose camera is in the solid', async () => {
  const children = await mutateOnce(createBulb({ camera: { position: [0, 0, 0] } }), ['parameters']);
  expect(children.map((child) => computeCameraDistance(child).isInside)).toEqual([false, false]);
  for (const child of children) expect(measureCoverage(child)).toBeGreaterThan(0.12);
});

test('mutatePreset reports a shape that has no visible variation', () =>
  expect(mutateOnce(createBulb({ cut: { x: { position: -50 } } }), ['parameters'])).rejects.toThrow(
    /too few variations/,
  ));

test('findViews stays at the scale of a camera that is 1e-30 from the surface', async () => {
  const preset = createPreset('mandelbox', deepFacade);
  const views = await findViews(preset, 'near', createRequest(2));
  expect(views).toHaveLength(2);
  for (const view of views) {
    const { isInside, surfaceDistance } = computeCameraDistance(view);
    expect(isInside).toBe(false);
    expect(Math.log10(surfaceDistance)).toBeGreaterThan(-33);
    expect(computeDistance(view.camera.position, preset.camera.position)).toSatisfy(
      (distance) => distance > 0 && distance < 1e-27,
    );
  }
});
