import { range, sumBy } from 'es-toolkit';
import { expect, test } from 'vitest';
import { cpuOperations } from '../../src/formulas/3d/cpu-operations.ts';
import { computeEmissionStrength, computeMaterial, evaluatePhase } from '../../src/shading/path-model.ts';

const { real } = cpuOperations;

test('evaluatePhase integrates to 1 over the sphere, with a mean cosine of 0.5', () => {
  const cosines = range(1000).map((index) => (index + 0.5) / 500 - 1);
  const integrate = (getWeight) =>
    sumBy(cosines, (cosine) => getWeight(cosine) * evaluatePhase(cpuOperations, real(cosine)).value) *
    ((4 * Math.PI) / cosines.length);
  expect(integrate(() => 1)).toBeCloseTo(1, 3);
  expect(integrate((cosine) => cosine)).toBeCloseTo(0.5, 3);
});

test('computeMaterial gives GGX the peak of the Blinn-Phong distribution of the same shininess', () => {
  const { roughness } = computeMaterial({ gloss: 1, metal: 0, roughness: 'auto', shininess: 30 });
  const alpha = roughness ** 2;
  expect(1 / (Math.PI * alpha ** 2)).toBeCloseTo((30 + 2) / (2 * Math.PI));
});

test.for([
  { from: 0.2, to: 0.6, expected: [0, 3, 0] },
  { from: 0.8, to: 0.2, expected: [3, 0, 0] },
  { from: 0, to: 1, expected: [3, 3, 3] },
])('computeEmissionStrength from $from to $to is $expected at 0, 0.4 and 0.7', ({ from, to, expected }) => {
  const emission = { strength: real(3), from: real(from), to: real(to) };
  const strengths = [0, 0.4, 0.7].map((position) => computeEmissionStrength(cpuOperations, emission, real(position)));
  expect(strengths.map(({ value }) => value)).toEqual(expected);
});
