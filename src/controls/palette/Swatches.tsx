import { isEqual } from 'es-toolkit';
import { useEffect, useMemo, type ReactNode } from 'react';
import type { Palette } from '../../presets/palette.ts';
import { refreshLibrary, useLibrary } from '../../state/library.ts';
import { Swatch } from '../ui/Swatch.tsx';
import { getPaletteChoices } from './choices.ts';

interface SwatchesProps {
  value: Palette;
  onChange(palette: Palette): void;
}

export function Swatches({ value, onChange }: SwatchesProps): ReactNode {
  const library = useLibrary();
  const choices = useMemo(() => getPaletteChoices(library), [library]);
  // If storage is blocked there are no saved palettes to list. Saving a palette reports that error.
  useEffect(() => void refreshLibrary().catch(() => {}), []);
  return (
    <div className="swatches" role="group" aria-label="Palettes">
      {choices.map((palette, index) => (
        <button
          key={index}
          type="button"
          title={palette.name}
          aria-label={palette.name}
          aria-pressed={isEqual(palette, value)}
          onClick={() => onChange(palette)}
        >
          <Swatch palette={palette} />
        </button>
      ))}
    </div>
  );
}
