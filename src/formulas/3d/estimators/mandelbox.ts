import {
  computeMandelboxScale,
  computeMandelboxFold,
  type Mandelbox,
  type MandelboxFold,
} from '../catalogue/boxes/mandelbox.ts';
import type { BoundConstants, Operations, Real, Vec3Tuple, Bool, Vector } from '../operations.ts';
import type { Estimate } from './estimate.ts';

/** In units of the larger fold's size. Beyond it a step scales z and dr equally, so their ratio has converged. */
const ESCAPE_RADIUS = 100;

/** The first steps are unrolled with no escape test between them, because loop overhead is a third of a step's cost. */
const UNROLLED_STEP_COUNT = 15;

/** With a larger |scale|, the unrolled steps could take an escaped orbit past what f32 can square. */
const MAX_UNROLLED_SCALE = 8;

/**
 * The loop carries dr times this, clamped to 0…1, so that dr cannot overflow: that clamp is free, and a power of 2 changes
 * no rounding. It saturates only where the distance is far below the resolution of the point.
 */
const DERIVATIVE_SCALE = 2 ** -64;
const MIN_NORMAL_F32 = 2 ** -126;
/** The final z is scaled by this before it is squared, which for an escaped orbit could overflow. */
const LENGTH_SCALE = 2 ** -32;

/** The loop carries z + `bias`, where `bias` is twice the folding limit: see `foldBiased`. */
export type MandelboxConstants = {
  sphereFold: MandelboxFold;
  bias: number;
  foldWidth: number;
  inverseBias: number;
  iterations: number;
  /** The unrolled steps run if at most this many iterations have been executed. */
  maxUnrolledStart: number;
  escapeRadius2: number;
  /** c + bias = point·pointWeight + biasedJulia */
  pointWeight: number;
  biasedJulia: Vec3Tuple;
};

export const getEscapeRadius2 = (box: Mandelbox): number =>
  ESCAPE_RADIUS ** 2 * Math.max(box.fixedRadius2, box.foldingLimit ** 2);

export function computeMandelboxConstants(
  box: Mandelbox,
  julia: Vec3Tuple | undefined,
  iterations: number,
): MandelboxConstants {
  const bias = 2 * box.foldingLimit;
  const [x, y, z] = julia ?? [0, 0, 0];
  return {
    sphereFold: computeMandelboxFold(box),
    bias,
    foldWidth: 2 * bias,
    inverseBias: 1 / Math.max(bias, 1e-20),
    iterations,
    maxUnrolledStart: Math.abs(box.scale) <= MAX_UNROLLED_SCALE ? iterations - UNROLLED_STEP_COUNT : -1,
    escapeRadius2: getEscapeRadius2(box),
    pointWeight: julia ? 0 : 1,
    biasedJulia: [x + bias, y + bias, z + bias],
  };
}

/** `applyBoxFold` of `biased` − bias in two instructions per axis. The clamp to [0, 1] is free only on scalars. */
function foldBiased(
  { vector }: Operations,
  { foldWidth, inverseBias }: BoundConstants<MandelboxConstants>,
  biased: Vector,
): Vector {
  const fold = (component: Real): Real => component.mul(inverseBias).sub(0.5).clamp(0, 1).mul(foldWidth).sub(component);
  return vector(fold(biased.x), fold(biased.y), fold(biased.z));
}

/** An orbit that has run `count` iterations. */
export interface PartialOrbit {
  z: Vector;
  /** The derivative times `unit`, which keeps it within the range of f32 at any depth. */
  dr: Real;
  /** The unit of the returned distance. */
  unit: Real;
  count: Real;
  /** The minimum of `computeOrbitTrap` so far. */
  trap2: Real;
  /** The reciprocal of the largest feature size that contributes to the orbit trap. Only a colour sample has it. */
  trapFade?: Real;
}

/** The orbit trap adds 1 to radius² for a detail whose size is this multiple of the hit depth. */
const TRAP_DETAIL_SCALE = 3;

/** The orbit of `z` before its first step. `depth` sets the size of the details that the orbit trap responds to. */
export function createInitialOrbit({ real, variable }: Operations, z: Vector, depth?: Real): PartialOrbit {
  const trapFade = depth && variable(real(1 / TRAP_DETAIL_SCALE).div(depth)).get();
  return { z, dr: real(1), unit: real(1), count: real(0), trap2: real(1e30), trapFade };
}

/**
 * A step creates features of size 1/dr. Those much larger than the view would give it one colour, so they are faded
 * out.
 */
export const computeOrbitTrap = (radius2: Real, dr: Real, trapFade?: Real): Real =>
  trapFade ? radius2.add(trapFade.div(dr)) : radius2;

/** |z| / dr, with dr ← |factor|·dr + 1. The iteration count shapes the surface, so no point is solid. */
export function estimateMandelbox(
  operations: Operations,
  constants: BoundConstants<MandelboxConstants>,
  point: Vector,
  partialOrbit?: PartialOrbit,
): Estimate {
  const { real, select, variable, when, repeat } = operations;
  const { sphereFold, bias, iterations, maxUnrolledStart, escapeRadius2, pointWeight, biasedJulia } = constants;
  const biasedC = variable(point.mul(pointWeight).add(biasedJulia)).get();
  const biasedZ = variable((partialOrbit?.z ?? point).add(bias));
  const dr = variable((partialOrbit?.dr ?? real(1)).mul(DERIVATIVE_SCALE).max(MIN_NORMAL_F32));
  const unit = variable((partialOrbit?.unit ?? real(1)).mul(DERIVATIVE_SCALE).max(MIN_NORMAL_F32)).get();
  const trapFade = partialOrbit?.trapFade && variable(partialOrbit.trapFade.mul(DERIVATIVE_SCALE)).get();
  const count = variable(partialOrbit?.count ?? real(0));
  const trap2 = variable(partialOrbit?.trap2 ?? escapeRadius2);
  const remainingCount = variable(iterations.sub(count.get()));

  /** Returns whether the orbit has escaped. Testing the folded radius saves a second dot product. */
  function step(): Bool {
    const folded = variable(foldBiased(operations, constants, biasedZ.get())).get();
    const radius2 = folded.dot(folded);
    const factor = computeMandelboxScale(operations, sphereFold, radius2);
    trap2.set(trap2.get().min(computeOrbitTrap(radius2, dr.get(), trapFade)));
    biasedZ.set(folded.mul(factor).add(biasedC));
    dr.set(factor.abs().mul(dr.get()).add(unit).clamp(0, 1));
    count.set(count.get().add(1));
    return radius2.greaterThan(escapeRadius2);
  }

  // A pixel takes one colour sample, whose unrolled steps would cost more in instruction cache misses than they save.
  if (!trapFade) {
    when(count.get().greaterThan(maxUnrolledStart).not(), () => {
      for (let stepIndex = 1; stepIndex < UNROLLED_STEP_COUNT; stepIndex++) step();
      remainingCount.set(select(step(), real(0), remainingCount.get().sub(UNROLLED_STEP_COUNT)));
    });
  }
  when(remainingCount.get().greaterThan(0), () => repeat(remainingCount.get(), step));
  return {
    distance: biasedZ
      .get()
      .mul(LENGTH_SCALE)
      .sub(bias.mul(LENGTH_SCALE))
      .length()
      .div(dr.get())
      .mul(DERIVATIVE_SCALE / LENGTH_SCALE),
    count: count.get(),
    isSolid: operations.bool(false),
    trap: trap2.get().sqrt(),
  };
}
