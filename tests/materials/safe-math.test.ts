import { vec3, vec4 } from 'three/tsl';
import { beforeAll, expect, test } from 'vitest';
import { computeCos, computePower, computeSin, computeUnitVector } from '../../src/materials/tsl/safe-math.ts';
import { GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { createPixelKernel } from '../../src/materials/gpu/kernel.ts';
import { openTestHost } from '../support/gpu.ts';

let gpuRenderer;
beforeAll(async () => ({ gpuRenderer } = await openTestHost()));

/** Evaluates `createNode(x, y)`, a vec4, on the GPU for each pair of `inputs`. */
async function evaluateOnGpu(inputs, createNode) {
  const buffer = new GpuBuffer(gpuRenderer, 'vec4', inputs.length);
  buffer.write(Float32Array.from(inputs.flatMap(([x, y = 0]) => [x, y, 0, 0])));
  const kernel = createPixelKernel('evaluate', (_, index) => {
    const { x, y } = buffer.node.element(index).toConst();
    buffer.node.element(index).assign(createNode(x, y));
  });
  gpuRenderer.compute(kernel.withDispatchSize({ width: inputs.length, height: 1 }));
  const results = new Float32Array(await buffer.read());
  return inputs.map((_, index) => [...results.subarray(4 * index, 4 * index + 4)]);
}

const evaluateTrigonometry = (angles) =>
  evaluateOnGpu(
    angles.map((angle) => [angle]),
    (angle) => vec4(computeCos(angle), computeSin(angle), computeUnitVector(angle)),
  );

test('computeSin, computeCos and computeUnitVector match Math outside [−π, π]', async () => {
  const angles = [0, 1, -3, 3.5, -7, 25.25, 100, -1000.5];
  const expected = angles.map((angle) =>
    [Math.cos, Math.sin, Math.cos, Math.sin].map((evaluate) => expect.closeTo(evaluate(angle), 3)),
  );
  expect(await evaluateTrigonometry(angles)).toEqual(expected);
});

test('computeUnitVector has length 1 for angles too large to reduce accurately', async () => {
  for (const [, , x, y] of await evaluateTrigonometry([1e9, -3e15, 1e30])) expect(Math.hypot(x, y)).toBeCloseTo(1, 2);
});

test.for([
  [2, 10, 1024],
  [0.25, -0.5, 2],
  [0, 0.01, 0],
  [0, 0, 1],
  [0, -2, 2 ** 126],
  [-3, 2.5, 0],
  [1e20, 8, 2 ** 126],
])('computePower(%d, %d) is %d', async ([base, exponent, expected]) => {
  const [actual] = await evaluateOnGpu([[base, exponent]], (x, y) =>
    vec4(computePower(vec3(x), y), computePower(x, y)),
  );
  for (const value of actual) expect(Math.abs(value - expected)).toBeLessThanOrEqual(1e-4 * expected);
});
