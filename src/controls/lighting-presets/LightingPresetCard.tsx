import type { ReactNode } from 'react';
import { lightingPresetTitles } from '../../presets/mandelbox/lighting-presets.ts';
import { runAndReportErrors } from '../../state/notifications.ts';
import { fetchBundledJson } from '../gallery/bundled-presets.ts';
import { ToolCard } from '../tools/ToolCard.tsx';
import { selectLighting } from './select-lighting.ts';
import './lighting-presets.css';

export default function LightingPresetCard({ onClose }: { onClose(): void }): ReactNode {
  return (
    <ToolCard title="Path-traced lighting" onClose={onClose}>
      <div className="tiles lighting-presets">
        {Object.entries(lightingPresetTitles).map(([name, title]) => (
          <button
            key={name}
            type="button"
            className="tile"
            onClick={() =>
              void runAndReportErrors(async () => selectLighting(await fetchBundledJson(`lighting/${name}.json`)))
            }
          >
            <img src={`lighting/${name}.webp`} alt="" />
            <span>{title}</span>
          </button>
        ))}
      </div>
      <span className="text-muted">Tune them under Lighting and Path tracing in the panel.</span>
    </ToolCard>
  );
}
