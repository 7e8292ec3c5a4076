import { findKey } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Size } from '../../math/geometry.ts';
import { validate } from '../../parameters/validate.ts';
import { imageParameter } from '../../presets/image.ts';
import { NumberField } from '../ui/NumberField.tsx';

interface SizeFieldsProps {
  size: Size;
  /** Sizes to choose from, by name. */
  sizePresets: Record<string, Size>;
  onChange(size: Size): void;
}

export function SizeFields({ size, sizePresets, onChange }: SizeFieldsProps): ReactNode {
  const { width, height } = size;
  const changeSize = (changes: Partial<Size>): void =>
    onChange(validate(imageParameter.schema, { ...size, ...changes })!);
  const name = findKey(sizePresets, (preset) => preset.width === width && preset.height === height);
  return (
    <>
      <label className="labelled">
        Size
        <select className="field" value={name ?? ''} onChange={({ target }) => onChange(sizePresets[target.value]!)}>
          <option value="" hidden>
            Custom
          </option>
          {Object.keys(sizePresets).map((key) => (
            <option key={key}>{key}</option>
          ))}
        </select>
      </label>
      <div className="labelled">
        Pixels
        <div className="row">
          <NumberField
            isInteger
            aria-label="Width in pixels"
            value={width}
            onCommit={(width) => changeSize({ width })}
          />
          ×
          <NumberField
            isInteger
            aria-label="Height in pixels"
            value={height}
            onCommit={(height) => changeSize({ height })}
          />
        </div>
      </div>
    </>
  );
}
