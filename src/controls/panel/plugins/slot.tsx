import { createPlugin } from 'leva/plugin';
import { Eye, EyeOff } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { getFormula } from '../../../formulas/3d/registry.ts';
import type { FormulaSlot } from '../../../formulas/3d/shape.ts';
import { addSlot, moveSlot, removeSlot, setFormula, toggleBypass } from '../../../presets/mandelbox/slots.ts';
import { usePreset } from '../../../state/store.ts';
import type { SlotEdit } from '../../formula-browser/select-formula.ts';
import { Button } from '../../ui/Button.tsx';
import { editSlots } from '../apply-input.ts';
import { ListItemButtons } from './ListItemButtons.tsx';
import { normalizeInput, useParameterInput } from './parameter-plugin.ts';

const FormulaBrowser = lazy(() => import('../../formula-browser/FormulaBrowser.tsx'));
const MapImageRow = lazy(() => import('../../formula-browser/MapImageRow.tsx'));

interface FormulaButtonProps {
  label: string;
  /** Absent for a new slot. */
  slot?: FormulaSlot;
  edit: SlotEdit;
}

/** Opens the formula browser. */
function FormulaButton({ label, slot, edit }: FormulaButtonProps): ReactNode {
  const currentName = slot && getFormula(slot).name;
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className="field formula-button"
        aria-label={currentName ? `${label}: ${currentName}` : label}
        aria-haspopup="dialog"
        onClick={() => setIsOpen(true)}
      >
        {currentName ?? `${label}…`}
      </button>
      <Suspense>
        {isOpen && <FormulaBrowser title={label} currentSlot={slot} edit={edit} onClose={() => setIsOpen(false)} />}
      </Suspense>
    </>
  );
}

function SlotInput(): ReactNode {
  const { node } = useParameterInput();
  const slots = usePreset('mandelbox', ({ formulas }) => formulas);
  const index = Number(node.path[1]);
  const slot = slots[index];
  if (node.type === 'newSlot') {
    return (
      <div className="new-slot">
        <FormulaButton label={node.label} edit={addSlot} />
      </div>
    );
  }
  // The input of a removed slot renders once more before Leva unmounts it.
  if (!slot) return null;
  const moveTo = (target: number): void => editSlots((preset) => moveSlot(preset, index, target));
  return (
    <>
      {' '}
      <section className="slot row" aria-label={`Slot ${index + 1}`} data-bypassed={slot.bypass || undefined}>
        <FormulaButton
          label={node.label}
          slot={slot}
          edit={(preset, selected) => setFormula(preset, index, selected)}
        />
        {slots.length > 1 && (
          <>
            <Button
              label="Bypass"
              icon={slot.bypass ? EyeOff : Eye}
              variant="icon"
              isOn={slot.bypass ?? false}
              onClick={() => editSlots((preset) => toggleBypass(preset, index))}
            />
            <ListItemButtons
              index={index}
              itemCount={slots.length}
              onMove={moveTo}
              onRemove={() => editSlots((preset) => removeSlot(preset, index))}
            />
          </>
        )}
      </section>
      <Suspense>
        {getFormula(slot)
          .getMapNumbers?.(slot)
          .map((mapNumber, mapIndex) => (
            <MapImageRow key={mapIndex} mapNumber={mapNumber} />
          ))}
      </Suspense>
    </>
  );
}

/** The header of a slot: its formula, and the buttons that edit the slot list. */
export const slotPlugin = createPlugin({ component: SlotInput, normalize: normalizeInput });
