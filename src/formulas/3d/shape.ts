import type { Mandelbox } from './catalogue/boxes/mandelbox.ts';
import type { FormulaId } from './families.ts';
import type { Vec3Tuple } from './operations.ts';

/** A formula, its number of consecutive steps, and its parameters. */
export interface FormulaSlot {
  id: FormulaId;
  count: number;
  /** A bypassed slot keeps its parameters, and has no effect. */
  bypass?: boolean;
  [parameter: string]: unknown;
}

export const combineOperators = {
  union: 'Union',
  intersection: 'Intersection',
  difference: 'Difference',
  blend: 'Blend',
  smoothBlend: 'Smooth blend',
  mix: 'Mix',
};

export type CombineOperator = keyof typeof combineOperators;

/** The part of a preset that defines the geometry. Slots are numbered from 1. */
export interface Shape {
  formulas: FormulaSlot[];
  julia: Vec3Tuple | undefined;
  bailout: number;
  numericEstimate: boolean;
  fourthDimension: { rotation: Vec3Tuple; juliaW: number };
  hybrid: {
    mode: 'alternate' | 'interpolate' | 'combine';
    repeatFrom: number;
    weight: number;
    operator: CombineOperator;
    blendDistance: number;
    secondPart: { from: number; repeatFrom: number; iterations: number };
    mix: { power: number; colourSource: 'both' | 'first' | 'second' };
  };
  /** The data URL of each image map, by its number. */
  maps?: Record<string, string>;
  /** A dIFS loop ends early only for rays from outside, which is the default. */
  marching?: { side?: 'outside' | 'inside' | 'both' };
}

/**
 * The `hybrid` settings after an edit of the slot list. `previousIndices` has each slot's index before the edit. A
 * slot number follows its slot, or the next one if that was removed. A loop that repeated all its slots still does.
 */
export function renumberSlots<Hybrid extends Shape['hybrid']>(hybrid: Hybrid, previousIndices: number[]): Hybrid {
  const { repeatFrom, secondPart } = hybrid;
  const countSlotsBefore = (slotNumber: number): number =>
    previousIndices.filter((index) => index < slotNumber - 1).length;
  const followSlot = (slotNumber: number): number =>
    previousIndices.indexOf(slotNumber - 1) + 1 || Math.min(countSlotsBefore(slotNumber) + 1, previousIndices.length);
  const from = Math.max(2, countSlotsBefore(secondPart.from) + 1);
  return {
    ...hybrid,
    repeatFrom: repeatFrom === 1 ? 1 : followSlot(repeatFrom),
    secondPart: {
      ...secondPart,
      from,
      repeatFrom: Math.max(from, secondPart.repeatFrom > secondPart.from ? followSlot(secondPart.repeatFrom) : 0),
    },
  };
}

/** The shape of the slots at `indices`, which ascend. If one part of a Combine has none of them, the other remains. */
export function selectSlots<S extends Shape>(shape: S, indices: number[]): S {
  const { formulas, hybrid } = shape;
  const splitIndex = Math.min(hybrid.secondPart.from, formulas.length) - 1;
  const firstPartLength = indices.filter((index) => index < splitIndex).length;
  const selected = { ...shape, formulas: indices.map((index) => formulas[index]!) };
  if (hybrid.mode !== 'combine' || (firstPartLength > 0 && firstPartLength < indices.length))
    return { ...selected, hybrid: renumberSlots(hybrid, indices) };
  const repeatFrom = firstPartLength > 0 ? hybrid.repeatFrom : hybrid.secondPart.repeatFrom;
  return { ...selected, hybrid: renumberSlots({ ...hybrid, mode: 'alternate', repeatFrom }, indices) };
}

function removeBypassedSlots(shape: Shape): Shape {
  const { formulas } = shape;
  if (!formulas.some(({ bypass }) => bypass)) return shape;
  return selectSlots(
    shape,
    formulas.flatMap(({ bypass }, index) => (bypass ? [] : index)),
  );
}

/** The Mandelbox, if it is the only formula. It then has a specialised estimator and supports perturbation. */
export function getSingleMandelbox(shape: Shape): Mandelbox | undefined {
  const { formulas, numericEstimate } = removeBypassedSlots(shape);
  const isSingle = formulas.length === 1 && formulas[0]!.id === 'mandelbox' && !numericEstimate;
  return isSingle ? (formulas[0] as unknown as Mandelbox) : undefined;
}

/** `hybrid.mode`, which is ignored for a single slot. */
export function getHybridMode(shape: Shape): Shape['hybrid']['mode'] {
  const { formulas, hybrid } = removeBypassedSlots(shape);
  return formulas.length > 1 ? hybrid.mode : 'alternate';
}

export const isMix = (shape: Shape): boolean => getHybridMode(shape) === 'combine' && shape.hybrid.operator === 'mix';

/** Slots that run in one loop. `repeatFrom` is a zero-based index into `slots`. */
export interface HybridPart {
  slots: FormulaSlot[];
  repeatFrom: number;
}

/** Two parts in `combine` mode, and otherwise one. Slot numbers are clamped to their part. */
export function getHybridParts(shape: Shape): HybridPart[] {
  const { formulas, hybrid } = removeBypassedSlots(shape);
  const createPart = (start: number, end: number, repeatFrom: number): HybridPart => ({
    slots: formulas.slice(start, end),
    repeatFrom: Math.max(0, Math.min(repeatFrom, end) - 1 - start),
  });
  const splitIndex = Math.min(hybrid.secondPart.from, formulas.length) - 1;
  switch (getHybridMode(shape)) {
    case 'alternate':
      return [createPart(0, formulas.length, hybrid.repeatFrom)];
    case 'interpolate':
      return [createPart(0, 2, 1)];
    case 'combine':
      return [
        createPart(0, splitIndex, hybrid.repeatFrom),
        createPart(splitIndex, formulas.length, hybrid.secondPart.repeatFrom),
      ];
  }
}
