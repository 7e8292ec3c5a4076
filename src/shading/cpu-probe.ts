// Renders scattered samples of a 3D view on the CPU, with the shader's equations.
import { meanBy } from 'es-toolkit';
import { getReferenceSize } from '../camera/projection.ts';
import { CpuMarcher } from '../camera/raycast.ts';
import { compileEstimator } from '../formulas/3d/js/estimator.ts';
import type { Vec3Tuple } from '../formulas/3d/operations.ts';
import type { Size } from '../math/geometry.ts';
import type { Vector2 } from '../math/matrix2.ts';
import type { Checkpoint } from '../math/time-slices.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import type { SceneGeometry } from './secondary-rays.ts';
import { createGeometry, createSampleShader, type ShadedPath } from './cpu-shading.ts';

export interface ProbeSample extends ShadedPath {
  /** In frame heights from the centre, y up. */
  screenPosition: Vector2;
}

export interface ViewProbe {
  samples: ProbeSample[];
  /** The display colours of the sky at the top and the bottom of the frame's centre line. */
  skyColours: Vec3Tuple[];
  /** The geometric mean of the hit depths. */
  meanDepth: number;
  marcher: CpuMarcher;
  geometry: SceneGeometry;
}

const MAX_SAMPLE_COUNT = 1000;
/** Marching and shading each stop after this much of `CpuMarcher.work`. A count, unlike a timeout, is reproducible. */
const WORK_BUDGET = 1e6;
/** Until this many samples exist, the budget is `OVERRUN_FACTOR` times as large. */
const MIN_SAMPLE_COUNT = 300;
const OVERRUN_FACTOR = 5;
/** Inside the solid a step is a few hit epsilons long, so the epsilon is at least this fraction of the frame's height. */
const MIN_INSIDE_EPSILON = 1 / 200;
const MIN_STEP_SIZE = 0.2;
/** The generator of the R2 low-discrepancy sequence, every prefix of which covers the frame evenly. */
const PLASTIC_RATIO = 1.324717957244746;

/** Generates items until `marcher` has done a fixed amount of work. Returns at least one, and at most `maxCount`. */
export async function generateWithinBudget<Item>(
  marcher: CpuMarcher,
  checkpoint: Checkpoint,
  maxCount: number,
  generate: (index: number) => Item,
  budgetFactor = 1,
): Promise<Item[]> {
  const [items, initialWork] = [[] as Item[], marcher.work];
  const getBudget = (): number => budgetFactor * WORK_BUDGET * (items.length < MIN_SAMPLE_COUNT ? OVERRUN_FACTOR : 1);
  while (items.length < maxCount && marcher.work - initialWork < getBudget()) {
    items.push(generate(items.length));
    await checkpoint();
  }
  return items;
}

/** Returns samples spread evenly over `frame`: as many as a fixed amount of work allows, and at least one. */
export async function probeView(preset: MandelboxPreset, frame: Size, checkpoint: Checkpoint): Promise<ViewProbe> {
  const { marching } = preset;
  const minEpsilon = marching.side === 'outside' ? 0 : MIN_INSIDE_EPSILON * getReferenceSize(preset, frame).height;
  const hitEpsilon = Math.max(marching.hitEpsilon, minEpsilon);
  const marcher = new CpuMarcher(
    { ...preset, marching: { ...marching, hitEpsilon, stepSize: Math.max(marching.stepSize, MIN_STEP_SIZE) } },
    frame,
    frame,
    compileEstimator,
  );

  const rays = await generateWithinBudget(marcher, checkpoint, MAX_SAMPLE_COUNT, (index) => {
    const getCoordinate = (exponent: number): number => ((0.5 + index / PLASTIC_RATIO ** exponent) % 1) - 0.5;
    const screenPosition: Vector2 = [(getCoordinate(1) * frame.width) / frame.height, getCoordinate(2)];
    return { screenPosition, ray: marcher.castRay(screenPosition) };
  });
  const hits = rays.filter(({ ray }) => ray.isHit && ray.depth > 0);
  const meanDepth = Math.exp(meanBy(hits, ({ ray }) => Math.log(ray.depth))) || 1;
  const shadeRay = createSampleShader(preset, marcher, meanDepth);
  return {
    meanDepth,
    marcher,
    geometry: createGeometry(preset, marcher),
    samples: await generateWithinBudget(marcher, checkpoint, rays.length, (index) => ({
      screenPosition: rays[index]!.screenPosition,
      ...shadeRay(rays[index]!.ray),
    })),
    // A ray of length 0 gathers no glow.
    skyColours: [0.5, -0.5].map((y) => shadeRay({ ...marcher.castRay([0, y]), isHit: false, depth: 0 }).colour),
  };
}
