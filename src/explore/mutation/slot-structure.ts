// Mutations that change the shader: they replace, add, remove or move a slot, or change the hybrid's mode.
import { attempt, isEqual, range } from 'es-toolkit';
import { getExportError } from '../../formats/mandelbulb3d/exportable.ts';
import { getShapeKey } from '../../formulas/3d/distance.ts';
import { getEstimatorTraits } from '../../formulas/3d/estimators/kinds.ts';
import type { Formula3D } from '../../formulas/3d/formula.ts';
import { getHybridError, isDifsSlot } from '../../formulas/3d/hybrid-rules.ts';
import { formulas3D, type Formula3DId } from '../../formulas/3d/index.ts';
import type { Random } from '../../math/random.ts';
import { getDefault } from '../../parameters/declare.ts';
import { InputError } from '../../parameters/input-error.ts';
import { cameraParameter } from '../../presets/mandelbox/camera.ts';
import { cutParameter } from '../../presets/mandelbox/marching.ts';
import { addSlot, moveSlot, removeSlot, setFormula, type PartialSlot } from '../../presets/mandelbox/slots.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { MutationSettings } from './settings.ts';

export interface SlotStructure {
  preset: MandelboxPreset;
  /** The index of the slot whose formula is new, if there is one. */
  newSlotIndex?: number;
}

type StructureMutation = (preset: MandelboxPreset, random: Random) => SlotStructure;

const MAX_ATTEMPT_COUNT = 60;
/** A hybrid applies each formula less often, so it needs at least this many iterations for the same detail. */
const MIN_HYBRID_ITERATIONS = 24;

/** A random formula of the same method as the first slot, dIFS or escape-time, with the values of its default view. It needs no image map. */
function pickSlot(preset: MandelboxPreset, isTransform: boolean, random: Random): PartialSlot {
  const isDifs = isDifsSlot(preset.formulas[0]!);
  const [id, { defaultView }] = random.pickElement(
    Object.entries<Formula3D>(formulas3D).filter(([, formula]) => {
      const traits = getEstimatorTraits(formula);
      return (traits.method === 'difs') === isDifs && traits.isTransform === isTransform && !formula.getMapNumbers;
    }),
  );
  return { ...defaultView?.values, id: id as Formula3DId };
}

const replaceFormula: StructureMutation = (preset, random) => {
  const index = random.nextIndex(preset.formulas.length);
  return { preset: setFormula(preset, index, pickSlot(preset, false, random)), newSlotIndex: index };
};

function insertSlot(preset: MandelboxPreset, isTransform: boolean, random: Random): SlotStructure {
  const { length } = preset.formulas;
  const index = random.nextIndex(length + 1);
  const extended = moveSlot(addSlot(preset, pickSlot(preset, isTransform, random)), length, index);
  const { iterations } = extended;
  return {
    preset: {
      ...extended,
      iterations: iterations === 'auto' ? iterations : Math.max(iterations, MIN_HYBRID_ITERATIONS),
    },
    newSlotIndex: index,
  };
}

const insertFormula: StructureMutation = (preset, random) => insertSlot(preset, false, random);
const insertTransform: StructureMutation = (preset, random) => insertSlot(preset, true, random);

const removeRandomSlot: StructureMutation = (preset, random) => ({
  preset: removeSlot(preset, random.nextIndex(preset.formulas.length)),
});

const moveRandomSlot: StructureMutation = (preset, random) => ({
  preset: moveSlot(preset, random.nextIndex(preset.formulas.length), random.nextIndex(preset.formulas.length)),
});

const toggleInterpolation: StructureMutation = (preset) => {
  const mode = preset.hybrid.mode === 'alternate' && preset.formulas.length === 2 ? 'interpolate' : 'alternate';
  return { preset: { ...preset, hybrid: { ...preset.hybrid, mode } } };
};

/** A short list of slots tends to grow, and a long one to shrink. Replacing the only formula is a strong change. */
function pickMutation(slotCount: number, strength: number, random: Random): StructureMutation {
  const weights: [StructureMutation, number][] = [
    [replaceFormula, slotCount === 1 ? 2 * strength : 3],
    [insertFormula, 4 / slotCount],
    [insertTransform, 2 / slotCount],
    [removeRandomSlot, (slotCount - 1) / 2],
    [moveRandomSlot, 0.5],
    [toggleInterpolation, 0.3],
  ];
  // The earliest of exponentially distributed arrival times is a weighted choice.
  const times = weights.map(([, weight]) => -Math.log(random.nextFloat()) / weight);
  return weights[times.indexOf(Math.min(...times))]![0];
}

/** Why no view of the shape could be exported to Mandelbulb3D, if that is so. */
export function getShapeExportError(preset: MandelboxPreset): string | undefined {
  const [camera, cut] = [getDefault(cameraParameter), getDefault(cutParameter)];
  return getExportError({ ...preset, camera, cut });
}

function isAllowed(parent: MandelboxPreset, child: MandelboxPreset, settings: MutationSettings): boolean {
  const keepsLockedSlots = settings.lockedSlots.every((index) =>
    isEqual(child.formulas[index], parent.formulas[index]),
  );
  const keepsJulia = settings.targets.includes('julia') || isEqual(child.julia, parent.julia);
  return (
    keepsLockedSlots &&
    keepsJulia &&
    !getHybridError(child) &&
    !(settings.requiresMandelbulb3d && getShapeExportError(child))
  );
}

/** Returns a structure whose shape key is not in `usedKeys`, and adds that key. Returns undefined if it finds none. */
export function mutateStructure(
  parent: MandelboxPreset,
  settings: MutationSettings,
  usedKeys: Set<string>,
  random: Random,
): SlotStructure | undefined {
  for (const _ of range(MAX_ATTEMPT_COUNT)) {
    const mutate = pickMutation(parent.formulas.length, settings.strength, random);
    const [error, structure] = attempt(() => mutate(parent, random));
    if (error && !(error instanceof InputError)) throw error;
    if (!structure || !isAllowed(parent, structure.preset, settings)) continue;
    const key = getShapeKey(structure.preset);
    if (usedKeys.has(key)) continue;
    usedKeys.add(key);
    return structure;
  }
  return undefined;
}
