import { Break, float, If, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { repeat } from '../../../tsl/loops.ts';
import { getHitEpsilon } from '../../marching/camera-rays.ts';
import { type Marcher, type RayHit } from '../../marching/intersection.ts';
import { type MarchContext } from '../../marching/march-context.ts';
import { declareReflectionPath } from '../../marching/reflected-ray.ts';

/** The light along one ray of a path, and how its hit reflects the next. */
export interface ShadedSegment {
  colour: Node<'vec3'>;
  normal: Node<'vec3'>;
  reflectance: Node<'vec3'>;
}

/** The number of reflections before a ray, and the fraction of its light that reaches the pixel. */
export type PathState = Record<'bounce' | 'weight', Node<'float'>>;

/** A path ends when it carries less light than this. */
const MIN_THROUGHPUT = 1e-3;

type SegmentShader = (hit: RayHit, path: PathState) => ShadedSegment;

/**
 * Updates the variables `sum` and `throughput` with the ray of `hit`. Unlike in the studio's model, a reflection takes no
 * light from the surface.
 */
export function addSegment(
  { sum, throughput, bounce }: { sum: Node<'vec3'>; throughput: Node<'vec3'>; bounce: Node<'float'> },
  bounceCount: Node<'float'>,
  hit: RayHit,
  shadeSegment: SegmentShader,
): { normal: Node<'vec3'>; isLast: Node<'bool'> } {
  const weight = throughput.x.max(throughput.y).max(throughput.z).toConst();
  const { colour, normal, reflectance } = shadeSegment(hit, { bounce, weight });
  sum.addAssign(colour.mul(throughput));
  throughput.mulAssign(reflectance);
  const isLast = bounce.equal(bounceCount).or(throughput.length().lessThan(MIN_THROUGHPUT)).or(hit.isHit.not());
  return { normal, isLast: isLast.toConst() };
}

/** Returns the sum of the light along a camera ray and its reflections. */
export function sumReflections(
  context: MarchContext,
  marcher: Marcher,
  firstHit: RayHit,
  bounceCount: Node<'float'>,
  shadeSegment: SegmentShader,
): Node<'vec3'> {
  const { hit, castReflection } = declareReflectionPath(context, marcher, firstHit);
  const path = { sum: vec3(0).toVar(), throughput: vec3(1).toVar(), bounce: float(0).toVar() };
  // One loop shades every hit, so that the shader contains the lighting once.
  repeat(bounceCount.add(1), () => {
    const { normal, isLast } = addSegment(path, bounceCount, hit, shadeSegment);
    If(isLast, () => void Break());
    path.bounce.addAssign(1);
    castReflection(normal, getHitEpsilon(hit.ray, hit.depth));
  });
  return path.sum;
}
