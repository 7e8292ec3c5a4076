import { float, If, uint, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { INTERIOR_BISECTION_COUNT } from '../../../camera/interior.ts';
import { marchInterior } from '../marching/interior-march.ts';
import { getRayPoint, type MarchContext } from '../marching/march-context.ts';
import { OVER_RELAXATION, POLE_LIMIT } from '../marching/sphere-trace.ts';
import type { RayInterval } from './ray-bounds.ts';
import { selectValue } from './sampling.ts';

/** Over-relaxation assumes that the estimate grows by at most this much per unit of length. */
const MAX_SLOPE = 0.3;

const STATUS = { marching: 0, hit: 1, escaped: 2 };

/**
 * Over-relaxed sphere tracing with a constant hit epsilon, one step at a time, so that a thread can start its next ray
 * while its neighbours continue theirs. Construct it inside a kernel.
 */
export class SecondaryRay {
  readonly origin = vec3(0).toVar();
  readonly epsilon = float(0).toVar();
  readonly direction = vec3(0).toVar();
  /** The position of the next sample, or of the hit. */
  readonly depth = float(0).toVar();
  /** The estimate at the last sample. */
  readonly distance = float(0).toVar();
  /** Whether the ray travels through the solid. Undefined if no ray can. */
  readonly isInside?: Node<'bool'>;
  private readonly status = uint(STATUS.escaped).toVar();
  private readonly end = float(0).toVar();
  /** The ray is empty up to here. */
  private readonly safeDepth = float(0).toVar();
  /** The depth and the unbounding radius of the last accepted sample. */
  private readonly previous = vec2(0).toVar();
  private readonly remainingSteps = float(0).toVar();
  private readonly context: MarchContext;

  constructor(context: MarchContext, isInside?: Node<'bool'>) {
    this.context = context;
    this.isInside = isInside?.toVar();
  }

  get isMarching(): Node<'bool'> {
    return this.status.equal(STATUS.marching);
  }

  get hasEscaped(): Node<'bool'> {
    return this.status.equal(STATUS.escaped);
  }

  /** Starts a ray from the current `origin`. */
  start(direction: Node<'vec3'>, { start, end }: Pick<RayInterval, 'start' | 'end'>): void {
    this.direction.assign(direction);
    this.depth.assign(start);
    this.safeDepth.assign(start);
    this.end.assign(end);
    this.previous.assign(vec2(start, 1e30));
    this.remainingSteps.assign(this.context.maxSteps);
    this.status.assign(selectValue<Node<'uint'>>(start.lessThan(end), uint(STATUS.marching), uint(STATUS.escaped)));
  }

  /** Takes one step. */
  advance(): void {
    const { depth, distance, epsilon, isInside } = this;
    distance.assign(this.context.sampleDistance(getRayPoint(this, depth), epsilon, isInside));
    this.remainingSteps.subAssign(1);
    if (isInside) If(isInside, () => this.stepThroughSolid()).Else(() => this.stepThroughSpace());
    else this.stepThroughSpace();
  }

  /** A step through the solid overshoots the surface, so this bisects the last one. */
  refineHit(): void {
    const { origin, direction, safeDepth, end, isInside } = this;
    if (!isInside) return;
    If(isInside.and(this.hasEscaped.not()), () => {
      const ray = { origin, direction, start: safeDepth, end, tolerance: vec2(this.epsilon, 0).toConst() };
      const maxSteps = float(2 + INTERIOR_BISECTION_COUNT);
      const { depth, distance } = marchInterior(this.context, { ray, startDepth: safeDepth, maxSteps, isInside });
      this.depth.assign(depth);
      this.distance.assign(distance);
    });
  }

  /** The steps of `marchInterior` for a constant epsilon. */
  private stepThroughSolid(): void {
    const { depth, distance, epsilon } = this;
    If(distance.lessThan(epsilon).or(this.remainingSteps.lessThanEqual(0)), () => {
      this.status.assign(STATUS.hit);
    }).Else(() => {
      this.safeDepth.assign(depth);
      depth.addAssign(
        distance.min(epsilon.mul(4)).max(distance.sub(epsilon).div(3)).mul(this.context.marching.stepSize),
      );
      If(depth.greaterThan(this.end), () => void this.status.assign(STATUS.escaped));
    });
  }

  private stepThroughSpace(): void {
    const { depth, safeDepth, distance, epsilon, previous } = this;
    const lastStep = depth.sub(previous.x).toConst();
    const radius = this.computeRadius(lastStep);
    If(depth.sub(radius).greaterThan(safeDepth), () => {
      // The sphere does not overlap the previous one, so the step may have crossed a surface.
      depth.assign(safeDepth);
    })
      .ElseIf(distance.lessThan(epsilon).or(this.remainingSteps.lessThanEqual(0)), () => {
        this.status.assign(
          selectValue<Node<'uint'>>(depth.greaterThan(this.end), uint(STATUS.escaped), uint(STATUS.hit)),
        );
      })
      .Else(() => {
        const slope = radius.sub(previous.y).div(lastStep.max(1e-30)).clamp(-1, MAX_SLOPE);
        const stepLength = radius
          .mul(
            float(2 * OVER_RELAXATION)
              .div(slope.oneMinus())
              .max(1),
          )
          .toConst();
        safeDepth.assign(depth.add(radius));
        previous.assign(vec2(depth, radius));
        depth.addAssign(stepLength);
        If(safeDepth.greaterThan(this.end), () => void this.status.assign(STATUS.escaped));
      });
  }

  private computeRadius(lastStep: Node<'float'>): Node<'float'> {
    const { distance, epsilon, previous } = this;
    const { stepGain, marching, field } = this.context;
    const radius = distance
      .sub(epsilon)
      .max(0)
      .mul(stepGain.sub(1))
      .add(distance)
      .max(0)
      .mul(marching.stepSize)
      .toConst();
    if (!field.hasPoles) return radius;
    const isNearSurface = previous.y.lessThan(epsilon.mul(POLE_LIMIT.range).mul(marching.stepSize));
    const limit = lastStep.mul(marching.stepSize.mul(POLE_LIMIT.slope)).add(previous.y);
    return selectValue(isNearSurface, radius.min(limit), radius);
  }
}
