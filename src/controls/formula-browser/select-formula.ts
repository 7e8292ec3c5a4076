import { frameShape } from '../../camera/framing.ts';
import { embedMaps, readNoiseMap, type MapReader } from '../../presets/mandelbox/embed-maps.ts';
import type { PartialSlot } from '../../presets/mandelbox/slots.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { Host } from '../../renderers/host.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { GpuProber } from '../../renderers/probes/gpu-prober.ts';
import { hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { loadStoredDirectory } from '../../state/mandelbulb3d-directory.ts';
import { getScenePreset, setPreset } from '../../state/store.ts';
import { useShaderEditorStore } from '../mandelbox/shader-editor/editor-state.ts';
import { allowCode } from '../mandelbox/shader-editor/permissions.ts';
import type { FormulaEntry } from './formula-entries.ts';

/** Returns `preset` with the selected formula in a slot. */
export type SlotEdit = (preset: MandelboxPreset, slot: PartialSlot) => MandelboxPreset;

export const readStoredMap: MapReader = async (mapNumber) => (await loadStoredDirectory())?.readMap(mapNumber);

export const readMapOrNoise: MapReader = async (mapNumber) =>
  (await readStoredMap(mapNumber)) ?? readNoiseMap(mapNumber);

/** A formula file has no view of its own, so one that is the only slot is framed. Other presets are unchanged. */
export async function frameFormulaFile(
  host: Host,
  preset: MandelboxPreset,
  aspect: number,
  signal?: AbortSignal,
): Promise<MandelboxPreset> {
  if (preset.formulas.length > 1 || preset.formulas[0]!.id !== 'm3f') return preset;
  using resources = new ResourceStack();
  return (await resources.add(new GpuProber(host.gpuRenderer)).run(frameShape(preset, aspect), { signal })) ?? preset;
}

/** Applies `edit` as one undo step, unless `signal` aborts first. */
export async function selectFormula(entry: FormulaEntry, edit: SlotEdit, signal: AbortSignal): Promise<void> {
  const slot = await entry.loadSlot();
  const edited = await embedMaps(edit(getScenePreset('mandelbox'), slot), readMapOrNoise);
  const { host, frame } = useCanvasStore.getState();
  const preset = host && hasWebGpu() ? await frameFormulaFile(host, edited, frame.width / frame.height) : edited;
  if (signal.aborted) return;
  if (entry.id === 'wgsl') {
    allowCode(slot.code as string);
    useShaderEditorStore.setState({ isOpen: true });
  }
  setPreset(preset);
}
