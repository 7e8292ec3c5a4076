import { LevaPanel } from 'leva';
import { SlidersHorizontal, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Scene } from '../../presets/preset.ts';
import { useSettings } from '../../state/settings.ts';
import { usePresetStore, useScene } from '../../state/store.ts';
import { Button } from '../ui/Button.tsx';
import { levaPanelProps } from './leva-theme.ts';
import { usePanelState } from './panel-state.ts';
import './panel.css';
import { ResolutionRow } from './ResolutionRow.tsx';
import { useLevaBinding } from './use-leva-binding.ts';

const isOpenByDefault = matchMedia('(min-width: 761px)').matches;

const setSearchQuery = (searchQuery: string): void => usePanelState.setState({ searchQuery });

/** Every parameter of the displayed scene. */
export function Panel(): ReactNode {
  const scene = useScene();
  return <ScenePanel key={scene} scene={scene} />;
}

function ScenePanel({ scene }: { scene: Scene }): ReactNode {
  const store = useLevaBinding(scene);
  const isOpen = useSettings(({ isPanelOpen }) => isPanelOpen ?? isOpenByDefault);
  const searchQuery = usePanelState((state) => state.searchQuery);
  const hasMatch = usePanelState(({ nodeStates }) => nodeStates.values().some(({ isVisible }) => isVisible));
  const hasFunction = usePresetStore(({ preset }) => 'distanceFunction' in preset && !!preset.distanceFunction);
  const togglePanel = (): void => void useSettings.setState({ isPanelOpen: !isOpen });

  if (!isOpen) {
    return (
      <div className="panel-opener surface">
        <Button label="Show the parameters" icon={SlidersHorizontal} variant="icon" onClick={togglePanel} />
      </div>
    );
  }
  return (
    <aside className="panel surface" aria-label="Parameters">
      <header>
        <h1>Fractal Studio</h1>
        <input
          type="search"
          className="field"
          aria-label="Find a parameter"
          placeholder="Search"
          value={searchQuery}
          onChange={({ target }) => setSearchQuery(target.value)}
          onKeyDown={({ key }) => key === 'Escape' && setSearchQuery('')}
        />
        <Button label="Hide the parameters" icon={X} variant="icon" onClick={togglePanel} />
      </header>
      <div className="panel-body">
        {hasFunction && <p className="panel-note">A distance function replaces the formulas.</p>}
        <LevaPanel store={store} {...levaPanelProps} />
        {searchQuery && !hasMatch && <p className="panel-note">No parameter matches “{searchQuery}”.</p>}
        <ResolutionRow />
      </div>
    </aside>
  );
}
