import type { BoundConstants, Operations, Real, Value } from '../operations.ts';
import { combineOperators, type CombineOperator, type Shape } from '../shape.ts';
import { invertEstimate, invertSignedEstimate, type Estimate } from './estimate.ts';

export type CombineConstants = { is: Record<CombineOperator, boolean>; blendDistance: number };

export function computeCombineConstants({ operator, blendDistance }: Shape['hybrid']): CombineConstants {
  const is = Object.fromEntries(Object.keys(combineOperators).map((id) => [id, id === operator]));
  return { is: is as CombineConstants['is'], blendDistance: Math.max(blendDistance, 1e-20) };
}

/**
 * Combines two estimates by the CSG operator. All fields except `distance` come from the shape whose surface is hit,
 * except that a blend with a dIFS part also blends the colours. `isDifs` has one entry per estimate.
 */
export function combineEstimates(
  operations: Operations,
  { is, blendDistance }: BoundConstants<CombineConstants>,
  [first, second]: Estimate[],
  epsilon: Real,
  isDifs: boolean[],
): Estimate {
  const { select } = operations;
  const inverted = isDifs[1]
    ? invertSignedEstimate(second!, epsilon)
    : invertEstimate(operations, second!, epsilon, false);
  const [a, b] = [first!.distance, select(is.difference, inverted.distance, second!.distance)];
  const usesMaximum = is.intersection.or(is.difference);
  const selectsFirst = select(usesMaximum, a.greaterThan(b), a.lessThan(b));
  const selectValue = <V extends Value>(firstValue: V, secondValue: V): V =>
    select(selectsFirst, firstValue, secondValue);

  const computeProximity = (distance: Real): Real => blendDistance.sub(distance).max(0);
  const blended = b.sub(computeProximity(a)).min(a.sub(computeProximity(b)));
  const [p, q] = [computeProximity(a.add(epsilon)), computeProximity(b.add(epsilon))];
  const overlap = p.mul(q).div(blendDistance);
  const smoothed = b.sub(p).min(a.sub(q)).add(overlap);
  const distance = select(is.blend, blended, select(is.smoothBlend, smoothed, selectValue(a, b)));
  const combineColours = (firstValue: Real, secondValue: Real): Real => {
    const weight = distance.abs().div(distance.abs().add(b.abs()).add(1e-10));
    const mean = secondValue.sub(firstValue).mul(weight).add(firstValue);
    return select(is.blend.or(is.smoothBlend), mean, selectValue(firstValue, secondValue));
  };
  const hasDifs = isDifs.includes(true);
  return {
    distance,
    count: selectValue(first!.count, second!.count),
    isSolid: selectValue(first!.isSolid, select(is.difference, inverted.isSolid, second!.isSolid)),
    trap: hasDifs
      ? combineColours(first!.trap.mul(first!.trap), second!.trap.mul(second!.trap)).max(0).sqrt()
      : selectValue(first!.trap, second!.trap),
    colourIndex: (hasDifs ? combineColours : selectValue)(first!.colourIndex!, second!.colourIndex!),
  };
}
