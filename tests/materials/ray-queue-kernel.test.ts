import { float, uint } from 'three/tsl';
import { beforeAll, expect, test } from 'vitest';
import { GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { RayQueueKernel } from '../../src/materials/mandelbox/marching/ray-queue-kernel.ts';
import { openTestHost } from '../support/gpu.ts';

const MAX_STEPS = 9;
const LAYER_COUNT = 2;

let gpuRenderer, stepCounts, kernel;
beforeAll(async () => {
  ({ gpuRenderer } = await openTestHost());
  stepCounts = new GpuBuffer(gpuRenderer, 'float');
  // A ray needs 1 + rayIndex mod 13 steps. Every third is skipped, and adding to its count reveals a repeated ray.
  kernel = new RayQueueKernel('countSteps', {
    isPending: (rayIndex, layer) => rayIndex.mod(3).notEqual(layer),
    declareMarch(layer) {
      const [stepCount, length] = [float(0).toVar(), float(0).toVar()];
      return {
        maxSteps: float(MAX_STEPS),
        start(rayIndex) {
          stepCount.assign(0);
          length.assign(float(rayIndex.mod(13)).add(1));
        },
        advance() {
          stepCount.addAssign(1);
          return stepCount.equal(length);
        },
        finish: (rayIndex) =>
          void stepCounts.node.element(rayIndex.mul(uint(LAYER_COUNT)).add(layer)).addAssign(stepCount),
      };
    },
  });
});

// The last count gives each workgroup several runs.
test.each([1, 1000, 400_001])('each pending ray of %i is marched once, to its end or to maxSteps', async (rayCount) => {
  const length = LAYER_COUNT * (rayCount + 1000);
  stepCounts.resize(length);
  gpuRenderer.compute(kernel.withRayCount(rayCount, LAYER_COUNT));
  const isWrong = (stepCount, index) => {
    const [rayIndex, layer] = [Math.floor(index / LAYER_COUNT), index % LAYER_COUNT];
    const isPending = rayIndex < rayCount && rayIndex % 3 !== layer;
    return stepCount !== (isPending ? Math.min(MAX_STEPS, 1 + (rayIndex % 13)) : 0);
  };
  expect(new Float32Array(await stepCounts.read()).findIndex(isWrong)).toBe(-1);
});
