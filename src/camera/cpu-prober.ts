import type { CpuEstimator } from '../formulas/3d/cpu-estimator.ts';
import { getMaxStepsPerEstimate } from '../formulas/3d/distance.ts';
import { compileEstimator } from '../formulas/3d/js/estimator.ts';
import type { Shape } from '../formulas/3d/shape.ts';
import type { Size } from '../math/geometry.ts';
import { toDegrees } from '../math/scalars.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { getPlanePoint, type DepthImage, type Probe } from './probe.ts';
import { CpuMarcher } from './raycast.ts';

/** In formula steps, which take 0.02 to 1 µs each. A count, unlike a timeout, gives the same camera on every machine. */
const MAX_WORK = 6e6;

function toPreset({ preset, position, orientation, planeSize, tolerance, far, grid }: Probe): MandelboxPreset {
  return {
    ...preset,
    camera: {
      position: [String(position.x), String(position.y), String(position.z)],
      quaternion: orientation.toArray(),
      fov: toDegrees(2 * Math.atan(planeSize.height / 2)),
      lens: 'pinhole',
      near: 0,
      far,
    },
    referenceSize: grid,
    marching: { ...preset.marching, hitEpsilon: (tolerance * grid.height) / planeSize.height, mandelbulb3d: undefined },
  };
}

/**
 * Marches rays in f64, with a limit on their total work, because they block the thread. An instance serves one shape,
 * which must not have the user's WGSL.
 */
export class CpuProber {
  private remainingWork: number;
  private readonly estimatorsByIterations = new Map<number, CpuEstimator>();

  constructor(maxWork = MAX_WORK) {
    this.remainingWork = maxWork;
  }

  /** From then on, every ray is a miss. */
  get isExhausted(): boolean {
    return this.remainingWork <= 0;
  }

  /** The result returns the depth of the hit at a position in frame heights from the centre, or −1 for a miss. */
  createRayCaster(preset: MandelboxPreset, frame: Size): (x: number, y: number) => number {
    const marcher = new CpuMarcher(preset, frame, undefined, (shape, iterations) =>
      this.estimatorsByIterations.getOrInsertComputed(iterations, () => this.createEstimator(shape, iterations)),
    );
    return (x, y) => {
      const ray = this.isExhausted ? undefined : marcher.castRay([x, y]);
      return ray?.isHit ? ray.depth : -1;
    };
  }

  castProbe(probe: Probe): DepthImage {
    const { grid, planeSize } = probe;
    const castRay = this.createRayCaster(toPreset(probe), grid);
    const depths = Float32Array.from({ length: grid.width * grid.height }, (_, rayIndex) => {
      const [x, y] = getPlanePoint(probe, rayIndex);
      return castRay(x / planeSize.height, y / planeSize.height);
    });
    return { probe, depths };
  }

  private createEstimator(shape: Shape, iterations: number): CpuEstimator {
    const estimate = compileEstimator(shape, iterations);
    const stepsPerIteration = getMaxStepsPerEstimate(shape, iterations) / iterations;
    return (point, epsilon, side, depth) => {
      const result = estimate(point, epsilon, side, depth);
      this.remainingWork -= stepsPerIteration * (Math.max(0, result.count) + 2);
      return result;
    };
  }
}
