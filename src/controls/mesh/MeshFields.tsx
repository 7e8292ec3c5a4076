import { mapValues } from 'es-toolkit';
import type { ReactNode } from 'react';
import { meshFormats } from '../../formats/mesh/index.ts';
import { meshFields } from '../../mesh/options.ts';
import { getDefault } from '../../parameters/declare.ts';
import { runAndReportErrors } from '../../state/notifications.ts';
import { ChoiceField } from '../ui/ChoiceField.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { setMeshOptions, useMeshSettings } from './settings.ts';

type NumberKey = 'resolution' | 'minThickness' | 'millimetres' | 'maxTriangles';

const FORMAT_LABELS = mapValues(meshFormats, ({ label }) => label);

export function MeshFields(): ReactNode {
  const format = useMeshSettings((settings) => settings.format);
  return (
    <>
      <label className="labelled">
        Format
        <ChoiceField
          label="Format"
          options={FORMAT_LABELS}
          value={format}
          onChange={(id) => useMeshSettings.setState({ format: id })}
        />
      </label>
      {(['resolution', 'millimetres', 'minThickness', 'maxTriangles'] as const).map((name) => (
        <NumberOption key={name} name={name} />
      ))}
      <BooleanOption name="keepCavities" />
      <BooleanOption name="largestPiece" />
    </>
  );
}

/** An optional number has a checkbox. */
function NumberOption({ name }: { name: NumberKey }): ReactNode {
  const parameter = meshFields[name];
  const value = useMeshSettings(({ options }) => options[name]);
  const setValue = (next: unknown): void => setMeshOptions({ [name]: next });
  return (
    <div className="labelled" title={parameter.help}>
      <label className="row">
        {parameter.kind === 'optional' && (
          <input
            type="checkbox"
            checked={value !== undefined}
            onChange={({ target }) =>
              runAndReportErrors(() => setValue(target.checked ? getDefault(parameter.inner) : undefined))
            }
          />
        )}
        {parameter.label}
      </label>
      {value !== undefined && (
        <NumberField
          aria-label={parameter.label}
          isInteger={name === 'resolution' || name === 'maxTriangles'}
          value={value}
          onCommit={setValue}
        />
      )}
    </div>
  );
}

function BooleanOption({ name }: { name: 'keepCavities' | 'largestPiece' }): ReactNode {
  const { label, help } = meshFields[name];
  const isChecked = useMeshSettings(({ options }) => options[name]);
  return (
    <label className="row" title={help}>
      <input
        type="checkbox"
        checked={isChecked}
        onChange={({ target }) => setMeshOptions({ [name]: target.checked })}
      />
      {label}
    </label>
  );
}
