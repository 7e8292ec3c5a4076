// The orbit statistics by their definitions, over every point of a BigInt orbit.
import { computeOrbit, iterateOnce, listSteps } from './mandelbrot-oracle.ts';

const BITS = 600n;
const toFixed = (value) => BigInt(Math.round(value * 2 ** 300)) << (BITS - 300n);

function computeFixedLength([x, y]) {
  const square = x * x + y * y;
  let root = 1n << BigInt(Math.ceil(square.toString(2).length / 2));
  for (let next = root; next > 0n && (next = (root + square / root) / 2n) < root;) root = next;
  return root;
}

/** The position of |map(z) + c| between its bounds. BigInt absorbs the cancellation. */
function computeTriangleTerm(step, z, c) {
  const mapped = iterateOnce(step, z.map(toFixed), [0n, 0n], BITS);
  const sum = mapped.map((part, axis) => part + toFixed(c[axis]));
  const [a, b, length] = [mapped, c.map(toFixed), sum].map(computeFixedLength);
  const lowerBound = a > b ? a - b : b - a;
  return Number(((length - lowerBound) << 30n) / (a + b - lowerBound)) / 2 ** 30;
}

/** `getAlpha` is the trap image's opacity, as a function of position from −1 to 1 with y up. */
export function computeExpectedStatistic(preset, frame, x, y, getAlpha) {
  const { kind, memory, density, centre, radius, width, angle } = preset.orbitStatistic;
  const { c, points, smooth } = computeOrbit(preset, frame, x + 0.5, y + 0.5);
  const steps = listSteps(preset);
  const decay = 1 - 1 / memory;
  let [sum, weight, value, previousValue] = [0, 0, 0, 0];
  for (const [index, z] of points.entries()) {
    const distance = Math.hypot(z[0] - centre[0], z[1] - centre[1]);
    const trapAngle = Math.atan2(z[1] - centre[1], z[0] - centre[0]) - (angle * Math.PI) / 180;
    const [u, v] = [distance * Math.cos(trapAngle), distance * Math.sin(trapAngle)];
    const addToAverage = (term) => (sum = decay * sum + term) / (weight = decay * weight + 1);
    const addToTrap = (trapDistance) => Math.max(decay * value, Math.exp(-trapDistance / width));
    const addAlpha = (alpha) => alpha + (1 - alpha) * decay * value;
    previousValue = value;
    value = {
      stripe: () => addToAverage(0.5 + 0.5 * Math.sin(density * Math.atan2(z[1], z[0]))),
      triangle: () => addToAverage(computeTriangleTerm(steps[(index + 1) % steps.length], z, c)),
      point: () => addToTrap(distance),
      cross: () => addToTrap(Math.min(Math.abs(u), Math.abs(v))),
      ring: () => addToTrap(Math.abs(distance - radius)),
      image: () => addAlpha(Math.max(Math.abs(u), Math.abs(v)) < radius ? getAlpha(u / radius, v / radius) : 0),
    }[kind]();
  }
  return previousValue + (value - previousValue) * (smooth - points.length);
}
