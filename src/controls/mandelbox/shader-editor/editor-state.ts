import { pick } from 'es-toolkit';
import { getSingleMandelbox } from '../../../formulas/3d/shape.ts';
import { shaderAllowlist } from '../../../presets/mandelbox/shader-allowlist.ts';
import { getSliderDefaults } from '../../../presets/mandelbox/distance-function.ts';
import { CODE_KIND_NAMES, getShaderCode, isWgslSlot } from '../../../presets/mandelbox/shader-code.ts';
import { createShaderTemplate } from '../../../presets/mandelbox/shader-template.ts';
import { addSlot, updateSlot } from '../../../presets/mandelbox/slots.ts';
import { parseUserWgsl, type CodeKind } from '../../../presets/mandelbox/user-wgsl.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { showError, showNotification } from '../../../state/notifications.ts';
import { createPersisted } from '../../../state/persisted.ts';
import { editPreset, getScenePreset, setPreset, usePresetStore } from '../../../state/store.ts';
import { allowCode } from './permissions.ts';

interface ShaderEditorState {
  isOpen: boolean;
  /** `text` is not in the preset yet. `of` is the preset's code on which it is based. */
  draft?: { text: string; of: string | undefined };
}

/** Persisted per tab, so that a draft that does not compile survives a reload. */
export const useShaderEditorStore = createPersisted<ShaderEditorState>(
  'function',
  { isOpen: false },
  () => sessionStorage,
);

// Selecting a formula, opening a preset and undo can all remove the code. The user's own code becomes the draft.
usePresetStore.subscribe((state, previousState) => {
  const previous = getScenePreset('mandelbox', previousState);
  const [removed, current] = [getShaderCode(previous), getShaderCode(getScenePreset('mandelbox', state))];
  if (!removed || current) return;
  const name = CODE_KIND_NAMES[removed.kind];
  if (!shaderAllowlist.isAllowed(previous)) return showNotification(`The ${name} was removed. Undo restores it.`);
  const { draft } = useShaderEditorStore.getState();
  const text = draft?.of === removed.code ? draft.text : removed.code;
  useShaderEditorStore.setState({ draft: { text, of: undefined } });
  showNotification(`The ${name} is off. Its code is kept in the editor.`);
});

export const getShaderTemplate = (): string => createShaderTemplate(getSingleMandelbox(getScenePreset('mandelbox')));

/** The kind that `code` declares, or else that of the preset's code. */
export const getCodeKind = (code: string): CodeKind =>
  parseUserWgsl(code).declaredKind ?? getShaderCode(getScenePreset('mandelbox'))?.kind ?? 'function';

/** A slider keeps its value unless `code` changes its default. */
function getRetainedValues(code: string, previousCode: string, values: object): Record<string, number> {
  const [previousDefaults, defaults] = [getSliderDefaults(previousCode), getSliderDefaults(code)];
  return Object.fromEntries(
    Object.entries(values).filter(
      ([name]) => Object.hasOwn(defaults, name) && defaults[name] === previousDefaults[name],
    ),
  );
}

function applyFunction({ distanceFunction: previous }: MandelboxPreset, code: string): Partial<MandelboxPreset> {
  return {
    distanceFunction: { code, values: previous ? getRetainedValues(code, previous.code, previous.values) : {} },
  };
}

/** Rewrites the WGSL slot, or appends one. */
function applyStep(preset: MandelboxPreset, code: string): MandelboxPreset {
  const withFormulas = { ...preset, distanceFunction: undefined };
  const previous = preset.formulas.find(isWgslSlot);
  if (!previous) return addSlot(withFormulas, { id: 'wgsl', code });
  const slot = {
    ...pick(previous, ['id', 'count', 'bypass']),
    code,
    ...getRetainedValues(code, previous.code, previous),
  };
  return updateSlot(withFormulas, preset.formulas.indexOf(previous), slot);
}

/** Allows `code` and writes it to the preset. An error is shown, and leaves the draft. */
export function runCode(code: string): void {
  allowCode(code);
  const preset = getScenePreset('mandelbox');
  try {
    if (getCodeKind(code) === 'step') setPreset(applyStep(preset, code), 'typing');
    else if (!editPreset('mandelbox', () => applyFunction(preset, code), 'typing')) return;
    useShaderEditorStore.setState({ draft: undefined });
  } catch (error) {
    showError(error);
  }
}

export function returnToFormulas(): void {
  useShaderEditorStore.setState({ isOpen: false });
  editPreset('mandelbox', () => ({ distanceFunction: undefined }));
}
