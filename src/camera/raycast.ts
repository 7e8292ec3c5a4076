// Sphere traces rays on the CPU in f64: for picking with a renderer that cannot read depths back, and for probing a view.
import type { Size } from '../math/geometry.ts';
import { Vector3 } from 'three';
import type { Vector2 } from '../math/matrix2.ts';
import { createCpuEstimator, type CpuEstimator } from '../formulas/3d/cpu-estimator.ts';
import { getMaxStepsPerEstimate, isNumeric } from '../formulas/3d/distance.ts';
import type { Vec3Tuple } from '../formulas/3d/operations.ts';
import { getSingleMandelbox } from '../formulas/3d/shape.ts';
import { isGpuOnly } from '../presets/mandelbox/shader-code.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { computeHitTolerance, type HitTolerance } from './projection.ts';
import { getForward } from './pose.ts';
import { getCameraPosition, computeFarDistance, computeCameraDistance } from './camera-distance.ts';
import { createCameraRay } from './screen-space.ts';
import { computeInteriorEpsilon, INTERIOR_BISECTION_COUNT } from './interior.ts';
import { AXES, clipRay, getRayPoint, type CpuRay } from './cpu-ray.ts';

const MAX_STEP_COUNT = 4096;
/** Bounds the formula steps of one ray. */
const MAX_RAY_WORK = 2 ** 21;
/** Relative to the camera's distance from the origin. A normal over a smaller length is rounding error. */
const MIN_RELATIVE_EPSILON = 1e-14;
/** The cost of a formula step in a hybrid's loop, relative to one of a single Mandelbox. */
const HYBRID_STEP_COST = 3;
/** In frame widths and heights from the centre. */
const GRID_OFFSETS = [-0.5, -0.25, 0, 0.25, 0.5];

/** Marches the rays of one view. It ignores a distance function, which only the GPU can evaluate. */
export class CpuMarcher {
  /** The cost of all estimates so far, in formula steps of a single Mandelbox. */
  work = 0;
  readonly estimate: CpuEstimator;
  private readonly preset: MandelboxPreset;
  private readonly frame: Size;
  private readonly eye: Vector3;
  private readonly rayLength: number;
  private readonly tolerance: HitTolerance;
  private readonly minEpsilon: number;
  private readonly maxStepCount: number;
  private readonly stepCost: number;
  private readonly isCapped: boolean;

  /** `renderSize` is that of `computeHitTolerance`. */
  constructor(preset: MandelboxPreset, frame: Size, renderSize?: Size, createEstimator = createCpuEstimator) {
    const { iterations } = computeCameraDistance(preset);
    const isSingleMandelbox = getSingleMandelbox(preset) !== undefined;
    this.preset = preset;
    this.frame = frame;
    this.estimate = createEstimator(preset, iterations);
    this.eye = new Vector3(...getCameraPosition(preset));
    this.rayLength = computeFarDistance(preset) - preset.camera.near;
    this.tolerance = computeHitTolerance(preset, renderSize);
    const insideEpsilon = computeInteriorEpsilon(preset, this.tolerance);
    this.minEpsilon = Math.max(MIN_RELATIVE_EPSILON * Math.max(1, this.eye.length()), insideEpsilon);
    this.maxStepCount = Math.min(MAX_STEP_COUNT, MAX_RAY_WORK / getMaxStepsPerEstimate(preset, iterations));
    this.stepCost = isSingleMandelbox ? 1 : HYBRID_STEP_COST * (isNumeric(preset) ? 4 : 1);
    this.isCapped = !isSingleMandelbox && !preset.marching.mandelbulb3d;
  }

  getEpsilon({ nearDepth }: CpuRay, depth: number): number {
    const { base, growth } = this.tolerance;
    return base > 0 ? Math.max(this.minEpsilon, base + growth * (depth - nearDepth)) : this.minEpsilon + growth * depth;
  }

  /** Returns the distance estimate, or 0 inside the solid. */
  sampleDistance(point: Vec3Tuple, epsilon: number, isInside: boolean): number {
    const { distance, count, isSolid } = this.estimate(point, epsilon, isInside ? 'inside' : 'outside');
    this.work += this.stepCost * (Math.max(0, count) + 2);
    return isSolid ? 0 : distance;
  }

  /** `screenPosition` is in frame heights from the centre, with y up. */
  castRay(screenPosition: Vector2): CpuRay {
    const { camera, marching } = this.preset;
    const { start, direction } = createCameraRay(camera, screenPosition, this.frame);
    const nearDepth = camera.lens === 'pinhole' ? start.length() : camera.near;
    const ray: CpuRay = {
      origin: start.addScaledVector(direction, -nearDepth).add(this.eye),
      direction,
      nearDepth,
      start: nearDepth,
      end: nearDepth + this.rayLength,
      depth: 0,
      epsilon: 0,
      distance: 0,
      isHit: false,
      isInside: marching.side !== 'outside',
      bounce: 0,
      startNormal: getForward(camera).negate(),
      inverseDistanceIntegral: 0,
    };
    return this.traceRay(ray);
  }

  /** Casts a few rays that span the frame. */
  castRayGrid(): CpuRay[] {
    const aspect = this.frame.width / this.frame.height;
    return GRID_OFFSETS.flatMap((x) => GRID_OFFSETS.map((y) => this.castRay([x * aspect, y])));
  }

  /** The mirror reflection of `incident`, from `offset` along `normal`. It continues the depth of `incident`. */
  castReflection(incident: CpuRay, normal: Vector3, offset: number): CpuRay {
    const point = getRayPoint(incident, incident.depth).addScaledVector(normal, offset);
    return this.castSecondary(incident, point, incident.direction.clone().reflect(normal), this.rayLength);
  }

  /** Casts a ray from `point`, whose hit epsilon continues from that at the depth of `incident`. */
  castSecondary(incident: CpuRay, point: Vector3, direction: Vector3, length: number): CpuRay {
    const { depth, bounce } = incident;
    return this.traceRay({
      ...incident,
      start: depth,
      end: depth + length,
      origin: point.clone().addScaledVector(direction, -depth),
      direction,
      bounce: bounce + 1,
      inverseDistanceIntegral: 0,
    });
  }

  /** Returns the normalised gradient of the estimate at the hit of `ray`, from differences towards the camera. */
  computeNormal(ray: CpuRay): Vector3 {
    const { depth, start, direction, epsilon, isInside } = ray;
    if (depth <= start) return ray.startNormal;
    const point = getRayPoint(ray, depth);
    const centreDistance = this.sampleDistance(point.toArray(), epsilon, isInside);
    const gradient = AXES.map((axis, index) => {
      const offset = (direction[axis] > 0 ? -1 : 1) * epsilon * this.preset.marching.normalEpsilon;
      const neighbour = point.clone().setComponent(index, point[axis] + offset);
      return (this.sampleDistance(neighbour.toArray(), epsilon, isInside) - centreDistance) / offset || 0;
    });
    return new Vector3(...gradient).addScaledVector(direction, -1e-6).normalize();
  }

  private traceRay(ray: CpuRay): CpuRay {
    clipRay(this.preset, ray);
    ray.depth = ray.start;
    this.sampleRay(ray);
    if (this.preset.marching.side === 'both' && ray.isInside && ray.isHit) {
      ray.isInside = false;
      this.sampleRay(ray);
    }
    this.marchRay(ray);
    return ray;
  }

  /** Updates the values of `ray` that depend on its depth. */
  private sampleRay(ray: CpuRay): void {
    ray.epsilon = this.getEpsilon(ray, ray.depth);
    ray.distance = this.sampleDistance(getRayPoint(ray, ray.depth).toArray(), ray.epsilon, ray.isInside);
    ray.isHit = ray.depth <= ray.end && !(ray.distance >= ray.epsilon);
  }

  /** The step at a step size of 1. Inside the solid it is that of the shader's `marchInterior`. */
  private computeStep(ray: CpuRay): number {
    const { distance, epsilon, depth } = ray;
    if (ray.isInside && !this.preset.marching.mandelbulb3d) {
      const stride = Math.max(this.tolerance.growth * Math.sqrt(depth), epsilon);
      return Math.max(Math.min(distance / epsilon, 4) * stride, (distance - epsilon) / 3);
    }
    return Math.min(
      distance,
      this.isCapped ? Math.max(0.5 * getRayPoint(ray, depth).length() + 0.5, 2 * epsilon) : Infinity,
    );
  }

  private marchRay(ray: CpuRay): void {
    let freeDepth = ray.depth;
    for (let stepIndex = 0; !ray.isHit && ray.depth <= ray.end; stepIndex++) {
      const step = this.computeStep(ray) * this.preset.marching.stepSize;
      ray.inverseDistanceIntegral += Math.min(step, ray.end - ray.depth) / ray.distance;
      freeDepth = ray.depth;
      ray.depth += step;
      this.sampleRay(ray);
      ray.isHit ||= stepIndex >= this.maxStepCount && ray.depth <= ray.end;
    }
    if (!ray.isHit || !ray.isInside || freeDepth === ray.depth) return;
    // Inside the solid the estimate only classifies a point, so the last step passes the surface.
    let hitDepth = ray.depth;
    for (let bisectionIndex = 0; bisectionIndex < INTERIOR_BISECTION_COUNT; bisectionIndex++) {
      ray.depth = (freeDepth + hitDepth) / 2;
      this.sampleRay(ray);
      if (ray.isHit) hitDepth = ray.depth;
      else freeDepth = ray.depth;
    }
    ray.isHit = true;
  }
}

/**
 * The offset from the camera to the surface at `screenPosition`, which is in frame heights from the centre with y up.
 * Returns `undefined` for a miss, and for a distance function, which only the GPU can evaluate.
 */
export function castCpuRay(preset: MandelboxPreset, screenPosition: Vector2, frame: Size): Vector3 | undefined {
  if (isGpuOnly(preset)) return undefined;
  const ray = new CpuMarcher(preset, frame).castRay(screenPosition);
  if (!ray.isHit) return undefined;
  return ray.origin.sub(new Vector3(...getCameraPosition(preset))).addScaledVector(ray.direction, ray.depth);
}
