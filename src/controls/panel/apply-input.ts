import { attempt } from 'es-toolkit';
import { assertPhaseCount } from '../../formulas/2d/iteration-spec.ts';
import { getHybridError } from '../../formulas/3d/hybrid-rules.ts';
import { getDefault } from '../../parameters/declare.ts';
import { ParameterError } from '../../parameters/parameter-error.ts';
import { withShading } from '../../presets/mandelbox/shading-change.ts';
import { createInitialHybrid } from '../../presets/mandelbrot/hybrid-edits.ts';
import type { MandelboxPreset, MandelbrotPreset, Scene } from '../../presets/preset.ts';
import { showError } from '../../state/notifications.ts';
import { setAtPath, type Path } from '../../parameters/paths.ts';
import { getCurrentPreset, setPreset, getScenePreset, setParameter } from '../../state/store.ts';
import { resetView } from '../mandelbrot/reset-view.ts';
import { toggleJulia } from '../mandelbrot/tools/julia.ts';
import type { InputNode } from './parameter-tree.ts';

/** Leva's boolean and select inputs never call `onEditEnd`, so each of their changes is a complete undo step. */
const DISCRETE_KINDS = new Set(['boolean', 'enum']);

type Setter = (value: unknown, path: Path, undoGroup?: string) => void;

/** The inputs that change more than their own parameter, by scene, input type and top-level parameter name. */
const CUSTOM_SETTERS: Record<Scene, Partial<Record<InputNode['type'], Record<string, Setter>>>> = {
  mandelbrot: {
    switch: { julia: toggleJulia, hybrid: toggleHybrid },
    value: {
      formula: (value, [, name], undoGroup) =>
        resetView({ formula: { ...getScenePreset('mandelbrot').formula, [name!]: value } }, undoGroup),
      hybrid: setStepParameter,
    },
  },
  mandelbox: {
    value: { hybrid: setHybridParameter, shading: setShading },
  },
};

function toggleHybrid(isOn: unknown): void {
  const preset = getScenePreset('mandelbrot');
  resetView({ formula: preset.formula, hybrid: isOn ? createInitialHybrid(preset) : undefined });
}

/** Rejects a `count` that makes the cycle too long, which the schema of one step cannot see. */
function setStepParameter(value: unknown, path: Path, undoGroup?: string): void {
  const { hybrid } = setAtPath(getScenePreset('mandelbrot'), path, value) as MandelbrotPreset;
  const [error] = attempt(() => assertPhaseCount(hybrid!));
  if (error) showError(error);
  else setParameter(path, value, undoGroup);
}

function setShading(shading: unknown): void {
  setPreset(withShading(getScenePreset('mandelbox'), shading as MandelboxPreset['shading']));
}

/** Rejects a value that conflicts with the slots, which the schema of `hybrid` cannot see. */
function setHybridParameter(value: unknown, path: Path, undoGroup?: string): void {
  const preset = getScenePreset('mandelbox');
  const reason = !getHybridError(preset) && getHybridError(setAtPath(preset, path, value) as MandelboxPreset);
  if (reason) showError(new ParameterError(path, reason));
  else setParameter(path, value, undoGroup);
}

/** Writes the new value of a Leva input to the preset store. An invalid value is reported and changes nothing. */
export function applyInputValue({ type, path, parameter }: InputNode, value: unknown): void {
  const undoGroup = DISCRETE_KINDS.has(parameter.kind) ? undefined : path.join('.');
  const customSetter = CUSTOM_SETTERS[getCurrentPreset().scene][type]?.[String(path[0])];
  if (customSetter) customSetter(value, path, undoGroup);
  else if (type === 'switch') setParameter(path, value ? getDefault(parameter) : undefined);
  else setParameter(path, value === '' ? undefined : value, undoGroup);
}

export function editSlots(edit: (preset: MandelboxPreset) => MandelboxPreset): void {
  try {
    setPreset(edit(getScenePreset('mandelbox')));
  } catch (error) {
    showError(error);
  }
}
