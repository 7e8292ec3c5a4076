import { Break, float, If, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ColourPoint } from '../../../shading/lit-shading.ts';
import type { Nodes } from '../../tsl/formula-values.ts';
import { repeat } from '../../tsl/loops.ts';
import { getHitEpsilon } from '../marching/camera-rays.ts';
import { computeNormal, type Marcher, type RayHit } from '../marching/intersection.ts';
import { getRayPoint, type MarchContext } from '../marching/march-context.ts';
import { declareReflectionPath } from '../marching/reflected-ray.ts';

interface MirrorMaterial {
  bounces: Node<'float'>;
  strength: Node<'float'>;
  /** Returns the radiance along a ray, without reflections. */
  shadeHit(hit: RayHit, normal: Node<'vec3'>): Node<'vec3'>;
  computeTint(point: Nodes<ColourPoint>): Node<'vec3'>;
}

/** Returns the radiance along a camera ray and its mirror reflections. */
export function traceReflections(
  context: MarchContext,
  marcher: Marcher,
  firstHit: RayHit,
  firstNormal: Node<'vec3'>,
  material: MirrorMaterial,
): Node<'vec3'> {
  const { hit, castReflection } = declareReflectionPath(context, marcher, firstHit);
  const [normal, radiance, throughput] = [firstNormal.toVar(), vec3(0).toVar(), vec3(1).toVar()];
  const remainingBounces = material.bounces.toVar();
  // One loop shades every hit, so that the shader contains the lighting once.
  repeat(material.bounces.add(1), () => {
    const strength = material.strength.mul(float(hit.isHit.and(remainingBounces.greaterThan(0)))).toConst();
    radiance.addAssign(material.shadeHit(hit, normal).mul(throughput).mul(strength.oneMinus()));
    If(strength.equal(0), () => void Break());
    remainingBounces.subAssign(1);
    const [point, epsilon] = [getRayPoint(hit.ray, hit.depth).toConst(), getHitEpsilon(hit.ray, hit.depth)];
    throughput.mulAssign(material.computeTint({ point, epsilon, depth: hit.depth }).mul(strength));
    const reflectedHit = castReflection(normal, epsilon.mul(context.distanceScale.add(1)));
    If(hit.isHit, () => void normal.assign(computeNormal(context, reflectedHit)));
  });
  return radiance;
}
