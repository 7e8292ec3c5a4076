import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { range } from 'es-toolkit';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { FFT_LENGTHS } from '../../src/bignum/wasm/fft.ts';
import { LimbArithmetic, MIN_FFT_LIMBS } from '../../src/bignum/wasm/limb-arithmetic.ts';
import {
  fixedToLimbs,
  LIMB_FORMATS,
  limbsToFixed,
  selectLimbFormat,
  usesFft,
} from '../../src/bignum/wasm/limb-format.ts';
import { instantiateModule, ModuleBuilder } from '../../src/bignum/wasm/module-builder.ts';
import { HELPER_COUNT, threadTeamTasks } from '../../src/bignum/wasm/thread-team.ts';
import { expectProperty, sampleWithSeed } from '../support/random.ts';

/** Returns a function that multiplies limbs, or squares them if there is no second operand. */
function compileMultiplier(format) {
  const builder = new ModuleBuilder();
  const arithmetic = new LimbArithmetic(builder, format);
  const [a, b, result] = range(3).map(() => arithmetic.allocateRegister());
  for (const [name, operand] of Object.entries({ runSquare: a, runMultiply: b })) {
    builder.defineFunction(name, (byteLength) => {
      arithmetic.multiply(a, operand, byteLength);
      arithmetic.propagateCarries(result, arithmetic.columns, undefined, byteLength);
    });
  }
  const compiled = builder.compile(true);
  const { runSquare, runMultiply } = instantiateModule(compiled);
  const memory = new Float64Array(compiled.memory.buffer);
  return (limbsA, limbsB) => {
    memory.set(limbsA, a / 8);
    memory.set(limbsB ?? [], b / 8);
    arithmetic.team?.wakeHelpers(compiled);
    (limbsB ? runMultiply : runSquare)(limbsA.byteLength);
    const read = (address) => memory.slice(address / 8, address / 8 + limbsA.length);
    return { columns: read(arithmetic.columns), limbs: read(result) };
  };
}

const COLUMN_BITS = 64;

/** The integer whose base-2^digitBits digits are one part of `limbs`, most significant first. */
function joinDigits(limbs, part, digitBits, start = 0, end = limbs.length / 2) {
  if (end - start === 1) return BigInt(limbs[2 * start + part]);
  const middle = (start + end) >> 1;
  const high = joinDigits(limbs, part, digitBits, start, middle);
  return (high << BigInt(digitBits * (end - middle))) + joinDigits(limbs, part, digitBits, middle, end);
}

const squareComplex = ([x, y]) => [(x + y) * (x - y), 2n * x * y];

/** Gauss's algorithm, with three real products. */
function multiplyComplex([ax, ay], [bx, by]) {
  const common = bx * (ax + ay);
  return [common - ay * (bx + by), common + ax * (by - bx)];
}

const joinParts = (limbs, digitBits) => [0, 1].map((part) => joinDigits(limbs, part, digitBits));

/** Every column must equal that of one BigInt product whose digits are too wide to carry. */
function expectExactProduct(multiply, { limbBits }, a, b) {
  const { columns, limbs } = multiply(a, b);
  const wideA = joinParts(a, COLUMN_BITS);
  const product = b ? multiplyComplex(wideA, joinParts(b, COLUMN_BITS)) : squareComplex(wideA);
  const shift = BigInt(COLUMN_BITS * (a.length / 2 - 1));
  const expected = product.map((part) => (part + (1n << (shift - 1n))) >> shift);
  const isEqual = (left, right) => left.every((part, index) => part === right[index]);
  expect(isEqual(joinParts(columns, COLUMN_BITS), expected), `columns of ${a.length / 2} limbs`).toBe(true);
  expect(isEqual(joinParts(limbs, limbBits), joinParts(columns, limbBits)), 'value after the carries').toBe(true);
  const maxLimb = getMaxLimb(limbBits);
  expect(limbs.subarray(2).every((limb) => Math.abs(limb) <= maxLimb)).toBe(true);
}

const getMaxLimb = (limbBits) => Math.floor(1.01 * 2 ** (limbBits - 1));

/** Pseudo-random limbs over their whole range, with a small integer part. */
function createLimbs({ limbBits }, limbCount, seed) {
  let state = seed;
  return Float64Array.from({ length: 2 * limbCount }, (_, index) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.round((state / 2 ** 31) * (index < 2 ? 4 : getMaxLimb(limbBits)));
  });
}

const FORMATS = LIMB_FORMATS.slice(0, LIMB_FORMATS.indexOf(selectLimbFormat(332_300)) + 1);

test.each(FORMATS)(
  'products of $limbBits-bit limbs are exact on both sides of each change of algorithm',
  async (format) => {
    const multiply = compileMultiplier(format);
    const previousMax = FORMATS[FORMATS.indexOf(format) - 1]?.maxLimbCount ?? 0;
    const boundaries = usesFft(format)
      ? [MIN_FFT_LIMBS, ...FFT_LENGTHS.map((length) => length / 2).filter((count) => count >= previousMax)]
      : range(4, format.maxLimbCount + 1, 4);
    const limbCounts = boundaries
      .flatMap((count) => [count, count + 1])
      .filter((count) => count <= format.maxLimbCount);
    const seeds = await sampleWithSeed(fc.integer(), 2 * limbCounts.length);
    // In descending order, so that the registers hold stale limbs after those in use.
    for (const [index, limbCount] of limbCounts.toSorted((a, b) => b - a).entries()) {
      const [a, b] = [0, 1].map((operand) => createLimbs(format, limbCount, seeds[2 * index + operand]));
      expectExactProduct(multiply, format, a);
      expectExactProduct(multiply, format, a, b);
    }
  },
);

test.each(FORMATS)('products of $maxLimbCount limbs are exact with every limb at its maximum', (format) => {
  const multiply = compileMultiplier(format);
  // Equal signs make the largest columns. The other patterns put the whole spectrum into few frequencies.
  const signPatterns = [
    () => 1,
    (index) => (-1) ** (index >> 1),
    (index) => Math.sign(Math.cos(0.37 * (index >> 1) + index)),
  ];
  for (const getSign of signPatterns) {
    const limbs = Float64Array.from(
      { length: 2 * format.maxLimbCount },
      (_, index) => getSign(index) * (index < 2 ? 11_000 : getMaxLimb(format.limbBits)),
    );
    expectExactProduct(multiply, format, limbs);
    expectExactProduct(
      multiply,
      format,
      limbs,
      limbs.map((limb, index) => (index % 2 ? -limb : limb)),
    );
  }
});

test('products that are shared with helper threads are exact', async () => {
  const source = `
    const { parentPort, workerData } = require('node:worker_threads');
    require(${JSON.stringify(new URL('../../src/bignum/wasm/thread-team.ts', import.meta.url).pathname)}).threadTeamTasks.serveLeader(workerData);
    parentPort.postMessage('ready');`;
  const channels = range(HELPER_COUNT).map(() => new MessageChannel());
  const helpers = channels.map(
    ({ port2 }) => new Worker(source, { eval: true, workerData: port2, transferList: [port2] }),
  );
  threadTeamTasks.connectHelpers(channels.map(({ port1 }) => port1));
  onTestFinished(async () => {
    threadTeamTasks.connectHelpers([]);
    await Promise.all(helpers.map((helper) => helper.terminate()));
  });
  await Promise.all(helpers.map((helper) => once(helper, 'message')));

  for (const format of [4_000, 16_000, 130_000].map(selectLimbFormat)) {
    const multiply = compileMultiplier(format);
    const operands = fc.tuple(
      fc.integer({ min: format.maxLimbCount >> 1, max: format.maxLimbCount }),
      fc.integer(),
      fc.boolean(),
    );
    await expectProperty(
      fc.property(operands, ([limbCount, seed, isSquare]) => {
        const b = isSquare ? undefined : createLimbs(format, limbCount, ~seed);
        expectExactProduct(multiply, format, createLimbs(format, limbCount, seed), b);
      }),
      12,
    );
  }
});

test('limbsToFixed inverts fixedToLimbs', async () => {
  const part = fc.bigInt({ min: -(2n ** 510n), max: 2n ** 510n });
  await expectProperty(
    fc.property(fc.tuple(part, part), fc.constantFrom(...LIMB_FORMATS), (value, { limbBits }) => {
      expect(limbsToFixed(fixedToLimbs(value, 500, limbBits, 42), limbBits, 500)).toEqual(value);
    }),
  );
});
