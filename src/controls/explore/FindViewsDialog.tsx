import { RefreshCw } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { findViews, type ViewScope } from '../../explore/find-views.ts';
import type { MandelboxPreset, Preset } from '../../presets/preset.ts';
import { getScenePreset } from '../../state/store.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { CandidateGrid } from './CandidateGrid.tsx';
import { flyToView } from './fly-to-view.ts';
import { useCandidateSearch } from './use-candidate-search.ts';

const SCOPE_LABELS: Record<ViewScope, string> = { near: 'Near the camera', anywhere: 'Anywhere on the shape' };

/** A grid of views of the current shape. The camera flies to the chosen one. */
export default function FindViewsDialog({ onClose }: { onClose(): void }): ReactNode {
  const search = useCandidateSearch();
  const [scope, setScope] = useState<ViewScope>('near');

  function startSearch(): void {
    void search.start(async (request, onView) => {
      const views = await findViews(getScenePreset('mandelbox'), scope, request);
      views.forEach((view, index) => onView(view, index));
    });
  }

  function selectView(view: Preset): Promise<void> {
    onClose();
    return flyToView(view as MandelboxPreset);
  }

  const restartSearch = useEffectEvent(startSearch);
  useEffect(() => restartSearch(), [scope]);

  const actions = (
    <>
      {(Object.entries(SCOPE_LABELS) as [ViewScope, string][]).map(([value, label]) => (
        <Button key={value} label={label} isOn={value === scope} onClick={() => setScope(value)} />
      ))}
      <Button label="New views" icon={RefreshCw} onClick={startSearch} />
    </>
  );
  return (
    <Dialog title="Find views" onClose={onClose} actions={actions} isWide>
      <CandidateGrid {...search} label="View" onSelect={selectView} />
    </Dialog>
  );
}
