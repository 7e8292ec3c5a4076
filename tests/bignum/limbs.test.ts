import * as fc from 'fast-check';
import { int, localId, uniform } from 'three/tsl';
import { beforeAll, describe, expect, test } from 'vitest';
import { createLimbArithmetic, withSign } from '../../src/bignum/gpu/arithmetic.ts';
import { BLOCK_BITS, LANES, interleaveLimbs, GPU_LIMB_BITS, fixedToLimbs } from '../../src/bignum/gpu/format.ts';
import { GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { createKernel } from '../../src/materials/gpu/kernel.ts';
import { openTestHost } from '../support/gpu.ts';
import { sampleWithSeed } from '../support/random.ts';

const PAIR_COUNT = LANES / 2;
const FRACTION_BLOCKS = 100;
const FRACTION_BITS = BigInt(FRACTION_BLOCKS * BLOCK_BITS);

let gpuRenderer;
beforeAll(async () => ({ gpuRenderer } = await openTestHost()));

const negate = (a) => withSign(a, int(-1));
const abs = (value) => (value < 0n ? -value : value);
/** `toBeLessThanOrEqual` would convert both operands to decimal even when it passes, which takes most of the time. */
const expectAtMost = (error, tolerance) => expect(error > tolerance ? { error, tolerance } : undefined).toBeUndefined();
const toFixedPoint = (value, blocks) => value << (FRACTION_BITS + BigInt(blocks * BLOCK_BITS));

/** Limbs are often at their extremes, where carries ripple and sums are largest. */
function createNumberArbitrary(blocks, format) {
  const half = 2 ** (GPU_LIMB_BITS - 1);
  const limb = fc.oneof(fc.integer({ min: -half, max: half - 1 }), fc.constantFrom(0, -1, -half, half - 1));
  const count = 4 * blocks - 3;
  const limbs = fc.oneof(
    fc.array(limb, { minLength: count, maxLength: count }),
    fc.constantFrom(0, -half + 2 ** 13, half - 2 ** 13 - 1).map((limbValue) => Array(count).fill(limbValue)),
  );
  const shift = format === 'fixed' ? fc.constant(0) : fc.integer({ min: 0, max: 3 * BLOCK_BITS });
  return fc.tuple(limbs, shift).map(([digits, shiftBits]) => {
    const integer = digits.reduce((sum, digit) => (sum << BigInt(GPU_LIMB_BITS)) + BigInt(digit), 0n);
    return toFixedPoint(integer, 1 - blocks) >> BigInt(shiftBits);
  });
}

describe.each(['fixed', 'floating'])('%s point', (format) => {
  const blocks = uniform(0, 'int');
  let memory, approximations, kernel;

  beforeAll(() => {
    [memory, approximations] = [new GpuBuffer(gpuRenderer, 'ivec4'), new GpuBuffer(gpuRenderer, 'vec2', PAIR_COUNT)];
    const limbs = createLimbArithmetic(memory.node, blocks, format);
    kernel = createKernel('limbs', [PAIR_COUNT], () => {
      const lane = localId.x.toInt().toVar();
      const [a, b] = [memory.node.element(lane).toVar(), memory.node.element(lane.add(PAIR_COUNT)).toVar()];
      [
        limbs.add,
        (target) => limbs.add(target, a, negate(b)),
        (target) => limbs.multiply(target, negate(a), b),
      ].forEach((operation, index) => {
        const handle = blocks
          .add(2)
          .mul(LANES * (index + 1))
          .add(lane)
          .toVar();
        memory.node.element(handle).assign(operation(handle.add(LANES), a, b));
      });
      approximations.node.element(lane).assign(limbs.approximate(a));
    });
    kernel.dispatchSize = [1, 1, 1];
  });

  async function compute(operands, length) {
    blocks.value = length;
    memory.resize(4 * (length + 2) * LANES);
    memory.write(
      interleaveLimbs(
        operands.map((value) => fixedToLimbs(value, FRACTION_BLOCKS, format, length)),
        length,
      ),
    );
    gpuRenderer.compute(kernel);
    const words = new Int32Array(await memory.read());
    const readValue = (handle) => {
      const [address, count, exponent, sign] = words.subarray(4 * handle);
      let value = 0n;
      for (let limb = 0; limb < 4 * count; limb++) {
        value = (value << BigInt(GPU_LIMB_BITS)) + BigInt(words[4 * (address + (limb >> 2) * LANES) + (limb & 3)]);
      }
      return toFixedPoint(value * BigInt(sign), exponent + 1 - count);
    };
    const approximationValues = new Float32Array(await approximations.read());
    return Array.from({ length: PAIR_COUNT }, (_, lane) => {
      const [sum, difference, product] = [1, 2, 3].map((index) => readValue((length + 2) * LANES * index + lane));
      return {
        a: readValue(lane),
        b: readValue(lane + PAIR_COUNT),
        sum,
        difference,
        product,
        approximation: approximationValues.subarray(2 * lane),
      };
    });
  }

  test.each([2, 3, 4, 8, 33])('createLimbArithmetic matches BigInt sums and products at %i blocks', async (length) => {
    const ulp = toFixedPoint(1n, 1 - length);
    // The tolerance is relative to the operands in floating point, and a few ulps in fixed point.
    const computeTolerance = (size) =>
      BigInt(2 * length) * (format === 'fixed' ? ulp : (4n * size * ulp) >> FRACTION_BITS);
    for (let seed = 1; seed <= 6; seed++) {
      const operands = await sampleWithSeed(createNumberArbitrary(length, format), LANES, seed);
      // Nearly equal operands, whose difference cancels all but the last block.
      operands[PAIR_COUNT] = operands[0] + 12_345n * ulp;
      const results = await compute(operands, length);
      results.forEach(({ a, b, sum, difference, product, approximation: [mantissa, exponent] }, lane) => {
        const sumTolerance = format === 'fixed' ? 0n : computeTolerance(abs(a) + abs(b));
        expectAtMost(abs(a - operands[lane]), format === 'fixed' ? 0n : computeTolerance(abs(a)));
        expectAtMost(abs(sum - (a + b)), sumTolerance);
        expectAtMost(abs(difference - (a - b)), sumTolerance);
        expectAtMost(abs(product + ((a * b) >> FRACTION_BITS)), computeTolerance(abs(a * b) >> FRACTION_BITS));
        const actual = BigInt(Math.round(mantissa * 2 ** 30)) << (FRACTION_BITS + BigInt(exponent - 30));
        expectAtMost(abs(actual - a), abs(a) >> 22n);
      });
    }
  });
});
