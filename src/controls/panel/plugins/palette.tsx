import { createPlugin } from 'leva/plugin';
import { lazy, Suspense, type ReactNode } from 'react';
import type { Palette } from '../../../presets/palette.ts';
import { useDisabledReason } from '../panel-state.ts';
import { normalizeInput, sanitizeValue, useParameterInput } from './parameter-plugin.ts';

const PaletteEditor = lazy(async () => ({ default: (await import('../../palette/PaletteEditor.tsx')).PaletteEditor }));

function PaletteInput(): ReactNode {
  const { node, value, displayValue, disabled, updateValue } = useParameterInput<Palette>();
  const disabledReason = useDisabledReason(node.key);
  return (
    <div role="group" aria-label={node.label} aria-description={displayValue}>
      <div hidden={disabled}>
        <Suspense>
          <PaletteEditor value={value} onChange={updateValue} />
        </Suspense>
      </div>
      {disabled && <p className="panel-note">The palette has no effect. {disabledReason}</p>}
    </div>
  );
}

export const palettePlugin = createPlugin({
  component: PaletteInput,
  normalize: normalizeInput,
  sanitize: sanitizeValue,
  format: (palette: Palette) => `${palette.name || 'Unnamed'}, ${palette.stops.length} stops`,
});
