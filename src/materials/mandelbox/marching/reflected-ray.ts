import { omit } from 'es-toolkit';
import { reflect } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { assignVariables } from '../../tsl/variables.ts';
import type { Ray } from './camera-rays.ts';
import { castRay, type Marcher, type RayHit } from './intersection.ts';
import { getRayPoint, type MarchContext } from './march-context.ts';

/** The current ray of a path of mirror reflections, in shader variables. */
export interface ReflectionPath {
  hit: RayHit;
  /**
   * Reflects the ray at `offset` along `normal` from its hit, and updates `hit`. The new ray continues the depth of the
   * incident one, so its hit epsilon and its fog are those of the whole path.
   */
  castReflection(normal: Node<'vec3'>, offset: Node<'float'>): RayHit;
}

/** The reflection of the ray of `hit`, at `offset` along `normal`. It starts at the hit's depth, and runs for `length`. */
export function reflectRay(
  { ray, depth }: RayHit,
  normal: Node<'vec3'>,
  offset: Node<'float'>,
  length: Node<'float'>,
): Omit<Ray, 'tolerance'> {
  const direction = reflect(ray.direction, normal).toConst();
  const offsetPoint = normal.mul(offset).add(getRayPoint(ray, depth)).toConst();
  return { origin: offsetPoint.sub(direction.mul(depth)).toConst(), direction, start: depth, end: depth.add(length) };
}

export function declareReflectionPath(context: MarchContext, marcher: Marcher, firstHit: RayHit): ReflectionPath {
  const { origin, direction, start, end, tolerance } = firstHit.ray;
  const ray = {
    origin: origin.toVar(),
    direction: direction.toVar(),
    start: start.toVar(),
    end: end.toVar(),
    tolerance,
  };
  const hit = {
    ...firstHit,
    ray,
    depth: firstHit.depth.toVar(),
    distance: firstHit.distance.toVar(),
    isHit: firstHit.isHit.toVar(),
    stepCount: firstHit.stepCount?.toVar(),
  };
  return {
    hit,
    castReflection(normal, offset) {
      assignVariables<Omit<Ray, 'tolerance'>>(omit(ray, ['tolerance']), reflectRay(hit, normal, offset, end));
      const reflectedHit = castRay(context, marcher, ray);
      hit.depth.assign(reflectedHit.depth);
      hit.distance.assign(reflectedHit.distance);
      hit.isHit.assign(reflectedHit.isHit);
      hit.stepCount?.assign(reflectedHit.stepCount!);
      return reflectedHit;
    },
  };
}
