import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { createCpuClearanceQuery } from '../../src/animation/planning/clearance.ts';
import { createFlight } from '../../src/animation/planning/flight.ts';
import { planPath } from '../../src/animation/planning/plan-path.ts';
import { createAnimationSampler } from '../../src/animation/sampler.ts';
import { createZoomFromHome } from '../../src/animation/zoom-from-home.ts';
import { computeCameraDistance } from '../../src/camera/camera-distance.ts';
import { computeDistance } from '../../src/camera/pose.ts';
import { runSearch } from '../../src/math/search.ts';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import { sampleWithSeed } from '../support/random.ts';

const readGalleryPreset = (name) => parsePreset(JSON.parse(readFileSync(`public/gallery/${name}.json`, 'utf8')));

const measureCamera = (preset, camera) => ({ camera, ...computeCameraDistance({ ...preset, camera }) });

/** Whether the spheres of the distance estimate cover a path, so that no wall can lie between two samples. */
function isPathCovered(preset, sampleCamera, duration) {
  const measure = (time) => ({ time, ...measureCamera(preset, sampleCamera(time)) });
  function isCovered(from, to, depth) {
    if (from.isInside || to.isInside || depth > 20) return false;
    const distance = computeDistance(from.camera.position, to.camera.position);
    if (distance <= from.surfaceDistance + to.surfaceDistance) return true;
    const middle = measure((from.time + to.time) / 2);
    return isCovered(from, middle, depth + 1) && isCovered(middle, to, depth + 1);
  }
  const samples = range(101).map((index) => measure((duration * index) / 100));
  return samples.slice(1).every((sample, index) => isCovered(samples[index], sample, 0));
}

const menger = createPreset('mandelbox', { formulas: [{ id: 'menger' }], iterations: 12, marching: { stepSize: 0.5 } });

test.for([
  ['a Menger sponge', menger, 1],
  ['a Mandelbulb', readGalleryPreset('reef'), 0.9],
  ['a Mandelbox of scale −1.7', createPreset('mandelbox', { formulas: [{ scale: -1.7 }] }), 2.3],
])('planPath connects random points around %s without entering it', async ([, preset, extent]) => {
  const coordinate = fc.integer({ min: -1000, max: 1000 }).map((value) => String((value * extent) / 1000));
  const queryClearance = createCpuClearanceQuery(preset);
  const cameras = (await sampleWithSeed(fc.tuple(coordinate, coordinate, coordinate), 200))
    .filter((position) => queryClearance(position) > 0.01)
    .slice(0, 7)
    .map((position) => ({ ...preset.camera, position }));
  const paths = cameras.slice(1).map((to, index) => {
    const path = runSearch(planPath(cameras[index].position, to.position), queryClearance);
    const { sampleCamera, duration } = createFlight(cameras[index], to, path);
    expect([sampleCamera(0).position, sampleCamera(duration).position]).toEqual([cameras[index].position, to.position]);
    expect(isPathCovered(preset, sampleCamera, duration)).toBe(true);
    return path;
  });
  expect(paths.filter((path) => path.length > 2).length).toBeGreaterThan(1);
});

test('planPath finds no path into a closed cavity', () => {
  const shell = createPreset('mandelbox', {
    formulas: [{ id: 'difs-sphere', innerRadius: 0.8, addX: 0 }],
    iterations: 1,
  });
  const queryClearance = createCpuClearanceQuery(shell);
  const [inside, outside] = [0.1, 5].map((x) => [String(x), '0', '0']);
  expect([inside, outside].every((position) => queryClearance(position) > 0)).toBe(true);
  expect(runSearch(planPath(inside, outside), queryClearance)).toBeUndefined();
});

test.for([
  ['in a side tunnel', { ...menger, camera: { ...menger.camera, position: ['0.66', '0.68', '0.1'] } }],
  ['facing away from the shape', createPreset('mandelbox', { camera: { position: [-6.5, -1, -2] } })],
  ['at a depth of 1e-30', readGalleryPreset('deep-facade')],
])('createZoomFromHome reaches a camera %s without entering the solid', ([, preset]) => {
  const keyframes = createZoomFromHome(preset, 10);
  const sampleFrame = createAnimationSampler({ ...preset, animation: { ease: 1, keyframes } });
  expect(sampleFrame(10).camera).toEqual(preset.camera);
  expect(computeCameraDistance(sampleFrame(0)).surfaceDistance).toBeGreaterThan(0.5);
  expect(isPathCovered(preset, (time) => sampleFrame(time).camera, 10)).toBe(true);
});
