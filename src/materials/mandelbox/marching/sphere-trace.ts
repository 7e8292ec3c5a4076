// Over-relaxed sphere tracing of a ray or a cone.
import { Break, float, If, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { getHitEpsilon, type Ray } from './camera-rays.ts';
import { repeat } from '../../tsl/loops.ts';
import { marchInterior } from './interior-march.ts';
import { getRayPoint, type MarchContext } from './march-context.ts';

export interface MarchResult {
  /** Greater than `ray.end` for a miss. */
  depth: Node<'float'>;
  /** The distance estimate at `depth`. */
  distance: Node<'float'>;
  /** The radius of the unbounding sphere at `depth`. */
  freeDistance: Node<'float'>;
  /** Only Mandelbulb3D's rules count their steps, for its dynamic fog. */
  stepCount?: Node<'float'>;
}

export interface MarchInput {
  ray: Ray;
  startDepth: Node<'float'>;
  maxSteps: Node<'float'>;
  isInside?: Node<'bool'>;
  /** The cone's radius per unit of depth. A cone stops before any ray inside it can hit. */
  coneSlope?: Node<'float'>;
}

/** The fraction taken of the step at which the next unbounding sphere is predicted to touch the previous one. */
export const OVER_RELAXATION = 0.9;

/** A cone stops when the unbounding sphere is within this factor of its radius, because its steps then tend to 0. */
const CONE_MARGIN = 1.1;

/**
 * A numeric estimate has poles where its gradient vanishes, between thin structures. Within `range` epsilons of the
 * surface, it may therefore grow by at most `slope` per unit of depth.
 */
export const POLE_LIMIT = { range: 8, slope: 0.25 };

/** Marches a cone, or a ray on the side of the surface that `input.isInside` selects. */
export function traceSpheres(context: MarchContext, input: MarchInput): MarchResult {
  if (!input.isInside || !context.hasInterior) return traceExterior(context, input);
  const result = { depth: float(0).toVar(), distance: float(0).toVar(), freeDistance: float(0) };
  function assignResult({ depth, distance }: MarchResult): void {
    result.depth.assign(depth);
    result.distance.assign(distance);
  }
  If(input.isInside, () => assignResult(marchInterior(context, input))).Else(() =>
    assignResult(traceExterior(context, input)),
  );
  return result;
}

/**
 * Each step extrapolates the estimate linearly and goes beyond the unbounding sphere, as far as consecutive spheres are
 * predicted to overlap. If they do not, the ray returns to the boundary of the previous sphere, so no interval is
 * skipped.
 */
function traceExterior(context: MarchContext, { ray, startDepth, maxSteps, coneSlope }: MarchInput): MarchResult {
  const depth = startDepth.toVar();
  const safeDepth = startDepth.toVar();
  const [distance, freeDistance] = [float(0).toVar(), float(0).toVar()];
  const [previousStep, previousRadius] = [float(0).toVar(), float(1e30).toVar()];
  /** The maximum of `freeDistance` at depth t is `poleLimit.x + poleLimit.y·t`. */
  const poleLimit = context.field.hasPoles
    ? vec2(1e30, context.marching.stepSize.mul(POLE_LIMIT.slope)).toVar()
    : undefined;
  const hasStopped = depth.greaterThan(ray.end).toVar();
  If(hasStopped.not(), () => {
    repeat(maxSteps, () => {
      const epsilon = getHitEpsilon(ray, depth);
      distance.assign(context.sampleDistance(getRayPoint(ray, depth), epsilon));
      const margin = distance.sub(epsilon).toConst();
      freeDistance.assign(
        margin.max(0).mul(context.stepGain.sub(1)).add(distance).max(0).mul(context.marching.stepSize),
      );
      if (poleLimit) freeDistance.assign(freeDistance.min(depth.mul(poleLimit.y).add(poleLimit.x)));
      const coneRadius = coneSlope?.mul(depth).toConst();
      const safeRadius = (
        coneRadius ? freeDistance.pow2().sub(coneRadius.pow2()).max(0).sqrt() : freeDistance
      ).toConst();
      // Selects, unlike branches, keep the lanes of a subgroup together.
      const overlaps = depth.sub(safeRadius).greaterThan(safeDepth).not().toConst();
      const selectByOverlap = (ifOverlapping: Node<'float'>, otherwise: Node<'float'>): Node<'float'> =>
        overlaps.select(ifOverlapping, otherwise).uniformFlow().toConst();
      const isNear = coneRadius
        ? freeDistance.lessThan(coneRadius.mul(CONE_MARGIN).add(epsilon)).or(margin.lessThan(0))
        : margin.lessThan(0);
      const isHit = overlaps.and(isNear.toConst()).toConst();
      safeDepth.assign(selectByOverlap(depth.add(safeRadius), safeDepth));
      If(isHit.or(safeDepth.greaterThan(ray.end).toConst()), () => {
        hasStopped.assign(isHit);
        Break();
      });
      if (poleLimit) {
        const isNearSurface = freeDistance.lessThan(epsilon.mul(POLE_LIMIT.range).mul(context.marching.stepSize));
        const limit = isNearSurface
          .select(freeDistance.sub(depth.mul(poleLimit.y)), float(1e30))
          .uniformFlow()
          .toConst();
        poleLimit.x.assign(selectByOverlap(limit, poleLimit.x));
      }
      const radiusDecrease = previousRadius.sub(safeRadius).max(1e-30);
      const step = previousStep
        .div(previousStep.add(radiusDecrease))
        .mul(2 * OVER_RELAXATION)
        .max(1)
        .mul(safeRadius)
        .toConst();
      previousStep.assign(selectByOverlap(step, float(0)));
      previousRadius.assign(safeRadius);
      depth.assign(selectByOverlap(depth.add(step), safeDepth));
    });
  });
  If(hasStopped.not(), () => {
    depth.assign(safeDepth);
    freeDistance.assign(0);
  });
  return { depth, distance, freeDistance };
}
