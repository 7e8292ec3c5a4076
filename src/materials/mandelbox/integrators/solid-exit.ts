import type { Real } from '../../../formulas/3d/operations.ts';
import { findSolidEntry } from '../../../shading/path-model.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';
import { tslOperations } from '../fields/tsl-operations.ts';
import type { RayEnd } from '../marching/intersection.ts';
import type { MarchContext } from '../marching/march-context.ts';

/** Moves the variables `point` and `distance` back along the ray, to within an epsilon of where it entered the solid. */
export function retreatFromSolid(context: MarchContext, { point, direction, epsilon, distance }: RayEnd): void {
  const sampleDistance = (offset: Real): Real =>
    fromNodes<Real>(context.sampleDistance(point.sub(direction.mul(toNodes(offset))), epsilon));
  const entry = toNodes(findSolidEntry(tslOperations, sampleDistance, fromNodes<Real>(epsilon)));
  distance.assign(entry.distance);
  point.subAssign(direction.mul(entry.offset));
}
