import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createCpuEstimator } from '../../src/formulas/3d/cpu-estimator.ts';
import { computeBoundingCube } from '../../src/materials/mandelbox/marching/bounding-cube.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { expectProperty } from '../support/random.ts';

const arbitraryBetween = (min, max) =>
  fc.integer({ min: 100 * min, max: 100 * max }).map((hundredths) => hundredths / 100);

test('outside computeBoundingCube, the estimate is at least the excess over the margin', async () => {
  const boxes = fc.record({
    id: fc.constant('mandelbox'),
    scale: fc.oneof(arbitraryBetween(-5, -1.25), arbitraryBetween(1.25, 5)),
    foldingLimit: arbitraryBetween(0, 2),
    minRadius2: arbitraryBetween(0, 0.5),
    fixedRadius2: arbitraryBetween(0.5, 9),
  });
  const fractions = fc.tuple(arbitraryBetween(-1, 1), arbitraryBetween(-1, 1));
  const iterationCounts = fc.integer({ min: 1, max: 40 });
  await expectProperty(
    fc.property(boxes, iterationCounts, fractions, arbitraryBetween(-5, 1), (box, iterations, [y, z], logExcess) => {
      const preset = createPreset('mandelbox', { formulas: [box] });
      const { halfSide, margin } = computeBoundingCube({ preset, isDeep: false });
      const point = [halfSide + 10 ** logExcess, y * halfSide, z * halfSide];
      const { distance } = createCpuEstimator(preset, iterations)(point);
      expect(distance).toBeGreaterThan((0.999 * 10 ** logExcess) / margin);
    }),
    1000,
  );
});
