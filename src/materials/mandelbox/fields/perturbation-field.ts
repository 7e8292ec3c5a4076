// The Mandelbox by perturbation: a point stores its offset d from the camera's reference orbit, which f32 represents at
// any zoom depth. The symbols are those of docs/how-it-works-3d.md.
import { clamp } from 'es-toolkit';
import { Break, float, If, select, uniform, vec3 } from 'three/tsl';
import { Vector3, type Node, type WebGPURenderer } from 'three/webgpu';
import type { Mandelbox } from '../../../formulas/3d/catalogue/boxes/mandelbox.ts';
import type { CameraOrbit, OrbitStep } from '../../../formulas/3d/perturbation/camera-orbit.ts';
import {
  findLinearApproximations,
  type LinearApproximation,
} from '../../../formulas/3d/perturbation/linear-approximation.ts';
import { computeOrbitTrap } from '../../../formulas/3d/estimators/mandelbox.ts';
import { computeHitTolerance } from '../../../camera/projection.ts';
import { getCameraPosition } from '../../../camera/camera-distance.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { getFormulaCost, emitInitialOrbit, type DistanceField } from './distance-field.ts';
import type { Real } from '../../../formulas/3d/operations.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';
import { repeat } from '../../tsl/loops.ts';
import { createEstimator } from './shape-estimator.ts';

/** Offsets of up to 2^level units share one linear approximation. */
const MAX_LEVEL = 43;
const LEVEL_COUNT = 46;
const ROWS_PER_APPROXIMATION = 3;
const ROWS_PER_STEP = 5;
const FIRST_STEP_ROW = LEVEL_COUNT * ROWS_PER_APPROXIMATION;

/**
 * When |d| exceeds this fraction of the fixed radius, iteration continues on z = Z + d with sub-pixel rounding error.
 */
const DIRECT_THRESHOLD = 0.03;

/** The maximum position error of a linear approximation, as a fraction of the hit epsilon. */
const APPROXIMATION_ERROR = 1 / 32;
const MAX_APPROXIMATION_TOLERANCE = 1e-4;

export function createPerturbationField(gpuRenderer: WebGPURenderer, preset: MandelboxPreset): DistanceField {
  const estimator = createEstimator(preset);
  const table = new GpuBuffer(gpuRenderer, 'vec4');
  const cameraPosition = uniform(new Vector3());
  const [unit, constantUnit, stepCount, directThreshold2] = [uniform(0), uniform(0), uniform(0), uniform(0)];
  const [scaledRadius2, minRadius2, fixedRadius2] = [uniform(0), uniform(0), uniform(0)];
  const loadRow = (firstRow: Node<'uint'>, row: number): Node<'vec4'> =>
    table.readOnly.element(firstRow.add(row)).toConst();
  const getStepRow = (count: Node<'float'>): Node<'uint'> =>
    count.toUint().mul(ROWS_PER_STEP).add(FIRST_STEP_ROW).toConst();

  function applyLinearApproximation(offset: Node<'vec3'>): {
    d: Node<'vec3'>;
    dr: Node<'float'>;
    count: Node<'float'>;
  } {
    const level = offset.dot(offset).max(1e-6).log2().mul(0.5).ceil();
    const firstRow = float(MAX_LEVEL)
      .sub(level)
      .clamp(0, LEVEL_COUNT - 1)
      .toUint()
      .mul(ROWS_PER_APPROXIMATION)
      .toConst();
    const [x, y, z] = [loadRow(firstRow, 0), loadRow(firstRow, 1), loadRow(firstRow, 2)];
    const d = x.xyz.mul(offset.x).add(y.xyz.mul(offset.y)).add(z.xyz.mul(offset.z));
    return { d: d.toVar(), dr: x.w.toVar(), count: y.w.toVar() };
  }

  /** Returns one iteration's scale factor, the next d before c is added, and the squared radius after the box fold. */
  function perturbStep(
    d: Node<'vec3'>,
    firstRow: Node<'uint'>,
  ): { next: Node<'vec3'>; factor: Node<'float'>; radius2: Node<'float'> } {
    const [W, clampedZero, low, high] = [
      loadRow(firstRow, 1),
      loadRow(firstRow, 2),
      loadRow(firstRow, 3),
      loadRow(firstRow, 4),
    ];
    // The reference's clamp is subtracted inside the clamp. Outside it, a compiler may reassociate the sum and cancel
    // d.
    const e = d.sub(clampedZero.xyz).clamp(low.xyz, high.xyz).mul(2).sub(d).toConst();
    const radius2Delta = W.xyz.mul(2).add(e).dot(e).toConst();
    const q = radius2Delta.sub(clampedZero.w).clamp(low.w, high.w).toVar();
    If(minRadius2.greaterThan(fixedRadius2), () => {
      q.assign(select(radius2Delta.lessThan(clampedZero.w), low.w, high.w));
    });
    const factor = scaledRadius2.div(W.w.add(q)).toConst();
    const folded = W.xyz.add(e);
    return { next: e.sub(W.xyz.mul(q.div(W.w))).mul(factor), factor, radius2: folded.dot(folded) };
  }

  return {
    eye: vec3(0),
    sample(point, epsilon, depth) {
      const offset = point.toConst();
      const { d, dr, count } = applyLinearApproximation(offset);
      const [trap2, trapFade] = [float(1e30).toVar(), emitInitialOrbit(offset, depth).trapFade];
      repeat(stepCount.sub(count), () => {
        If(d.dot(d).greaterThan(directThreshold2), () => void Break());
        const { next, factor, radius2 } = perturbStep(d, getStepRow(count));
        const trap = computeOrbitTrap(
          fromNodes<Real>(radius2),
          fromNodes<Real>(dr),
          fromNodes<Real | undefined>(trapFade),
        );
        trap2.assign(trap2.min(toNodes(trap)));
        d.assign(next.add(offset.mul(constantUnit)));
        dr.assign(dr.mul(factor.abs()).add(unit));
        count.addAssign(1);
      });
      const z = loadRow(getStepRow(count), 0).xyz.add(d);
      return estimator.estimate(offset.mul(unit).add(cameraPosition), epsilon, { z, dr, unit, count, trap2, trapFade });
    },
    invertSample: estimator.invertEstimate,
    getSampleCost: getFormulaCost,
    set(view) {
      const { box, orbit } = view.deep!;
      const isJulia = view.preset.julia !== undefined;
      estimator.set(view.preset, view.iterations);
      cameraPosition.value.fromArray(getCameraPosition(view.preset));
      unit.value = view.unit;
      constantUnit.value = isJulia ? 0 : view.unit;
      stepCount.value = orbit.steps.length;
      directThreshold2.value = DIRECT_THRESHOLD ** 2 * box.fixedRadius2;
      scaledRadius2.value = box.scale * box.fixedRadius2;
      minRadius2.value = box.minRadius2;
      fixedRadius2.value = box.fixedRadius2;

      const { base, growth } = computeHitTolerance(view.preset, view.frame);
      const tolerance = Math.min(MAX_APPROXIMATION_TOLERANCE, APPROXIMATION_ERROR * (growth || base / view.unit));
      const radii = Array.from({ length: LEVEL_COUNT }, (_, index) => 2 ** (MAX_LEVEL - index) * view.unit);
      const rows = packTable(box, orbit, findLinearApproximations(box, isJulia, orbit, radii, tolerance), view.unit);
      table.reserve(2 ** Math.ceil(Math.log2(rows.length / 4)));
      table.write(rows);
    },
    dispose: () => table.dispose(),
  };
}

function packTable(
  box: Mandelbox,
  orbit: CameraOrbit,
  approximations: LinearApproximation[],
  unit: number,
): Float32Array {
  const approximationRows = approximations.flatMap(({ jacobian, dr, count }) => {
    const columns = jacobian.elements.map((element) => element * unit);
    return [...columns.slice(0, 3), Math.max(dr * unit, 1e-37), ...columns.slice(3, 6), count, ...columns.slice(6), 0];
  });
  return new Float32Array([...approximationRows, ...orbit.steps.flatMap((step) => packStep(box, step)), ...orbit.z, 0]);
}

function packStep(box: Mandelbox, { z, folded, divisor, toLow, toHigh, toMin, toFixed }: OrbitStep): number[] {
  const planes = [0, 1, 2].map((axis) => recentreClamp(toLow[axis]!, toHigh[axis]!));
  // If minRadius2 > fixedRadius2 there is no inversion: the divisor is a step function at the minimum radius.
  const divisorJump = box.fixedRadius2 - box.minRadius2;
  const sphere =
    divisorJump >= 0 ? recentreClamp(toMin, toFixed) : toMin > 0 ? [toMin, 0, divisorJump] : [toMin, -divisorJump, 0];
  const clamps = [0, 1, 2].flatMap((row) => [...planes, sphere].map((bounds) => bounds[row]!));
  return [...z, 0, ...folded, divisor, ...clamps];
}

/** Returns k, low′ and high′ such that clamp(d, low, high) − clamp(0, low, high) = clamp(d − k, low′, high′). */
function recentreClamp(low: number, high: number): [clampedZero: number, low: number, high: number] {
  const clampedZero = clamp(0, low, high);
  return [clampedZero, low - clampedZero, high - clampedZero];
}
