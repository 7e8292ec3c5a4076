// Marching inside the solid, where the estimate classifies a point but gives no distance beyond a few epsilons.
import { Break, float, If } from 'three/tsl';
import { INTERIOR_BISECTION_COUNT } from '../../../camera/interior.ts';
import { repeat } from '../../tsl/loops.ts';
import { getHitEpsilon } from './camera-rays.ts';
import { getRayPoint, type MarchContext } from './march-context.ts';
import type { MarchInput, MarchResult } from './sphere-trace.ts';

/**
 * Steps to the first sample beyond the surface, and bisects the last step. One loop performs both, so that the shader
 * contains the formulas once.
 */
export function marchInterior(context: MarchContext, { ray, startDepth, maxSteps, isInside }: MarchInput): MarchResult {
  const [depth, freeDepth, hitDepth] = [startDepth.toVar(), startDepth.toVar(), float(-1).toVar()];
  const [distance, bisectionCount] = [float(0).toVar(), float(0).toVar()];
  repeat(maxSteps, () => {
    If(depth.greaterThan(ray.end), () => void Break());
    const epsilon = getHitEpsilon(ray, depth);
    distance.assign(context.sampleDistance(getRayPoint(ray, depth), epsilon, isInside));
    If(distance.lessThan(epsilon), () => void hitDepth.assign(depth)).Else(() => void freeDepth.assign(depth));
    If(hitDepth.greaterThanEqual(0), () => {
      If(hitDepth.equal(freeDepth).or(bisectionCount.equal(INTERIOR_BISECTION_COUNT)), () => void Break());
      bisectionCount.addAssign(1);
      depth.assign(freeDepth.add(hitDepth).mul(0.5));
    }).Else(() => {
      // Steps proportional to the depth would take thousands of samples to leave the camera. Below a depth of 1 they
      // are therefore proportional to its square root.
      const stride = ray.tolerance.y.mul(depth.sqrt()).max(epsilon);
      // `distance` is 4·epsilon − 3·estimate. It exceeds 4·epsilon only for a signed estimate, which is a distance.
      const step = distance.div(epsilon).min(4).mul(stride).max(distance.sub(epsilon).div(3));
      depth.addAssign(step.mul(context.marching.stepSize));
    });
  });
  return { depth, distance, freeDistance: float(0) };
}
