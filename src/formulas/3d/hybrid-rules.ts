// Which parts of a hybrid are dIFS, and which hybrids have no defined shape.
import { getEstimatorTraits } from './estimators/kinds.ts';
import { getFormula } from './registry.ts';
import { getHybridMode, getHybridParts, isMix, type FormulaSlot, type HybridPart, type Shape } from './shape.ts';

export const isDifsSlot = (slot: FormulaSlot): boolean => getEstimatorTraits(getFormula(slot)).method === 'difs';
export const isDifsPart = ({ slots }: HybridPart): boolean => slots.some(isDifsSlot);
export const hasDifsPart = (shape: Shape): boolean => getHybridParts(shape).some(isDifsPart);
export const isDifsOnly = (shape: Shape): boolean => getHybridParts(shape).every(isDifsPart);

const getName = (slot: FormulaSlot): string => getFormula(slot).name;

/** Returns the reason that the slots and the `hybrid` settings conflict, or undefined. Mandelbulb3D has the same rules. */
export function getHybridError(shape: Shape): string | undefined {
  const parts = getHybridParts(shape);
  for (const { slots } of parts.filter(isDifsPart)) {
    const name = getName(slots.find(isDifsSlot)!);
    if (getHybridMode(shape) === 'interpolate') return `${name} cannot be interpolated`;
    const escapeTimeSlot = slots.find((slot) => !isDifsSlot(slot));
    if (escapeTimeSlot)
      return `${name} cannot share a loop with ${getName(escapeTimeSlot)}: only Combine mode joins dIFS and escape-time formulas, as two shapes`;
    const mayLackShape = isMix(shape) && slots === parts[0]!.slots;
    if (!mayLackShape && slots.every((slot) => getEstimatorTraits(getFormula(slot)).isTransform))
      return `${name} needs a dIFS shape in its loop`;
  }
  if (isMix(shape) && !isDifsPart(parts[1]!)) return 'the Mix operator needs a second shape of dIFS formulas';
  return undefined;
}
