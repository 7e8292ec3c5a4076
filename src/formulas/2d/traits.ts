import type { BoundMap, ComplexOperations, Rotation } from './formula.ts';

export interface MapTraits {
  /** The number of absolute values per iteration. */
  foldCount: number;
  /** Whether the map has no fold and no conjugate, so that its derivative is one complex number. */
  isHolomorphic: boolean;
  rotation?: Rotation;
}

export function analyseMap(map: BoundMap): MapTraits {
  const traits: MapTraits = { foldCount: 0, isHolomorphic: true };
  const recordReflection = (): void => void (traits.isHolomorphic = false);
  const recordFold = (): void => {
    traits.foldCount++;
    recordReflection();
  };
  const tracingOperations: ComplexOperations<void> = {
    square() {},
    multiply() {},
    negate() {},
    rotate: (_, rotation) => void (traits.rotation = rotation),
    conjugate: recordReflection,
    absRe: recordFold,
    absIm: recordFold,
  };
  map(tracingOperations, undefined);
  return traits;
}
