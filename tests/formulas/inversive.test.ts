import { expect, test } from 'vitest';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { createPreset } from '../../src/presets/preset.ts';

function estimateDistance(slot, iterations, point) {
  return createCpuEstimator(createPreset('mandelbox', { formulas: [slot] }), iterations)(point, -Infinity).distance;
}

// By the Soddy–Gosset theorem, the two spheres that touch four mutually tangent ones have curvatures that sum to theirs.
const FIRST_CURVATURE = 1 / (Math.sqrt(6) - 2);
const SECOND_RADIUS = 1 / (3 * FIRST_CURVATURE - 1 - FIRST_CURVATURE);

test('the Apollonian gasket has the sphere between three of the first spheres and the unit sphere', () => {
  const estimateOnDiagonal = (radius) =>
    estimateDistance({ id: 'apollonian' }, 2, Array(3).fill(radius / Math.sqrt(3)));
  const diameter = [1 - 2 * SECOND_RADIUS, 1];
  expect(diameter.map(estimateOnDiagonal)).toEqual([expect.closeTo(0, 9), expect.closeTo(0, 9)]);
  expect([1 - SECOND_RADIUS, 1.01].map(estimateOnDiagonal).map(Math.sign)).toEqual([-1, 1]);
});

test('the Apollonian gasket has no surface at the centre of an inversion', () => {
  expect(estimateDistance({ id: 'apollonian' }, 6, [1.732, 1.732, 1.733])).toBeGreaterThan(1);
});

// For the trace 2, the limit set's section at z = 0 has Ford circles: one of radius 1/4 touches y = 0 at each even x.
test.for([0, 2, -4])('the Kleinian group of trace 2 has a ball of radius 1/4 on the floor at x = %i', (x) => {
  const slot = { id: 'kleinian', traceReal: 2, traceImaginary: 0, inversionRadius: 0 };
  const estimateAtOffset = (offset) => estimateDistance(slot, 2, [x + offset, 0.25, 0]);
  expect(estimateAtOffset(0.25)).toBeCloseTo(0, 9);
  expect([0.24, 0.26].map(estimateAtOffset).map(Math.sign)).toEqual([-1, 1]);
});

test('the pseudo-Kleinian draws only the disc of its last iteration', () => {
  // The first iteration maps this point of the plane y = 0 to the radius 2, outside the disc. The fold returns it.
  const slot = { id: 'pseudo-kleinian', fold: [1.2, 1.2, 1.2], size: 0.25, thickness: 0 };
  const estimateAfter = (iterations) => estimateDistance(slot, iterations, [0.125, 0, 0]);
  expect([estimateAfter(1), estimateAfter(2)]).toEqual([expect.closeTo((2 - 0.92784) / 16, 9), 0]);
});
