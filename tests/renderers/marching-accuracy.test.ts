import { readFileSync } from 'node:fs';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { compileEstimator } from '../../src/formulas/3d/js/estimator.ts';
import { parsePreset } from '../../src/presets/preset.ts';
import { createPinholeRay } from '../support/mandelbox-oracle.ts';
import { openMandelboxRenderer } from '../support/mandelbox-renderer.ts';

const harness = openMandelboxRenderer();
const FRAME = { width: 24, height: 24 };
/** The frame whose pixels are the unit of the hit epsilon and of the depth error. */
const REFERENCE_SIZE = { width: 135, height: 135 };

/** Searches `[near, far]` in f64, in steps of half an epsilon or a tenth of the estimate. Returns −1 for a miss. */
function searchDepth(preset, estimate, direction, pixelSize, [near, far]) {
  const eye = new Vector3(...preset.camera.position.map(Number));
  for (let depth = near; depth < far;) {
    const epsilon = preset.marching.hitEpsilon * pixelSize * depth;
    const point = eye.clone().addScaledVector(direction, depth).toArray();
    const { distance, isSolid } = estimate(point, epsilon, preset.marching.side);
    if (isSolid || distance < epsilon) return depth;
    depth += Math.max(epsilon / 2, Math.min(distance, 0.2) / 10);
  }
  return -1;
}

test.for([
  ['rose-window', [0.3, 2]],
  ['armillary', [1, 3.6]],
])('over 97 in 100 of the depths of %s are within 2 pixels of a brute-force search', async ([name, range]) => {
  const source = JSON.parse(readFileSync(`public/gallery/${name}.json`, 'utf8'));
  const preset = parsePreset({ ...source, referenceSize: REFERENCE_SIZE });
  const estimate = compileEstimator(preset, preset.iterations);
  const { pixelSize } = createPinholeRay(preset, REFERENCE_SIZE, 0, 0);
  const depths = await harness.renderDepths(preset, FRAME);
  const matches = Array.from(depths).flatMap((depth, index) => {
    const { direction } = createPinholeRay(preset, FRAME, index % FRAME.width, Math.floor(index / FRAME.width));
    const expected = searchDepth(preset, estimate, direction, pixelSize, range);
    return depth < 0 && expected < 0 ? [] : [Math.abs(depth - expected) < 2 * pixelSize * expected];
  });
  expect(matches.length).toBeGreaterThan(200);
  expect(matches.filter(Boolean).length / matches.length).toBeGreaterThan(0.97);
});
