import { expect, test } from 'vitest';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { createPreset } from '../../src/presets/preset.ts';

/** On the negative x axis, one step raises the radius r to `power`, so ln ρ / |∇ ln ρ| is r·ln r. */
function estimateAtRadius(radius, power) {
  const formulas = [{ id: 'riemann', power, radiusShift: 0, shiftX: 0 }];
  return createCpuEstimator(createPreset('mandelbox', { formulas }), 10)([-radius, 0, 0], 1e-6).distance;
}

test.for([10, 60, 150])('the estimate of the Riemann bulb at power %i is r·ln r', (power) => {
  expect(estimateAtRadius(3, power)).toBeCloseTo(3 * Math.log(3), 3);
});

test('a point is solid where Mandelbulb3D’s finite differences overflow f64', () => {
  expect(estimateAtRadius(3, 170)).toBeLessThan(1e-6);
});
