// An oracle that iterates points directly in BigInt. It shares only decimal parsing with the renderers.
import { readFileSync } from 'node:fs';
import { decimalToFixed, computeLog2 } from '../../src/bignum/decimal.ts';
import { createPreset } from '../../src/presets/preset.ts';

export function loadFixture(file) {
  const fixture = JSON.parse(readFileSync(`tests/fixtures/deep-zoom/${file}`, 'utf8'));
  const {
    formula: id,
    power,
    hybrid,
    orbitStatistic,
    julia,
    centre,
    radius,
    maxIterations,
    width,
    height,
    samples,
  } = fixture;
  const preset = createPreset('mandelbrot', {
    formula: { id, power },
    hybrid,
    orbitStatistic,
    julia,
    view: { ...centre, radius },
    maxIterations,
  });
  return { preset, frame: { width, height }, samples };
}

const abs = (value) => (value < 0n ? -value : value);
const PRE_FOLDS = { 'burning-ship': ([x, y]) => [abs(x), abs(y)], tricorn: ([x, y]) => [x, -y] };
const POST_FOLDS = { celtic: ([x, y]) => [abs(x), y], buffalo: ([x, y]) => [abs(x), abs(y)] };

const PART_OPERATIONS = { none: (x) => x, abs, negate: (x) => -x, 'negate-abs': (x) => -abs(x) };

function applyCustomStep({ reBefore, imBefore, power, reAfter, imAfter, rotation }, [x, y], bits) {
  const folded = [PART_OPERATIONS[reBefore](x), PART_OPERATIONS[imBefore](y)];
  const raised = iterateOnce({ id: 'mandelbrot', power }, folded, [0n, 0n], bits);
  const [a, b] = [PART_OPERATIONS[reAfter](raised[0]), PART_OPERATIONS[imAfter](raised[1])];
  const radians = Math.fround(Math.fround(Math.fround(rotation) * Math.fround(Math.PI)) / 180);
  const [cos, sin] = [Math.cos, Math.sin].map((f) => BigInt(Math.fround(f(radians)) * 2 ** 100));
  return [(a * cos - b * sin) >> 100n, (a * sin + b * cos) >> 100n];
}

/** The step of each phase. */
export const listSteps = ({ formula, hybrid }) => hybrid?.flatMap((step) => Array(step.count).fill(step)) ?? [formula];

/** Returns formula(z) + c, for fixed-point pairs with `bits` fractional bits. */
export function iterateOnce(step, z, c, bits) {
  const { id, power } = step;
  if (id === 'custom') return applyCustomStep(step, z, bits).map((part, axis) => part + c[axis]);
  const [a, b] = PRE_FOLDS[id]?.(z) ?? z;
  let product = [((a + b) * (a - b)) >> bits, (2n * a * b) >> bits];
  for (let k = 2; k < power; k++)
    product = [(product[0] * a - product[1] * b) >> bits, (product[0] * b + product[1] * a) >> bits];
  return (POST_FOLDS[id]?.(product) ?? product).map((part, axis) => part + c[axis]);
}

/**
 * Iterates a point of the frame, in pixels from its top left. Returns c and z₁ … zₙ in doubles, and the smooth count,
 * which is `null` if the point does not escape.
 */
export function computeOrbit(preset, frame, x, y) {
  const { julia, view, maxIterations, escapeRadius } = preset;
  const steps = listSteps(preset);
  const maxPower = Math.max(...steps.map(({ power }) => power));
  const bitCount = Math.ceil(128 - Math.min(0, computeLog2(view.radius)) * (julia ? maxPower : 1));
  const bits = BigInt(bitCount);
  const toFixed = (decimal) => decimalToFixed(decimal, bitCount);
  const toDouble = (value) => Number(value >> (bits - 128n)) / 2 ** 128;
  const point = screenToOffset(view, (2 * x - frame.width) / frame.height, 1 - (2 * y) / frame.height).map(
    (radii, axis) =>
      toFixed(axis ? view.im : view.re) + ((toFixed(view.radius) * BigInt(Math.round(radii * 2 ** 60))) >> 60n),
  );
  const c = julia ? [toFixed(julia.re), toFixed(julia.im)] : point;
  const orbit = { c: c.map(toDouble), points: [], smooth: null };
  let z = julia ? point : [0n, 0n];
  for (let n = 1; n <= maxIterations && orbit.smooth === null; n++) {
    const step = steps[(n - 1) % steps.length];
    z = iterateOnce(step, z, c, bits);
    orbit.points.push(z.map(toDouble));
    const size = Math.hypot(...orbit.points.at(-1));
    if (size > escapeRadius)
      orbit.smooth = n + Math.max(0, 1 - Math.log(Math.log(size) / Math.log(escapeRadius)) / Math.log(step.power));
  }
  return orbit;
}

function screenToOffset({ rotation, mirror, stretch, stretchAngle }, u, v) {
  const rotate = ([x, y], degrees) => {
    const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
    return [x * cos - y * sin, x * sin + y * cos];
  };
  const [along, across] = rotate([u, mirror ? -v : v], rotation - stretchAngle);
  return rotate([along * 2 ** stretch, across / 2 ** stretch], stretchAngle);
}

/**
 * Returns a sample in the format of the fixtures. `de` and `angle` come from finite differences of the smooth count.
 */
export function computeExpectedSample(preset, frame, x, y) {
  const STEP = 1e-3;
  const computeCount = (dx, dy) => computeOrbit(preset, frame, x + 0.5 + dx * STEP, y + 0.5 - dy * STEP).smooth;
  const [smooth, right, left, up, down] = [
    computeCount(0, 0),
    computeCount(1, 0),
    computeCount(-1, 0),
    computeCount(0, 1),
    computeCount(0, -1),
  ];
  const toInteger = (count) => (count === null ? null : Math.floor(count));
  const stable = [right, left, up, down].every((count) => toInteger(count) === toInteger(smooth));
  const steps = listSteps(preset);
  const { power } = steps.at((toInteger(smooth) - 1) % steps.length);
  const de = smooth === null ? null : (2 * STEP) / Math.hypot(right - left, up - down) / Math.log(power);
  return { x, y, n: toInteger(smooth), smooth, de, angle: Math.atan2(down - up, left - right), stable };
}

/** Returns the fractions of stable samples whose count matches to 0.01 pixels, and whose distance matches to 10%. */
export function computeMatchRatios({ iterations, smooth, distance }, width, samples) {
  const stable = samples
    .filter((sample) => sample.stable)
    .map((sample) => ({ ...sample, index: sample.y * width + sample.x }));
  const computeFraction = (list, isMatch) => list.filter(isMatch).length / list.length;
  return {
    counts: computeFraction(stable, ({ index, n, de, smooth: expectedSmooth }) =>
      n === null
        ? iterations[index] === -1
        : Math.abs(iterations[index] - n) <= 1 && Math.abs(smooth[index] - expectedSmooth) <= 0.01 + 0.01 / de,
    ),
    distances: computeFraction(
      stable.filter(({ de }) => de > 0.05),
      ({ index, de }) => Math.abs(distance[index] / de - 1) <= 0.1,
    ),
  };
}

/**
 * Converts raw arrays to samples. A pixel is unstable if it escaped within 0.01 pixels of the set in `raw` or `other`.
 */
export function getSamples(raw, width, other = raw) {
  const { iterations, smooth, distance } = raw;
  return Array.from(iterations, (n, index) => ({
    x: index % width,
    y: Math.floor(index / width),
    n: n < 0 ? null : n,
    smooth: smooth[index],
    de: distance[index],
    stable: [raw, other].every((arrays) => arrays.iterations[index] < 0 || arrays.distance[index] > 0.01),
  }));
}
