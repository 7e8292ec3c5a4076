import { create } from 'zustand';
import { getRestructuredKeys, pruneKeyframes } from '../presets/prune-keyframes.ts';
import { removeStaleGalleryTitle } from '../presets/gallery.ts';
import { initialMandelboxPreset as mandelbox } from '../presets/mandelbox/initial-preset.ts';
import { initialMandelbrotPreset as mandelbrot } from '../presets/mandelbrot/initial-preset.ts';
import { parsePreset, type Preset, type ScenePreset, type Scene } from '../presets/preset.ts';
import { dismissEditNotifications, showError, showUndoNotification } from './notifications.ts';
import { applyStructuralSharing, getAtPath, setAtPath, type Path } from '../parameters/paths.ts';

/** `preset` belongs to the current scene, and `parked` is the last preset of the other scene. */
export interface ScenePresets {
  preset: Preset;
  parked?: Preset;
}

interface PresetState extends ScenePresets {
  past: ScenePresets[];
  future: ScenePresets[];
  /** The group of the last edit. Further edits in this group merge into its undo step. */
  undoGroup?: string;
}

const MAX_UNDO_STEPS = 1000;

const initialPresets = { mandelbrot, mandelbox };

export const usePresetStore = create<PresetState>(() => ({ preset: initialPresets.mandelbrot, past: [], future: [] }));

export const getCurrentPreset = (): Preset => usePresetStore.getState().preset;

/** Returns the preset of `scene`, whether or not that is the current scene. */
export function getScenePreset<S extends Scene>(
  scene: S,
  { preset, parked }: ScenePresets = usePresetStore.getState(),
): ScenePreset<S> {
  return ([preset, parked].find((candidate) => candidate?.scene === scene) ??
    initialPresets[scene]) as unknown as ScenePreset<S>;
}

/** Selects a part of the preset of `scene`, and re-renders only when that part changes. */
export function usePreset<S extends Scene, Part>(scene: S, select: (preset: ScenePreset<S>) => Part): Part {
  return usePresetStore((state) => select(getScenePreset(scene, state)));
}

export const useScene = (): Scene => usePresetStore((state) => state.preset.scene);

/**
 * Makes `next`, which must be valid, the current preset, and prunes the keyframes that the change invalidates.
 * Consecutive calls with the same `undoGroup` form one undo step.
 */
export function setPreset(next: Preset, undoGroup?: string): void {
  const { preset, parked, past, undoGroup: previousUndoGroup } = usePresetStore.getState();
  const shared = applyStructuralSharing(preset, adaptKeyframes(preset, removeStaleGalleryTitle(preset, next)));
  if (shared === preset) return;
  const isSameStep = undoGroup !== undefined && undoGroup === previousUndoGroup;
  usePresetStore.setState({
    preset: shared,
    parked: next.scene === preset.scene ? parked : preset,
    past: isSameStep ? past : [...past, { preset, parked }].slice(-MAX_UNDO_STEPS),
    future: [],
    undoGroup,
  });
}

function adaptKeyframes(previous: Preset, next: Preset): Preset {
  if (!next.animation || next.scene !== previous.scene) return next;
  const { preset, prunedLabels } = pruneKeyframes(next, getRestructuredKeys(previous, next));
  if (prunedLabels.length > 0) {
    showUndoNotification(`Removed from the keyframes, where it no longer applies: ${prunedLabels.join(', ')}.`);
  }
  return preset;
}

export const switchScene = (scene: Scene): void => setPreset(getScenePreset(scene) as Preset);

/**
 * Replaces the top-level parameters that `change` returns, if `scene` is current. An invalid value is reported
 * and changes nothing. Returns whether the edit was accepted.
 */
export function editPreset<S extends Scene>(
  scene: S,
  change: (preset: ScenePreset<S>) => Partial<ScenePreset<S>>,
  undoGroup?: string,
): boolean {
  const preset = getCurrentPreset();
  return preset.scene === scene && applyChanges(change(getScenePreset(scene)), undoGroup);
}

/** Sets the value at `path` in the current preset, as `editPreset` does. `undefined` disables an optional parameter. */
export function setParameter(path: Path, value: unknown, undoGroup?: string): boolean {
  const [key = '', ...rest] = path;
  return applyChanges({ [key]: setAtPath(getAtPath(getCurrentPreset(), [key]), rest, value) }, undoGroup);
}

function applyChanges(changes: object, undoGroup?: string): boolean {
  const preset = getCurrentPreset();
  try {
    // Only `changes` is validated, so that camera edits do not re-parse a long animation or a texture in each frame.
    // Keyframes are merged onto the preset, so validating them needs the whole preset.
    const base = 'animation' in changes ? preset : { version: preset.version, scene: preset.scene };
    const valid = parsePreset({ ...base, ...changes });
    const entries = Object.keys(changes).map((key) => [key, getAtPath(valid, [key])]);
    setPreset({ ...preset, ...Object.fromEntries(entries) }, undoGroup);
    return true;
  } catch (error) {
    showError(error);
    return false;
  }
}

/** The next edit starts a new undo step, whatever its `undoGroup`. */
export const endUndoGroup = (): void => usePresetStore.setState({ undoGroup: undefined });

export function undo(): void {
  const { preset, parked, past, future } = usePresetStore.getState();
  const step = past.at(-1);
  if (!step) return;
  dismissEditNotifications();
  usePresetStore.setState({
    ...step,
    past: past.slice(0, -1),
    future: [{ preset, parked }, ...future],
    undoGroup: undefined,
  });
}

export function redo(): void {
  const { preset, parked, past, future } = usePresetStore.getState();
  const [step, ...remainingSteps] = future;
  if (!step) return;
  usePresetStore.setState({
    ...step,
    past: [...past, { preset, parked }],
    future: remainingSteps,
    undoGroup: undefined,
  });
}
