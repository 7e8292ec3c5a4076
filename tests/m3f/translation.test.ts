import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { openTestHost } from '../support/gpu.ts';
import { sampleWithSeed } from '../support/random.ts';
import { createSourceFile } from './formula-files.ts';
import { instructionCases } from './instruction-cases.ts';
import { computeRelativeError, runStepOnCpu, runStepOnGpu } from './run-step.ts';

// Odd multiples of 1/128 are exact in f32, and are neither integers nor halves.
const coordinate = fc.integer({ min: -256, max: 255 }).map((index) => (2 * index + 1) / 128);
const states = await sampleWithSeed(fc.record({ x: coordinate, y: coordinate, z: coordinate }), 64);

const sourceCases = [
  ['rho := x - y - z * -2 / Scale + 1e-1', ({ x, y, z }) => x - y + (z * 2) / 3 + 0.1],
  ['if x < 0 then if y >= z then rho := 1 else rho := 2', ({ x, y, z }) => (x < 0 ? (y >= z ? 1 : 2) : 0)],
  [
    'IF (X > 0) AND NOT (y <= 0) THEN BEGIN x := y; END ELSE x := z; rho := x',
    ({ x, y, z }) => (x > 0 && y > 0 ? y : z),
  ],
  ['{ x := 1; } rho := (* y *) PIteration3D^.x // + z', ({ x }) => x],
  ['rho := Power(x, 3) + IntPower(y, 2)', ({ x, y }) => x ** 3 + y ** 2],
  ['SinCos(x, y, z); rho := y - 2 * z', ({ x }) => Math.sin(x) - 2 * Math.cos(x)],
  [
    'rho := ArcSin(x / 4) + 2 * ArcCos(y / 4) + ArcTan(z)',
    ({ x, y, z }) => Math.asin(x / 4) + 2 * Math.acos(y / 4) + Math.atan(z),
  ],
  [
    'rho := Sinh(x) + Cosh(y) * Tanh(z) + ArcSinh(x)',
    ({ x, y, z }) => Math.sinh(x) + Math.cosh(y) * Math.tanh(z) + Math.asinh(x),
  ],
  [
    'rho := LogN(3, Abs(x)) + LnXP1(Exp(y)) + Log10(Hypot(y, z))',
    ({ x, y, z }) => Math.log(Math.abs(x)) / Math.log(3) + Math.log1p(Math.exp(y)) + Math.log10(Math.hypot(y, z)),
  ],
  ['rho := Ceil(x) + Frac(y) + Round(z) mod 2', ({ x, y, z }) => Math.ceil(x) + (y % 1) + (Math.round(z) % 2)],
].map(([source, computeExpected]) => ({
  listing: source,
  code: createSourceFile(`${source}\n; PIteration3D^.Rout := rho`, 'var rho: Double;'),
  computeExpected,
}));

const cases = [...instructionCases, ...sourceCases];

function expectResults(results, computeExpected, tolerance) {
  const errors = results.map(({ rho }, index) => computeRelativeError(rho, computeExpected(states[index])));
  expect(Math.max(...errors)).toBeLessThan(tolerance);
}

let gpuRenderer;
beforeAll(async () => ({ gpuRenderer } = await openTestHost()));

test.for(cases)('$listing is translated for the CPU', ({ code, computeExpected }) => {
  expectResults(runStepOnCpu(code, states), computeExpected, 1e-12);
});

test.for(cases)('$listing is translated for the GPU', async ({ listing, code, computeExpected }) => {
  // WGSL allows sin and cos an absolute error of 2⁻¹¹, which a tangent magnifies.
  const tolerance = /tan|sin/i.test(listing) ? 2e-2 : 1e-5;
  expectResults(await runStepOnGpu(gpuRenderer, code, states), computeExpected, tolerance);
});

test('constants outside the range of f32 stay finite and non-zero on the GPU', async () => {
  const code = createSourceFile('y := x * 1e90; z := x / (x + 1e-90)');
  expect(await runStepOnGpu(gpuRenderer, code, [{ x: 0 }])).toEqual([{ x: 0, y: 0, z: 0 }]);
});
