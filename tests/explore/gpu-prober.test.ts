import { Vector3 } from 'three';
import { afterAll, expect, test } from 'vitest';
import { CpuProber } from '../../src/camera/cpu-prober.ts';
import { createViewProbe } from '../../src/camera/framing.ts';
import { createLookAtPose } from '../../src/camera/probe.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { GpuProber } from '../../src/renderers/probes/gpu-prober.ts';
import { openTestHost } from '../support/gpu.ts';

const prober = new GpuProber((await openTestHost()).gpuRenderer);
afterAll(() => prober.dispose());

const createProbe = (parameters, distance) =>
  createViewProbe(
    createPreset('mandelbox', { marching: { stepSize: 0.5 }, iterations: 12, ...parameters }),
    createLookAtPose(new Vector3(0.5, 0.4, 0.8).multiplyScalar(distance), new Vector3(), new Vector3(0, 1, 0)),
    1.5,
    { width: 9, height: 6 },
  );

test.for([
  ['Mandelboxes', [2, -1.7, 3].map((scale, index) => createProbe({ formulas: [{ scale }] }, [14, 5, 9][index]))],
  [
    'hybrids',
    [undefined, [0.2, 0, 0.1], undefined].map((julia, index) =>
      createProbe({ formulas: [{ id: 'mandelbulb', count: index + 1 }, { id: 'menger' }], julia }, 2),
    ),
  ],
])('GpuProber gives each of several %s in one batch the depths of the f64 marcher', async ([, probes]) => {
  for (const { probe, depths } of await prober.cast(probes)) {
    const expected = new CpuProber().castProbe(probe).depths;
    const agreeing = expected.filter((depth, index) => Math.abs(depths[index] / depth - 1) < 0.02);
    expect(expected.filter((depth) => depth > 0).length).toBeGreaterThan(5);
    expect(agreeing.length / expected.length).toBeGreaterThan(0.9);
  }
});
