// The slots of a Mandelbulb3D file whose formulas are not built in.
import { attempt } from 'es-toolkit';
import { countsAsIteration } from '../../formulas/3d/estimators/loop-config.ts';
import type { FormulaSource } from '../../formulas/3d/m3f/index.ts';
import { loadFormulasById } from '../../formulas/3d/registry.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { Mandelbulb3dDirectory } from './directory.ts';
import { hybridStruct, slotsStruct, type StoredSlot } from './layout.ts';
import { MissingFormulasError } from './missing-formulas-error.ts';
import { MODES, readShape, readUsedSlots } from './shape.ts';
import { EMPTY_SLOT, listMissingNames, readSlots, toStoredSlot } from './slots.ts';

/** Stands in for the formulas of a file if its known slots form no shape. */
const PLACEHOLDER_SLOT = { id: 'amazing-box', count: 1, scale: 2, minRadius: 0.5, fold: 1 } as const;

/** Reads and translates the formula files that `file` needs. `error` names the formulas that stay missing. */
export async function loadFormulaSources(
  file: Uint8Array,
  directory?: Mandelbulb3dDirectory,
): Promise<{ sources: FormulaSource[]; error?: MissingFormulasError }> {
  const slots = readUsedSlots(file);
  const [sources, absentNames, translationErrors]: [FormulaSource[], string[], string[]] = [[], [], []];
  for (const name of listMissingNames(slots)) {
    const source = await directory?.readFormula(name);
    if (!source) {
      absentNames.push(name);
      continue;
    }
    await loadFormulasById(['m3f']);
    try {
      readSlots(
        slots.filter((slot) => slot.name === name),
        [source],
      ).forEach(countsAsIteration);
      sources.push(source);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      translationErrors.push(error.message);
    }
  }
  const isComplete = absentNames.length + translationErrors.length === 0;
  return { sources, error: isComplete ? undefined : new MissingFormulasError(absentNames, translationErrors) };
}

/** Returns `file` without the slots whose formulas are neither built in nor in `sources`. */
export function removeMissingSlots(file: Uint8Array<ArrayBuffer>, sources: FormulaSource[]): Uint8Array<ArrayBuffer> {
  if (listMissingNames(readUsedSlots(file), sources).length === 0) return file;
  const isKnown = (slot: StoredSlot): boolean => listMissingNames([slot], sources).length === 0;
  const { mode } = hybridStruct.get(file);
  const knownSlots = readUsedSlots(file).filter(isKnown);

  function replaceSlots(slots: StoredSlot[], nextMode: number): Uint8Array<ArrayBuffer> {
    const result = file.slice();
    slotsStruct.set(
      result,
      slotsStruct.get(file).map((_, index) => slots[index] ?? EMPTY_SLOT),
    );
    hybridStruct.set(result, { mode: nextMode });
    return result;
  }
  const hasShape = (candidate: Uint8Array): boolean =>
    attempt(() => readShape(candidate, sources).formulas.some(countsAsIteration))[1] === true;

  const alternate = MODES.indexOf('alternate');
  // Slots keep their indices where possible, because the hybrid settings refer to those.
  const slotsInPlace = slotsStruct.get(file).map((slot) => (isKnown(slot) ? slot : EMPTY_SLOT));
  const candidates = [
    ...(MODES[mode] === 'interpolate' ? [] : [replaceSlots(slotsInPlace, mode)]),
    replaceSlots(knownSlots, alternate),
    ...knownSlots.map((slot) => replaceSlots([slot], alternate)),
  ];
  return candidates.find(hasShape) ?? replaceSlots([toStoredSlot(PLACEHOLDER_SLOT)], alternate);
}
