import { raiseToPower, type BoundMap, type ComplexOperations, type Rotation } from './formula.ts';

/** What a custom step does to the real or the imaginary part of a value. */
export const PART_OPERATIONS = {
  none: { isAbs: false, isNegated: false },
  abs: { isAbs: true, isNegated: false },
  negate: { isAbs: false, isNegated: true },
  'negate-abs': { isAbs: true, isNegated: true },
};

export type PartOperation = keyof typeof PART_OPERATIONS;

/** In order: the operations before the power, the power, the operations after it, and a rotation in degrees. */
export interface CustomStep {
  reBefore: PartOperation;
  imBefore: PartOperation;
  power: number;
  reAfter: PartOperation;
  imAfter: PartOperation;
  rotation: number;
}

/** Every operation is rounded to f32 as in Fraktaler 3, whose deep locations depend on those bits. */
export function computeRotation(degrees: number): Rotation {
  const { fround } = Math;
  const radians = fround(fround(fround(degrees) * fround(Math.PI)) / 180);
  return [fround(Math.cos(radians)), fround(Math.sin(radians))];
}

function applyPartOperations<Complex>(
  operations: ComplexOperations<Complex>,
  z: Complex,
  reOperation: PartOperation,
  imOperation: PartOperation,
): Complex {
  const [re, im] = [PART_OPERATIONS[reOperation], PART_OPERATIONS[imOperation]];
  let result = z;
  if (re.isAbs) result = operations.absRe(result);
  if (im.isAbs) result = operations.absIm(result);
  if (re.isNegated) result = operations.negate(result);
  return re.isNegated === im.isNegated ? result : operations.conjugate(result);
}

export function createCustomMap({ reBefore, imBefore, power, reAfter, imAfter, rotation }: CustomStep): BoundMap {
  const factor = computeRotation(rotation);
  return (operations, z) => {
    const raised = raiseToPower(operations, applyPartOperations(operations, z, reBefore, imBefore), power);
    const folded = applyPartOperations(operations, raised, reAfter, imAfter);
    return rotation === 0 ? folded : operations.rotate(folded, factor);
  };
}
