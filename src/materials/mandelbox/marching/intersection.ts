import { float, If, Loop, select, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { getHitEpsilon, type Ray } from './camera-rays.ts';
import type { MarchInput, MarchResult } from './sphere-trace.ts';
import { getRayPoint, type MarchContext } from './march-context.ts';

export type Marcher = (input: MarchInput) => MarchResult;

/** A ray and the result of marching it. */
export interface RayHit extends MarchResult {
  ray: Ray;
  isHit: Node<'bool'>;
  isInside: Node<'bool'>;
  /** The normal of the clip plane at which the ray started, or zero. */
  clipNormal: Node<'vec3'>;
}

/** Clips and marches `ray`. Its path is known to be empty up to `startDepth`. */
export function castRay(
  context: MarchContext,
  marcher: Marcher,
  ray: Ray,
  startDepth: Node<'float'> = float(0),
): RayHit {
  const clipNormal = context.clipPlanes.clip(ray);
  const isInside = context.marchesInside(ray);
  const result = marcher({ ray, startDepth: ray.start.max(startDepth), maxSteps: context.maxSteps, isInside });
  return { ...result, ray, isHit: result.depth.lessThanEqual(ray.end).toConst(), isInside, clipNormal };
}

export interface RayEnd {
  point: Node<'vec3'>;
  direction: Node<'vec3'>;
  epsilon: Node<'float'>;
  /** The estimate at `point`. */
  distance: Node<'float'>;
  isInside?: Node<'bool'>;
}

/** Returns the gradient of the distance estimate, from the ray's last sample and three finite differences. */
export function computeGradient(
  context: MarchContext,
  { point, direction, epsilon, distance, isInside }: RayEnd,
): Node<'vec3'> {
  // The offsets point back along the ray, because the estimate is unreliable inside the solid.
  const offsets = direction.step(0).mul(-2).add(1).mul(epsilon.mul(context.marching.normalEpsilon)).toConst();
  const [differences, axis] = [vec3(0).toVar(), vec3(1, 0, 0).toVar()];
  Loop(3, () => {
    differences.addAssign(
      axis.mul(context.sampleDistance(axis.mul(offsets).add(point), epsilon, isInside).sub(distance)),
    );
    axis.assign(axis.zxy);
  });
  return differences.div(offsets).sub(direction.mul(1e-6)).toConst();
}

export function computeNormal(
  context: MarchContext,
  { ray, depth, distance, isInside, clipNormal }: RayHit,
): Node<'vec3'> {
  const normal = context.rayGenerator.forward.negate().toVar();
  If(depth.greaterThan(ray.start), () => {
    const point = getRayPoint(ray, depth).toConst();
    const epsilon = getHitEpsilon(ray, depth);
    normal.assign(
      computeGradient(context, { point, direction: ray.direction, epsilon, distance, isInside }).normalize(),
    );
  }).Else(() => {
    normal.assign(select(clipNormal.dot(clipNormal).greaterThan(0), clipNormal, normal));
  });
  return normal;
}
