import { expect, test } from 'vitest';
import { decimalToFixed, computeLog2 } from '../../src/bignum/decimal.ts';
import { screenToComplex, complexToScreen } from '../../src/camera/navigation.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { computeZoomTarget } from '../../src/perturbation/finder/zoom-target.ts';
import { findMinibrot } from '../../src/perturbation/finder/find-minibrot.ts';
import { iterateOnce, loadFixture } from '../support/mandelbrot-oracle.ts';

const loadPreset = (name) => loadFixture(`${name}.json`).preset;

const findNear = ({ formula, view }, screenPosition) =>
  findMinibrot({ formula, near: screenToComplex(view, screenPosition), radius: view.radius }, () => {});

/** Returns the iterations before the orbit of c escapes, at most `limit`, by direct BigInt iteration. */
function countIterations(formula, { re, im }, bits, limit) {
  const [fractionBits, cx, cy] = [BigInt(bits), decimalToFixed(re, bits), decimalToFixed(im, bits)];
  const abs = (value) => (value < 0n ? -value : value);
  let [x, y] = [0n, 0n];
  for (let step = 0; step < limit; step++) {
    if (abs(x) + abs(y) > 8n << fractionBits) return step;
    [x, y] = iterateOnce(formula, [x, y], [cx, cy], fractionBits);
  }
  return limit;
}

test.each([[[0.3, 0.2]], [[-0.05, 0.08]], [[0.2, -0.35]]])(
  'findMinibrot from %j returns the period-35 minibrot on the needle',
  (screenPosition) => {
    const preset = loadPreset('07-needle-minibrot-3e-41');
    const { period, nucleus } = findNear(preset, screenPosition);
    expect(period).toBe(35);
    expect(Math.hypot(...complexToScreen(preset.view, nucleus))).toBeLessThan(1e-4);
  },
);

test('findMinibrot finds a minibrot that is far smaller than a pixel', () => {
  const { view, formula } = loadPreset('07-needle-minibrot-3e-41');
  const { period, nucleus } = findNear({ formula, view: { ...view, radius: '1e-25' } }, [0.05, 0.03]);
  expect(period).toBe(35);
  expect(Math.hypot(...complexToScreen(view, nucleus))).toBeLessThan(1e-4);
});

test('findMinibrot returns the known nucleus and size for period 3', () => {
  const { period, nucleus, size } = findNear(createPreset('mandelbrot'), [-0.82, 0.03]);
  expect(period).toBe(3);
  // The real root of c³ + 2c² + c + 1.
  expect(Number(nucleus.re)).toBeCloseTo(-1.7548776662466927, 14);
  expect(Number(nucleus.im)).toBeCloseTo(0, 14);
  expect(Number(size)).toBeCloseTo(0.019, 3);
});

test.each([
  '02-seahorse-1e-5',
  '04-julia-island-1e-14',
  '15-ship-1e-50',
  '16-power3-7e-36',
  '17-power4-9e-25',
  '11-star-2e-1000',
])('computeZoomTarget in %s returns a view that the minibrot fills', (name) => {
  const preset = loadPreset(name);
  const minibrot = findNear(preset, [0.02, -0.03]);
  expect(Math.hypot(...complexToScreen(preset.view, minibrot.nucleus))).toBeLessThan(1);

  const view = computeZoomTarget(preset.view, minibrot, 1);
  const bits = Math.ceil(64 - computeLog2(view.radius));
  const limit = (minibrot.period > 10_000 ? 4 : 30) * minibrot.period;
  expect(countIterations(preset.formula, screenToComplex(view, [0.03, 0.02]), bits, limit)).toBe(limit);
  expect(countIterations(preset.formula, screenToComplex(view, [1.7, 1]), bits, limit)).toBeLessThan(limit);
});

test('computeZoomTarget at fraction 0.5 returns the geometric mean of the radii', () => {
  const { view } = createPreset('mandelbrot', { view: { radius: '2.5e-100', rotation: 30 } });
  const actual = computeZoomTarget(view, { nucleus: { re: '0.1', im: '0.2' }, period: 9, size: '1e-300' }, 0.5);
  expect(actual).toEqual({ ...view, re: '0.1', im: '0.2', radius: '2.5e-200' });
});

test('findMinibrot returns undefined far from the set', () => {
  expect(findNear(createPreset('mandelbrot', { view: { re: '1', im: '1', radius: '1e-3' } }), [0, 0])).toBeUndefined();
});

test.each([
  [1, '-0.1', '0.6'],
  [2, '-0.79', '0.02'],
  [3, '-0.12', '0.74'],
  [3, '-0.16', '-0.7'],
  [4, '0.28', '0.53'],
  [5, '-0.5', '0.56'],
  [5, '0.38', '0.335'],
])('findMinibrot returns period %i on the component at (%s, %s)', (period, re, im) => {
  const { formula, view } = createPreset('mandelbrot');
  expect(findMinibrot({ formula, near: { re, im }, radius: view.radius }, () => {}).period).toBe(period);
});

test('findMinibrot returns period 9 on the period-3 bulb of the period-3 minibrot', () => {
  const preset = createPreset('mandelbrot', { view: { re: '-1.7577', im: '0.0135', radius: '0.02' } });
  expect(findNear(preset, [0, 0]).period).toBe(9);
});
