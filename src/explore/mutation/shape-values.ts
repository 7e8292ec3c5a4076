// Mutations that keep the shader: the slots' parameters and counts, and the Julia constant.
import { isEqual } from 'es-toolkit';
import { createCpuEstimator } from '../../formulas/3d/cpu-estimator.ts';
import type { Vec3Tuple } from '../../formulas/3d/operations.ts';
import { getFormula } from '../../formulas/3d/registry.ts';
import { getHybridMode, getHybridParts, type FormulaSlot } from '../../formulas/3d/shape.ts';
import type { Random } from '../../math/random.ts';
import { roundSignificant } from '../../math/scalars.ts';
import type { Parameter } from '../../parameters/parameter.ts';
import { fillSliderDefaults } from '../../presets/mandelbox/distance-function.ts';
import { shapeFields } from '../../presets/mandelbox/shape.ts';
import { isGpuOnly } from '../../presets/mandelbox/shader-code.ts';
import { parseUserWgsl } from '../../presets/mandelbox/user-wgsl.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { MutationSettings } from './settings.ts';
import { isMutable, mutateValue } from './values.ts';

/** Changes one value of a preset. */
export type ValueMutation = (preset: MandelboxPreset, strength: number, random: Random) => MandelboxPreset;

/** At strength 1, a candidate has up to this many changes. */
const MAX_CHANGE_COUNT = 6;
const MAX_SLOT_COUNT = 4;
const JULIA_REMOVAL_PROBABILITY = 0.1;
/** The range of the length of a new Julia constant. Bulbs need the short end, and boxes the long one. */
const JULIA_LENGTHS = [0.3, 4] as const;

/** What a slot's values select besides constants. The candidates of one batch of probes must agree on it. */
function getSlotVariant(slot: FormulaSlot): unknown {
  const formula = getFormula(slot);
  return [formula.variantKey, formula.getMapNumbers?.(slot)];
}

const createSlotMutation =
  (index: number, key: string, parameter: Parameter): ValueMutation =>
  (preset, strength, random) => {
    const slot = preset.formulas[index]!;
    const mutated = { ...slot, [key]: mutateValue(parameter, slot[key], strength, random) };
    if (!isEqual(getSlotVariant(mutated), getSlotVariant(slot))) return preset;
    return { ...preset, formulas: preset.formulas.with(index, mutated) };
  };

const createCountMutation =
  (index: number): ValueMutation =>
  (preset, _, random) => {
    const slot = preset.formulas[index]!;
    const change = slot.count === 1 ? 1 : slot.count >= MAX_SLOT_COUNT ? -1 : random.nextSign();
    return { ...preset, formulas: preset.formulas.with(index, { ...slot, count: slot.count + change }) };
  };

const createSliderMutation =
  (name: string, parameter: Parameter): ValueMutation =>
  (preset, strength, random) => {
    const { code, values } = fillSliderDefaults(preset).distanceFunction!;
    const value = mutateValue(parameter, values[name], strength, random) as number;
    return { ...preset, distanceFunction: { code, values: { ...values, [name]: value } } };
  };

const mutateWeight: ValueMutation = (preset, strength, random) => {
  const weight = mutateValue(shapeFields.hybrid.fields.weight, preset.hybrid.weight, strength, random) as number;
  return { ...preset, hybrid: { ...preset.hybrid, weight } };
};

const mutateSliceRotation: ValueMutation = (preset, strength, random) => {
  const { fourthDimension } = preset;
  const rotation = mutateValue(shapeFields.fourthDimension.fields.rotation, fourthDimension.rotation, strength, random);
  return { ...preset, fourthDimension: { ...fourthDimension, rotation: rotation as typeof fourthDimension.rotation } };
};

const mutateJulia: ValueMutation = (preset, strength, random) => {
  if (preset.julia && random.nextBoolean(JULIA_REMOVAL_PROBABILITY * strength)) return { ...preset, julia: undefined };
  const length = preset.julia
    ? strength * Math.max(JULIA_LENGTHS[0], Math.hypot(...preset.julia)) * random.nextLogUniform(0.1, 1)
    : random.nextLogUniform(...JULIA_LENGTHS);
  const offset = random.nextDirection().multiplyScalar(length).toArray();
  const julia = offset.map((component, axis) => roundSignificant(component + (preset.julia?.[axis] ?? 0), 4));
  return { ...preset, julia: julia as MandelboxPreset['julia'] };
};

/** Kaleidoscopes and dIFS formulas never add the constant. */
function isJuliaEffective(preset: MandelboxPreset): boolean {
  if (isGpuOnly(preset)) return true;
  const point: Vec3Tuple = [0.61, 0.37, 0.83];
  const [first, second] = [0.1, 0.7].map((x) => createCpuEstimator({ ...preset, julia: [x, 0.2, 0.3] }, 8)(point));
  return !isEqual(first, second);
}

/** The mutations of the parameters of the slot at `index`. */
export function listSlotMutations(
  preset: MandelboxPreset,
  index: number,
  { requiresMandelbulb3d }: MutationSettings,
): ValueMutation[] {
  return (
    Object.entries(getFormula(preset.formulas[index]!).fields)
      // Mandelbulb3D's box has no fixed radius.
      .filter(([key, parameter]) => isMutable(parameter) && !(requiresMandelbulb3d && key === 'fixedRadius2'))
      .map(([key, parameter]) => createSlotMutation(index, key, parameter))
  );
}

/** The mutations that `settings` allow. */
export function listValueMutations(preset: MandelboxPreset, settings: MutationSettings): ValueMutation[] {
  const { targets, lockedSlots } = settings;
  const allowsParameters = targets.includes('parameters');
  if (preset.distanceFunction) {
    const { sliders } = parseUserWgsl(preset.distanceFunction.code);
    return allowsParameters ? Object.entries(sliders).map((entry) => createSliderMutation(...entry)) : [];
  }
  const activeSlots = getHybridParts(preset).flatMap(({ slots }) => slots);
  const mode = getHybridMode(preset);
  const slotMutations = preset.formulas.flatMap((slot, index) => {
    if (lockedSlots.includes(index) || !activeSlots.includes(slot)) return [];
    const hasCount = targets.includes('formulas') && activeSlots.length > 1 && mode !== 'interpolate';
    return [
      ...(allowsParameters ? listSlotMutations(preset, index, settings) : []),
      ...(hasCount ? [createCountMutation(index)] : []),
    ];
  });
  const is4d = activeSlots.some((slot) => getFormula(slot).kind.endsWith('4d'));
  return [
    ...slotMutations,
    ...(allowsParameters && mode === 'interpolate' ? [mutateWeight] : []),
    ...(allowsParameters && is4d ? [mutateSliceRotation] : []),
    ...(targets.includes('julia') && isJuliaEffective(preset) ? [mutateJulia] : []),
  ];
}

/** Applies a few of `mutations`: more at a higher `strength`. */
export function applyValueMutations(
  preset: MandelboxPreset,
  mutations: ValueMutation[],
  strength: number,
  random: Random,
): MandelboxPreset {
  const changeCount = Math.min(mutations.length, 1 + random.nextIndex(1 + strength * (MAX_CHANGE_COUNT - 1)));
  let mutated = preset;
  for (let index = 0; index < changeCount; index++) mutated = random.pickElement(mutations)(mutated, strength, random);
  return mutated;
}
