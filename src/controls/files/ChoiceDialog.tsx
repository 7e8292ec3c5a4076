import type { ReactNode } from 'react';
import type { ImportEntry } from '../../formats/format.ts';
import type { Palette } from '../../presets/palette.ts';
import { setParameter } from '../../state/store.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Swatch } from '../ui/Swatch.tsx';
import { openView, usePendingChoice } from './open.ts';
import './choice-dialog.css';

const closeViews = (): void => usePendingChoice.setState({ entries: undefined });
const closePalettes = (): void => usePendingChoice.setState({ palettes: undefined });

/** Views come first, so that a palette dropped together with them applies to the selected one. */
export default function ChoiceDialog(): ReactNode {
  const { entries, palettes } = usePendingChoice();
  return entries ? <ViewPicker entries={entries} /> : palettes && <PalettePicker palettes={palettes} />;
}

function Tile({ name, palette, onClick }: { name: string; palette: Palette; onClick(): void }): ReactNode {
  return (
    <button type="button" className="tile" onClick={onClick}>
      <Swatch palette={palette} />
      <span>{name}</span>
    </button>
  );
}

function PalettePicker({ palettes }: { palettes: Palette[] }): ReactNode {
  return (
    <Dialog title="Choose a palette" onClose={closePalettes}>
      <div className="palette-list">
        {palettes.map((palette, index) => (
          <Tile
            key={index}
            name={palette.name || `Palette ${index + 1}`}
            palette={palette}
            onClick={() => setParameter(['palette'], palette) && closePalettes()}
          />
        ))}
      </div>
    </Dialog>
  );
}

/** Lists the views that open, and then the other entries with their reasons. */
function ViewPicker({ entries }: { entries: ImportEntry[] }): ReactNode {
  const namedEntries = entries.map((entry, index) => ({ ...entry, index, name: entry.name || `Entry ${index + 1}` }));
  const rejectedEntries = namedEntries.filter(({ error }) => error);
  return (
    <Dialog title="Choose a view" onClose={closeViews}>
      <div className="palette-list">
        {namedEntries.map(
          ({ name, view, index }) =>
            view && (
              <Tile
                key={index}
                name={name}
                palette={view.preset.palette}
                onClick={() => {
                  openView(view, name);
                  closeViews();
                }}
              />
            ),
        )}
      </div>
      {rejectedEntries.length > 0 && (
        <details className="rejected-entries">
          <summary>{rejectedEntries.length} more cannot be opened</summary>
          {rejectedEntries.map(({ name, error, index }) => (
            <p key={index}>
              <b>{name}</b>: {error}
            </p>
          ))}
        </details>
      )}
    </Dialog>
  );
}
