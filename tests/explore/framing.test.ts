import { expect, test } from 'vitest';
import { computeCameraDistance } from '../../src/camera/camera-distance.ts';
import { CpuProber } from '../../src/camera/cpu-prober.ts';
import { parsePresetWithDefaultView } from '../../src/camera/default-view.ts';
import { frameShape, frameShapeOnCpu } from '../../src/camera/framing.ts';
import { resetToHomeView } from '../../src/controls/mandelbox/reset.ts';
import { runSearch } from '../../src/math/search.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { castRayGrid, measureCoverage } from './coverage.ts';

const ASPECT = 16 / 9;

test.for([
  ['a Mandelbox of scale −1.7', { formulas: [{ scale: -1.7 }] }],
  ['a Mandelbox that encloses the default camera', { formulas: [{ scale: 1.3, foldingLimit: 4 }], iterations: 30 }],
  ['a tiny Mandelbox', { formulas: [{ foldingLimit: 0.001, minRadius2: 2.5e-7, fixedRadius2: 1e-6 }] }],
  ['spheres that are off centre', { formulas: [{ id: 'difs-sphere', scale: 1.3, addX: 1.6 }], iterations: 8 }],
])('frameShapeOnCpu centres %s, whole', ([, parameters]) => {
  const framed = frameShapeOnCpu(createPreset('mandelbox', parameters), ASPECT);
  const rows = castRayGrid(framed);
  const hitColumns = rows[0].map((_, column) => column).filter((column) => rows.some((row) => row[column]));
  expect(measureCoverage(framed)).toBeGreaterThan(0.12);
  expect(Math.abs(hitColumns[0] + hitColumns.at(-1) - (rows[0].length - 1))).toBeLessThanOrEqual(3);
  expect([...rows[0], ...rows.at(-1)].filter(Boolean).length).toBeLessThanOrEqual(4);
});

test('frameShapeOnCpu shows an unbounded shape from outside', () => {
  const framed = frameShapeOnCpu(createPreset('mandelbox', { formulas: [{ id: 'difs-board' }] }), ASPECT);
  expect(computeCameraDistance(framed).isInside).toBe(false);
  expect(measureCoverage(framed)).toBeGreaterThan(0.12);
});

test('frameShape rejects a pose within a dense shape, where every ray hits at a tiny depth', () => {
  /** The shape is dense within a radius of 40. The probes of `measureBounds` start in the solid. */
  function castProbe(probe) {
    const depth = probe.planeSize.width === 1 ? 0 : Math.max(1e-8, probe.position.length() - 40);
    return { probe, depths: new Float32Array(probe.grid.width * probe.grid.height).fill(depth) };
  }
  const framed = runSearch(frameShape(createPreset('mandelbox'), ASPECT), (probes) => probes.map(castProbe));
  expect(Math.hypot(...framed.camera.position)).toBeGreaterThan(40);
});

test('resetToHomeView frames a shape that encloses the home camera', () => {
  const home = resetToHomeView(
    createPreset('mandelbox', { formulas: [{ id: 'difs-sphere', radius: 20 }], iterations: 1 }),
  );
  expect(Math.hypot(...home.camera.position)).toBeGreaterThan(20);
  expect(measureCoverage(home)).toBeGreaterThan(0.12);
});

test('frameShapeOnCpu returns undefined if the clip planes remove the shape', () => {
  expect(frameShapeOnCpu(createPreset('mandelbox', { cut: { x: { position: -20 } } }), ASPECT)).toBeUndefined();
});

test('frameShapeOnCpu returns undefined if its prober is exhausted before any view', () => {
  const prober = new CpuProber(1000);
  expect(frameShapeOnCpu(createPreset('mandelbox'), ASPECT, prober)).toBeUndefined();
  expect(prober.isExhausted).toBe(true);
});

test('parsePresetWithDefaultView frames a shape that the default camera does not show', () => {
  const parameters = { formulas: [{ foldingLimit: 0.001, minRadius2: 2.5e-7, fixedRadius2: 1e-6 }], julia: undefined };
  const source = { version: 1, scene: 'mandelbox', ...parameters };
  expect(measureCoverage(createPreset('mandelbox', parameters))).toBe(0);
  expect(measureCoverage(parsePresetWithDefaultView(source))).toBeGreaterThan(0.12);
});
