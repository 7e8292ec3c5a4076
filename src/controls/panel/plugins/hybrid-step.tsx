import { createPlugin } from 'leva/plugin';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { addStep, moveStep, removeStep, setStepFormula } from '../../../presets/mandelbrot/hybrid-edits.ts';
import { formulaNames } from '../../../presets/mandelbrot/hybrid.ts';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import { showError } from '../../../state/notifications.ts';
import { getScenePreset, setPreset, usePreset } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { ChoiceField } from '../../ui/ChoiceField.tsx';
import { ListItemButtons } from './ListItemButtons.tsx';
import { normalizeInput, useParameterInput } from './parameter-plugin.ts';

function editSteps(edit: (preset: MandelbrotPreset) => MandelbrotPreset): void {
  try {
    setPreset(edit(getScenePreset('mandelbrot')));
  } catch (error) {
    showError(error);
  }
}

function StepInput(): ReactNode {
  const { node, disabled } = useParameterInput();
  const steps = usePreset('mandelbrot', ({ hybrid }) => hybrid);
  if (node.type === 'newSlot')
    return <Button label={node.label} icon={Plus} disabled={disabled} onClick={() => editSteps(addStep)} />;
  const index = Number(node.path[1]);
  // The input of a removed step renders once more before Leva unmounts it.
  if (!steps?.[index]) return null;
  return (
    <section className="slot row" aria-label={node.label}>
      <ChoiceField
        label={`${node.label}: formula`}
        options={{ ...formulaNames, custom: 'Custom' }}
        value={steps[index].id}
        disabled={disabled}
        onChange={(id) => editSteps((preset) => setStepFormula(preset, index, id))}
      />
      {steps.length > 1 && (
        <ListItemButtons
          index={index}
          itemCount={steps.length}
          onMove={(targetIndex) => editSteps((preset) => moveStep(preset, index, targetIndex))}
          onRemove={() => editSteps((preset) => removeStep(preset, index))}
        />
      )}
    </section>
  );
}

/** The header of a hybrid's step, or the button that appends one. */
export const hybridStepPlugin = createPlugin({ component: StepInput, normalize: normalizeInput });
