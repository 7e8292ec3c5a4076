// Edits of a hybrid's steps. Each returns the new preset, or throws an `InputError`. Keyframes are not validated here:
// the store prunes those that an edit invalidates.
import { range } from 'es-toolkit';
import { assertPhaseCount, type HybridStep } from '../../formulas/2d/iteration-spec.ts';
import { createPreset, type MandelbrotPreset } from '../preset.ts';
import { remapKeyframeList } from '../remap-keyframes.ts';

/** `previousIndices` has the index in `preset.hybrid` of each new step, or −1 for `newStep`. */
function rearrangeSteps(
  preset: MandelbrotPreset,
  previousIndices: number[],
  newStep?: Partial<HybridStep>,
): MandelbrotPreset {
  const steps = preset.hybrid!;
  const { hybrid } = createPreset('mandelbrot', { hybrid: previousIndices.map((index) => steps[index] ?? newStep) });
  assertPhaseCount(hybrid!);
  return { ...preset, hybrid, animation: remapKeyframeList(preset.animation, 'hybrid', steps.length, previousIndices) };
}

const getIndices = ({ hybrid }: MandelbrotPreset): number[] => range(hybrid!.length);

export const addStep = (preset: MandelbrotPreset): MandelbrotPreset =>
  rearrangeSteps(preset, [...getIndices(preset), -1], {});

export const removeStep = (preset: MandelbrotPreset, index: number): MandelbrotPreset =>
  rearrangeSteps(preset, getIndices(preset).toSpliced(index, 1));

export const moveStep = (preset: MandelbrotPreset, from: number, to: number): MandelbrotPreset =>
  rearrangeSteps(preset, getIndices(preset).toSpliced(from, 1).toSpliced(to, 0, from));

/** The step keeps its power and its count. */
export function setStepFormula(preset: MandelbrotPreset, index: number, id: HybridStep['id']): MandelbrotPreset {
  const { power, count } = preset.hybrid![index]!;
  return rearrangeSteps(preset, getIndices(preset).with(index, -1), { id, power, count });
}

/** A hybrid that starts from `formula`, and differs visibly from it. */
export const createInitialHybrid = ({ formula }: MandelbrotPreset): HybridStep[] => [
  { ...formula, count: 2 },
  { ...formula, id: formula.id === 'burning-ship' ? 'mandelbrot' : 'burning-ship', count: 1 },
];
