import { ArrowLeft, RefreshCw, Square } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { describeChanges } from '../../explore/mutation/describe-changes.ts';
import { mutatePreset } from '../../explore/mutation/mutate.ts';
import { DEFAULT_MUTATION_SETTINGS, type MutationSettings } from '../../explore/mutation/settings.ts';
import type { Preset } from '../../presets/preset.ts';
import { createPersisted } from '../../state/persisted.ts';
import { getCurrentPreset, setPreset } from '../../state/store.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { CandidateGrid } from './CandidateGrid.tsx';
import { MutationOptions } from './MutationOptions.tsx';
import { useCandidateSearch, type CandidateSet } from './use-candidate-search.ts';

interface Generation {
  parent: Preset;
  candidates?: CandidateSet['candidates'];
}

/** Older generations keep only their parent, since a grid's pixels take 4 MB. */
const MAX_STORED_GRIDS = 16;

const useSettings = createPersisted('mutation', DEFAULT_MUTATION_SETTINGS);

/** A grid of variations of the current preset. The chosen one becomes the current preset, and the next parent. */
export default function MutateDialog({ onClose }: { onClose(): void }): ReactNode {
  const search = useCandidateSearch();
  const [parent, setParent] = useState(getCurrentPreset);
  const [history, setHistory] = useState<Generation[]>([]);
  // Slot indices mean nothing in another preset, so they are not persisted.
  const [lockedSlots, setLockedSlots] = useState<number[]>([]);
  const settings = { ...useSettings(), lockedSlots };

  function changeSettings({ lockedSlots: nextLockedSlots = lockedSlots, ...changes }: Partial<MutationSettings>): void {
    setLockedSlots(nextLockedSlots);
    useSettings.setState(changes);
  }

  function startSearch(source: Preset): void {
    void search.start((request, onChild) => mutatePreset(source, { ...request, settings, onChild }));
  }

  function startGeneration(preset: Preset): void {
    const generations = [...history, { parent, candidates: search.candidates }];
    setHistory(
      generations.map((entry, index) =>
        index < generations.length - MAX_STORED_GRIDS ? { parent: entry.parent } : entry,
      ),
    );
    setPreset(preset);
    setParent(getCurrentPreset());
    startSearch(preset);
  }

  function restorePreviousGeneration(): void {
    const previous = history.at(-1)!;
    setHistory(history.slice(0, -1));
    setPreset(previous.parent);
    setParent(previous.parent);
    if (previous.candidates?.some(Boolean)) search.stop(previous.candidates);
    else startSearch(previous.parent);
  }

  const startFirstSearch = useEffectEvent(() => startSearch(parent));
  useEffect(() => startFirstSearch(), []);

  const actions = (
    <>
      <Button label="Back" icon={ArrowLeft} disabled={history.length === 0} onClick={restorePreviousGeneration} />
      <Button label="Stop" icon={Square} disabled={!search.isSearching} onClick={() => search.stop()} />
      <Button
        label="New variations"
        title="Mutate the same view again, with the options above"
        icon={RefreshCw}
        onClick={() => startGeneration(parent)}
      />
      <Button label="Done" variant="primary" onClick={onClose} />
    </>
  );
  return (
    <Dialog title="Mutate" onClose={onClose} actions={actions} isWide>
      <CandidateGrid
        {...search}
        label="Variation"
        getTooltip={(child) => describeChanges(parent, child).join('\n')}
        onSelect={(child) => startGeneration({ ...child, animation: parent.animation })}
      />
      <MutationOptions parent={parent} settings={settings} onChange={changeSettings} />
    </Dialog>
  );
}
