// Edits of the slot list. Each returns a preset with usable settings, or throws an `InputError`. Keyframes are not
// validated here: the store prunes those that an edit invalidates.
import { range } from 'es-toolkit';
import type { DefaultView } from '../../formulas/3d/formula.ts';
import { getHybridError, isDifsSlot } from '../../formulas/3d/hybrid-rules.ts';
import { getFormula } from '../../formulas/3d/registry.ts';
import { getSingleMandelbox, renumberSlots, selectSlots, type FormulaSlot } from '../../formulas/3d/shape.ts';
import { ParameterError } from '../../parameters/parameter-error.ts';
import { createPreset, type MandelboxPreset } from '../preset.ts';
import { remapKeyframeList } from '../remap-keyframes.ts';
import { removeUnusedMaps } from './maps.ts';
import { createLookAt } from '../../math/orientation.ts';

/**
 * Where a point that reaches the iteration limit is solid, a box formula needs about this many iterations to resolve
 * its surface.
 */
const HYBRID_ITERATIONS = 60;

/** Only the single Mandelbox's distance estimate is a lower bound, so other shapes take shorter steps. */
export const HYBRID_STEP_SIZE = 0.5;

export type PartialSlot = Pick<FormulaSlot, 'id'> & Partial<FormulaSlot>;

/**
 * Returns `hybrid` settings that suit the slots: the current ones if they do, and otherwise Combine, split between the
 * dIFS and the escape-time slots, or Alternate if there is only one kind.
 */
function adaptHybrid(preset: MandelboxPreset): MandelboxPreset['hybrid'] {
  const { formulas } = preset;
  const isOperatorValid = preset.hybrid.operator !== 'mix' || isDifsSlot(formulas.at(-1)!);
  const hybrid = isOperatorValid ? preset.hybrid : { ...preset.hybrid, operator: 'union' as const };
  if (!getHybridError({ ...preset, hybrid })) return hybrid;
  const from = formulas.findIndex((slot) => isDifsSlot(slot) !== isDifsSlot(formulas[0]!)) + 1;
  const adapted: typeof hybrid =
    from > 0
      ? { ...hybrid, mode: 'combine', secondPart: { ...hybrid.secondPart, from } }
      : { ...hybrid, mode: 'alternate' };
  const reason = getHybridError({ ...preset, hybrid: adapted });
  if (reason) throw new ParameterError(['formulas'], reason);
  return adapted;
}

type Settings = NonNullable<MandelboxPreset['beforeHybrid']>;

const getSettings = ({ iterations, marching }: MandelboxPreset): Settings => ({
  iterations,
  stepSize: marching.stepSize,
});

const applySettings = (preset: MandelboxPreset, { iterations, stepSize }: Settings): MandelboxPreset => ({
  ...preset,
  iterations,
  marching: { ...preset.marching, stepSize },
});

const toHybridSettings = ({ iterations, stepSize }: Settings): Settings => ({
  iterations: iterations === 'auto' ? iterations : Math.max(iterations, HYBRID_ITERATIONS),
  stepSize: Math.min(stepSize, HYBRID_STEP_SIZE),
});

/** Restores each setting that adding a slot changed, unless the user has changed it since. */
function restoreSettings({ beforeHybrid, ...preset }: MandelboxPreset): MandelboxPreset {
  const restored = preset as MandelboxPreset;
  if (!beforeHybrid) return restored;
  const [current, automatic] = [getSettings(restored), toHybridSettings(beforeHybrid)];
  return applySettings(restored, {
    iterations: (current.iterations === automatic.iterations ? beforeHybrid : current).iterations,
    stepSize: (current.stepSize === automatic.stepSize ? beforeHybrid : current).stepSize,
  });
}

/** `previousIndices` has each slot's index in `preset`, or −1 for a new formula. */
function replaceSlots(
  preset: MandelboxPreset,
  { formulas, hybrid = preset.hybrid }: { formulas: PartialSlot[]; hybrid?: MandelboxPreset['hybrid'] },
  previousIndices = formulas.map((slot) => preset.formulas.indexOf(slot as FormulaSlot)),
): MandelboxPreset {
  const parsed = removeUnusedMaps(createPreset('mandelbox', { ...preset, formulas, hybrid, animation: undefined }));
  const animation = remapKeyframeList(preset.animation, 'formulas', preset.formulas.length, previousIndices);
  const next = { ...parsed, hybrid: adaptHybrid(parsed), animation };
  if (getSingleMandelbox(next)) return restoreSettings(next);
  if (!getSingleMandelbox(preset)) return next;
  const beforeHybrid = getSettings(next);
  return { ...applySettings(next, toHybridSettings(beforeHybrid)), beforeHybrid };
}

const createCameraPose = ({ eye, target = [0, 0, 0] }: DefaultView): object => ({
  position: eye,
  quaternion: createLookAt(eye, target),
});

/** A preset with only `slot` at `defaultView`, keeping the colouring, lighting and animation of `preset`. */
function openDefaultView(preset: MandelboxPreset, slot: PartialSlot, defaultView: DefaultView): MandelboxPreset {
  const { iterations = HYBRID_ITERATIONS, julia, bailout } = defaultView;
  const { title, image, referenceSize, samples, animation, shading, palette, lighting, mandelbulb3d, maps } = preset;
  const marching = slot.id === 'mandelbox' ? {} : { stepSize: HYBRID_STEP_SIZE };
  const preserved = { title, image, referenceSize, samples, shading, palette, lighting, mandelbulb3d, maps };
  const next = createPreset('mandelbox', {
    ...preserved,
    formulas: [{ ...defaultView.values, ...slot }],
    iterations,
    julia,
    bailout,
    camera: createCameraPose(defaultView),
    marching,
  });
  return removeUnusedMaps({ ...next, animation });
}

/** Moves the camera to the default view of the first formula that has one. */
export function resetCamera(preset: MandelboxPreset): MandelboxPreset {
  const { defaultView = getFormula({ id: 'mandelbox' }).defaultView! } =
    preset.formulas
      .filter(({ bypass }) => !bypass)
      .map(getFormula)
      .find(({ defaultView }) => defaultView) ?? {};
  return { ...preset, camera: createPreset('mandelbox', { camera: createCameraPose(defaultView) }).camera };
}

/**
 * Replaces the slot at `index`. If it is the only slot, a formula opens at its default view, and a transform is
 * prepended instead.
 */
export function setFormula(preset: MandelboxPreset, index: number, slot: PartialSlot): MandelboxPreset {
  const formulas: PartialSlot[] = preset.formulas;
  if (formulas.length > 1) return replaceSlots(preset, { formulas: formulas.with(index, slot) });
  const { defaultView } = getFormula(slot);
  return defaultView
    ? openDefaultView(preset, slot, defaultView)
    : replaceSlots(preset, { formulas: [slot, ...formulas] });
}

export const addSlot = (preset: MandelboxPreset, slot: PartialSlot): MandelboxPreset =>
  replaceSlots(preset, { formulas: [...preset.formulas, slot] });

export const removeSlot = (preset: MandelboxPreset, index: number): MandelboxPreset =>
  replaceSlots(preset, selectSlots(preset, range(preset.formulas.length).toSpliced(index, 1)));

export function moveSlot(preset: MandelboxPreset, from: number, to: number): MandelboxPreset {
  const order = range(preset.formulas.length).toSpliced(from, 1).toSpliced(to, 0, from);
  const formulas = order.map((index) => preset.formulas[index]!);
  return replaceSlots(preset, { formulas, hybrid: renumberSlots(preset.hybrid, order) });
}

/** Unlike `setFormula`, keeps the view and the slot's keyframes. */
export const updateSlot = (preset: MandelboxPreset, index: number, slot: FormulaSlot): MandelboxPreset =>
  replaceSlots(preset, { formulas: preset.formulas.with(index, slot) }, range(preset.formulas.length));

export function toggleBypass(preset: MandelboxPreset, index: number): MandelboxPreset {
  const { bypass, ...slot } = preset.formulas[index]!;
  return updateSlot(preset, index, bypass ? slot : { ...slot, bypass: true });
}
