import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { getExtraLimbs, LIMB_FORMATS } from '../../src/bignum/wasm/limb-format.ts';
import { PART_OPERATIONS } from '../../src/formulas/2d/custom-step.ts';
import { formulas2D } from '../../src/formulas/2d/index.ts';
import { resolveIteration } from '../../src/formulas/2d/iteration-spec.ts';
import { createScaleJacobian } from '../../src/perturbation/jacobian.ts';
import { HighPrecisionOrbit } from '../../src/perturbation/orbit/high-precision-orbit.ts';
import { POINT } from '../../src/perturbation/orbit/kernel-layout.ts';
import { iterateOnce } from '../support/mandelbrot-oracle.ts';
import { expectProperty, sampleWithSeed } from '../support/random.ts';

const EXTRA_BITS = 64n;
const abs = (value) => (value < 0n ? -value : value);

const partOperation = fc.constantFrom(...Object.keys(PART_OPERATIONS));
const hybridStep = fc.oneof(
  fc.record({ id: fc.constantFrom(...Object.keys(formulas2D)), power: fc.integer({ min: 2, max: 8 }) }),
  fc.record({
    ...Object.fromEntries(['reBefore', 'imBefore', 'reAfter', 'imAfter'].map((key) => [key, partOperation])),
    id: fc.constant('custom'),
    power: fc.integer({ min: 2, max: 12 }),
    rotation: fc.integer({ min: -180, max: 180 }),
  }),
);

/** Points within `radius` on each axis, whose every bit is significant. */
const createPoints = (bits, radius) => {
  const part = fc
    .integer({ min: -999_982, max: 999_982 })
    .map((numerator) => (BigInt(Math.round(radius * numerator)) << BigInt(bits)) / 999_983n);
  return fc.tuple(part, part);
};

/** An orbit that keeps `bits` of precision at every step. */
const createOrbit = (hybrid, options) =>
  new HighPrecisionOrbit({
    spec: resolveIteration({ hybrid }),
    startPhase: 0,
    guardBits: options.bits,
    viewJacobian: createScaleJacobian(0),
    ...options,
  });

function iterateExactly(hybrid, { z, c, bits, startPhase = 0 }, stepCount) {
  let extendedZ = z.map((part) => part << EXTRA_BITS);
  for (let step = 0; step < stepCount; step++) {
    const extendedC = c.map((part) => part << EXTRA_BITS);
    extendedZ = iterateOnce(
      hybrid[(startPhase + step) % hybrid.length],
      extendedZ,
      extendedC,
      BigInt(bits) + EXTRA_BITS,
    );
  }
  return extendedZ.map((part) => part >> EXTRA_BITS);
}

const formatLimits = LIMB_FORMATS.slice(0, 4).map((format) =>
  Math.floor((format.maxLimbCount - getExtraLimbs(format)) * format.limbBits),
);

test.each([60, 300, ...formatLimits.flatMap((bits) => [bits, bits + 1])])(
  'advance agrees with BigInt at %i bits',
  async (bits) => {
    const hybrids = fc
      .array(hybridStep, { minLength: 1, maxLength: 3 })
      .map((steps) => steps.map((step) => ({ ...step, count: 1 })));
    const starts = fc.record({ z: createPoints(bits, 0.7), c: createPoints(bits, 0.2), phase: fc.nat(2) });
    await expectProperty(
      fc.property(hybrids, starts, (hybrid, { z, c, phase }) => {
        const start = { z, c, bits, startPhase: phase % resolveIteration({ hybrid }).steps.length };
        const orbit = createOrbit(hybrid, start);
        orbit.advance(2);
        const expectedZ = iterateExactly(hybrid, start, orbit.state.steps);
        for (const [part, actual] of orbit.getExactZ().entries()) {
          // At power 12, the two steps can amplify a rounding error by 12²·1.3¹¹.
          expect(abs(actual - expectedZ[part])).toBeLessThan(2 ** 12);
          const approximation = orbit.point[POINT.re + part] * 2 ** orbit.point[POINT.exponent];
          expect(approximation).toBeCloseTo(Number(expectedZ[part] >> BigInt(bits - 52)) / 2 ** 52, 12);
        }
      }),
      bits < 1000 ? 100 : 6,
    );
  },
);

test('viewJacobian agrees with finite differences', async () => {
  const [bits, stepBits] = [400, 100];
  const hybrids = fc.tuple(hybridStep, hybridStep).map((steps) => steps.map((step) => ({ ...step, count: 1 })));
  const isOffAxes = (point) => point.every(Boolean) && abs(point[0]) !== abs(point[1]);
  await expectProperty(
    fc.property(hybrids, createPoints(bits, 0.5).filter(isOffAxes), (hybrid, c) => {
      const orbit = createOrbit(hybrid, { c, bits, parameterJacobian: createScaleJacobian(0) });
      orbit.advance(1);
      orbit.advance(4);
      const iterateFrom = (shiftedC) => iterateExactly(hybrid, { z: [0n, 0n], c: shiftedC, bits }, orbit.state.steps);
      const h = 1n << BigInt(bits - stepBits);
      const z = iterateFrom(c);
      const expected = [iterateFrom([c[0] + h, c[1]]), iterateFrom([c[0], c[1] + h])].flatMap((shifted) =>
        shifted.map((part, axis) => Number(((part - z[axis]) << 60n) / h) / 2 ** 60),
      );
      const { mantissa, exponent } = orbit.viewJacobian;
      for (const [index, entry] of [0, 2, 1, 3].map((k) => mantissa[k]).entries())
        expect((entry * 2 ** exponent - expected[index]) / Math.hypot(...expected)).toBeCloseTo(0, 9);
    }),
    50,
  );
});

test.each([2_000, 6_000])(
  'the precision falls as the view grows, and the error stays below guardBits at %i bits',
  (bits) => {
    // Near c = i the derivative grows by 1.25 bits at each step.
    const [hybrid, guardBits] = [[{ id: 'mandelbrot', power: 2, count: 1 }], 50];
    const c = [(1n << 70n) / 3n, (1n << BigInt(bits)) + (1n << 70n) / 7n];
    const view = createScaleJacobian(guardBits - bits);
    const orbit = createOrbit(hybrid, { c, bits, guardBits, viewJacobian: view, parameterJacobian: view });
    const [initialLength, stepCount] = [orbit.state.limbs.length, Math.floor(0.7 * bits)];
    while (orbit.state.steps < stepCount) orbit.advance(stepCount - orbit.state.steps);
    expect(orbit.state.limbs.length).toBeLessThan(initialLength / 4);
    const expectedZ = iterateExactly(hybrid, { z: [0n, 0n], c, bits }, stepCount);
    const tolerance = 1n << BigInt(bits + orbit.viewJacobian.exponent - guardBits + 8);
    for (const [part, actual] of orbit.getExactZ().entries())
      expect(abs(actual - expectedZ[part]) < tolerance).toBe(true);
  },
);

test.each([300, 6_000])('a browser without relaxed SIMD computes the same orbit at %i bits', async (bits) => {
  vi.resetModules();
  using validate = vi.spyOn(WebAssembly, 'validate').mockReturnValue(false);
  const fallback = await import('../../src/perturbation/orbit/high-precision-orbit.ts');
  expect(validate).toHaveBeenCalled();
  const [[z, c]] = await sampleWithSeed(fc.tuple(createPoints(bits, 0.5), createPoints(bits, 0.2)), 1);
  const orbit = createOrbit([{ id: 'burning-ship', power: 3, count: 1 }], { z, c, bits });
  const fallbackOrbit = new fallback.HighPrecisionOrbit(orbit.options);
  for (const each of [orbit, fallbackOrbit]) each.advance(3);
  expect(fallbackOrbit.getExactZ()).toEqual(orbit.getExactZ());
});
