import { Layers } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { colouringParameter } from '../../presets/mandelbrot/colouring.ts';
import { orbitStatisticParameter } from '../../presets/mandelbrot/orbit-statistic.ts';
import { isBuiltInTexture } from '../../presets/mandelbrot/texture-source.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import { hasWebGpu } from '../../state/canvas.ts';
import { editPreset } from '../../state/store.ts';
import { fetchBundledPreset } from '../gallery/bundled-presets.ts';
import { Button } from '../ui/Button.tsx';
import { ToolCard } from '../tools/ToolCard.tsx';

/** By file name in `public/looks`. */
const COLOURING_LABELS = {
  bands: 'Bands',
  smooth: 'Smooth',
  distance: 'Line art',
  relief: 'Relief',
  'square-tiling': 'Tiling',
  ring: 'Ribbons',
};

/** These have an orbit statistic, which needs WebGPU. */
const STATISTIC_LABELS = {
  stripes: 'Stripes',
  triangle: 'Triangle',
  'cross-trap': 'Cross',
  'image-trap': 'Image',
};

/** Returns `settings` with the user's own image in place of its source, if `previous` has one. */
const keepOwnImage = <Settings extends { source: string }>(settings: Settings, previous?: Settings): Settings =>
  previous && !isBuiltInTexture(previous.source) ? { ...settings, source: previous.source } : settings;

/** Applies the bundled colouring `name`. The view and the palette are unchanged. */
async function applyColouring(name: string): Promise<void> {
  const { look, orbitStatistic } = (await fetchBundledPreset(`looks/${name}.json`)) as MandelbrotPreset;
  editPreset('mandelbrot', (preset) => ({
    look: { ...look, picture: keepOwnImage(look.picture, preset.look.picture) },
    orbitStatistic: orbitStatistic && keepOwnImage(orbitStatistic, preset.orbitStatistic),
  }));
}

export function ColouringPicker(): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button label="Try a colouring" icon={Layers} variant="icon" isOn={isOpen} onClick={() => setIsOpen(!isOpen)} />
      {isOpen && (
        <ToolCard title="Colourings" onClose={() => setIsOpen(false)}>
          <div className="colouring-choices">
            {Object.entries({ ...COLOURING_LABELS, ...(hasWebGpu() && STATISTIC_LABELS) }).map(([name, label]) => (
              <Button key={name} label={label} onClick={() => applyColouring(name)} />
            ))}
          </div>
          <span className="text-muted">
            Tune and mix them under {colouringParameter.label} and {orbitStatisticParameter.label} in the panel.
          </span>
        </ToolCard>
      )}
    </>
  );
}
