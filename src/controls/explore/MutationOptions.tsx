import { xor } from 'es-toolkit';
import type { ReactNode } from 'react';
import { mutationTargets, type MutationSettings, type MutationTarget } from '../../explore/mutation/settings.ts';
import { getFormula } from '../../formulas/3d/registry.ts';
import type { Preset } from '../../presets/preset.ts';

interface MutationOptionsProps {
  parent: Preset;
  settings: MutationSettings;
  onChange(changes: Partial<MutationSettings>): void;
}

function Checkbox({ label, isChecked, onToggle }: { label: string; isChecked: boolean; onToggle(): void }): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" checked={isChecked} onChange={onToggle} />
      {label}
    </label>
  );
}

function OptionGroup({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="row" role="group" aria-label={label}>
      <span className="text-muted">{label}</span>
      {children}
    </div>
  );
}

export function MutationOptions({ parent, settings, onChange }: MutationOptionsProps): ReactNode {
  const { strength, targets, lockedSlots, requiresMandelbulb3d } = settings;
  const slots = parent.scene === 'mandelbox' && !parent.distanceFunction ? parent.formulas : [];
  const labels = Object.entries(mutationTargets[parent.scene]) as [MutationTarget, string][];
  return (
    <div className="candidate-options">
      <label className="row">
        <span className="text-muted">Strength</span>
        <input
          type="range"
          min={0.05}
          max={1}
          step={0.05}
          value={strength}
          onChange={({ target }) => onChange({ strength: target.valueAsNumber })}
        />
      </label>
      <OptionGroup label="Change">
        {labels.map(([target, label]) => (
          <Checkbox
            key={target}
            label={label}
            isChecked={targets.includes(target)}
            onToggle={() => onChange({ targets: xor(targets, [target]) })}
          />
        ))}
      </OptionGroup>
      {slots.length > 0 && (
        <>
          <OptionGroup label="Lock">
            {slots.map((slot, index) => (
              <Checkbox
                key={index}
                label={getFormula(slot).name}
                isChecked={lockedSlots.includes(index)}
                onToggle={() => onChange({ lockedSlots: xor(lockedSlots, [index]) })}
              />
            ))}
          </OptionGroup>
          <Checkbox
            label="Only what Mandelbulb3D can open"
            isChecked={requiresMandelbulb3d}
            onToggle={() => onChange({ requiresMandelbulb3d: !requiresMandelbulb3d })}
          />
        </>
      )}
    </div>
  );
}
