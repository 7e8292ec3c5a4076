// The options that dIFS shapes share: a scale and an offset of the point, and the source of the colour value.
import { defineBoolean } from '../../../../parameters/declare.ts';
import type { BooleanParameter, NumberParameter } from '../../../../parameters/parameter.ts';
import { limitConstantDivisor } from '../../divisor.ts';
import type { DifsState } from '../../formula.ts';
import type { BoundConstants, Operations, Real, Vec3Tuple, Vector } from '../../operations.ts';
import { defineFloatOption, defineIntegerOption, defineScaleOption } from '../../parameters.ts';

type PlacementKey = 'scale' | 'addZ' | 'addY' | 'addX';
type TrapKey = 'trap' | 'trapOffset' | 'trapScale';
type Placement = { scale: number; inverseScale: number; add: Vec3Tuple; apply: boolean };
type Trap = { offset: number; perStopDistance: number; axis: Vec3Tuple };

export const defineLengthOption = (label: string, help: string, defaultValue: number): NumberParameter =>
  defineFloatOption(label, help, defaultValue, [0, 4]);

export const defineOffsetOption = (label: string, help: string, defaultValue = 0): NumberParameter =>
  defineFloatOption(label, help, defaultValue, [-4, 4]);

export const definePlacementFields = (scale: number, [x, y, z]: Vec3Tuple): Record<PlacementKey, NumberParameter> => ({
  scale: defineScaleOption(scale),
  addZ: defineOffsetOption('Add Z', 'Added to z after the scale.', z),
  addY: defineOffsetOption('Add Y', 'Added to y after the scale.', y),
  addX: defineOffsetOption('Add X', 'Added to x after the scale.', x),
});

export const defineApplyOption = (defaultValue: boolean): BooleanParameter =>
  defineBoolean({ label: 'Apply', help: 'Later steps keep the scale and the offset.', default: defaultValue });

export const trapFields: Record<TrapKey, NumberParameter> = {
  trap: defineIntegerOption('Trap', 'The coordinate that colours the shape: 0 none, 1 x, 2 y, 3 z.', 0, [0, 3]),
  trapOffset: defineFloatOption('Trap offset', 'Added to the colour value, which ranges from 0 to 8.', 1, [0, 8]),
  trapScale: defineOffsetOption('Trap scale', 'The colour value per unit of the coordinate.', 1),
};

export const innerRadiusOption = defineOffsetOption('Inner radius', 'Above 0, the radius of a cavity.', -1);

export function computePlacement(values: Record<PlacementKey, number> & { apply: boolean }): Placement {
  const { scale, addX, addY, addZ, apply } = values;
  return { scale, inverseScale: 1 / limitConstantDivisor(scale), add: [addX, addY, addZ], apply };
}

export function computeTrap({ trap, trapOffset, trapScale }: Record<TrapKey, number>): Trap {
  const getWeight = (source: number): number => ((trap & 3) === source ? trapScale : 0);
  return { offset: trapOffset, perStopDistance: getWeight(0), axis: [getWeight(1), getWeight(2), getWeight(3)] };
}

/** The step of a shape whose signed distance at the scaled and offset point is `computeDistance`. */
export function placeShape(
  { select }: Operations,
  state: DifsState,
  { placement, trap }: { placement: BoundConstants<Placement>; trap?: BoundConstants<Trap> },
  computeDistance: (point: Vector) => Real,
): Partial<DifsState> {
  const { scale, inverseScale, add, apply } = placement;
  const point = state.v.mul(scale).add(add);
  const distance = computeDistance(point);
  const v = select(apply, point, state.v);
  return {
    v,
    scale: select(apply, state.scale.mul(scale), state.scale),
    distance: select(apply, distance, distance.mul(inverseScale)),
    trap: trap && v.dot(trap.axis).add(state.stopDistance.mul(trap.perStopDistance)).add(trap.offset),
  };
}

/** The Taylor series of sin(x) / x for `firstFactor` 2, or of cos(x) for 1. The error is below 1e-8 for |x| ≤ π/2. */
function sumSeries(operations: Operations, x2: Real, firstFactor: number): Real {
  let sum = operations.real(1);
  for (let factor = firstFactor + 10; factor > 0; factor -= 2)
    sum = sum
      .mul(x2)
      .mul(-1 / (factor * (factor + 1)))
      .add(1);
  return sum;
}

/**
 * Rotates (a, b) anticlockwise. WGSL allows `sin` and `cos` an absolute error of 2⁻¹¹, which would open seams between
 * rotated copies of a shape, so this sums their series for half the angle.
 */
export function rotatePair(operations: Operations, a: Real, b: Real, radians: Real): [Real, Real] {
  const turns = radians.mul(1 / (2 * Math.PI));
  const half = turns.sub(turns.round()).mul(Math.PI);
  const half2 = half.mul(half);
  const halfSine = sumSeries(operations, half2, 2).mul(half);
  const sine = sumSeries(operations, half2, 1).mul(halfSine).mul(2);
  const cosine = halfSine.mul(halfSine).mul(-2).add(1);
  return [a.mul(cosine).sub(b.mul(sine)), a.mul(sine).add(b.mul(cosine))];
}
