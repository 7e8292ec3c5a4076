import { LevaPanel, useControls, useCreateStore } from 'leva';
import { useEffect, type ReactNode } from 'react';
import { useSettings } from '../../state/settings.ts';
import { useCanvasStore } from '../../state/canvas.ts';
import { levaPanelProps } from './leva-theme.ts';

const RESOLUTION_NAMES = new Map([
  [0.125, 'An eighth'],
  [0.25, 'A quarter'],
  [0.5, 'Half'],
  [1, 'Full'],
  [2, 'Double'],
]);
const HELP = 'The resolution of the viewport, relative to the display’s pixels. Exports have their own size.';

/** The viewport resolution. It is a setting of this machine, so it has a Leva store separate from the preset's. */
export function ResolutionRow(): ReactNode {
  const resolution = useSettings((settings) => settings.resolution);
  // Leva adds an option for an unlisted value, which shifts the option indices, so that case gets its own store.
  return <ResolutionSelect key={RESOLUTION_NAMES.has(resolution) ? 'listed' : resolution} resolution={resolution} />;
}

function ResolutionSelect({ resolution }: { resolution: number }): ReactNode {
  const store = useCreateStore();
  const { width, height } = useCanvasStore((state) => state.frame);
  const options = Object.fromEntries(
    RESOLUTION_NAMES.entries().map(([value, name]) => [
      value === resolution ? `${name}, ${width} × ${height}` : name,
      value,
    ]),
  );
  const label = (
    <span className="parameter-label" title={HELP}>
      Resolution
    </span>
  );
  const onChange = (value: number, _path: string, { initial }: { initial: boolean }): void => {
    if (!initial) useSettings.setState({ resolution: value });
  };
  const [, set] = useControls(() => ({ resolution: { label, value: resolution, options, onChange } }), { store }, [
    options,
  ]);
  useEffect(() => set({ resolution }), [set, resolution]);
  return (
    <div className="panel-footer">
      <LevaPanel store={store} {...levaPanelProps} />
    </div>
  );
}
