import { formatHex } from 'culori';
import { BookmarkPlus, FlipHorizontal2, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { InputError } from '../../parameters/input-error.ts';
import { MAX_PALETTE_STOPS, type Palette } from '../../presets/palette.ts';
import { createGradientSampler } from '../../presets/sample-palette.ts';
import { saveToLibrary } from '../../state/library.ts';
import { showNotification } from '../../state/notifications.ts';
import { endUndoGroup } from '../../state/store.ts';
import type { EditorProps } from '../panel/editor.ts';
import { Section } from '../panel/Section.tsx';
import { Button } from '../ui/Button.tsx';
import { ChoiceField } from '../ui/ChoiceField.tsx';
import { TextField } from '../ui/TextField.tsx';
import { GradientBar } from './GradientBar.tsx';
import { Swatches } from './Swatches.tsx';
import './palette.css';

type Stop = Palette['stops'][number];

const BLEND_LABELS: Record<Palette['blend'], string> = { srgb: 'sRGB', oklab: 'Oklab', lab: 'CIELAB', lch: 'LCh' };

/** Returns the position halfway from a stop to the next one, wrapping from 1 to 0. */
function getMidpointToNextStop({ position }: Stop, stops: Stop[]): number {
  const distances = stops.map((other) => (other.position - position + 1) % 1 || 1);
  return (position + Math.min(...distances) / 2) % 1;
}

export function PaletteEditor({ value: palette, onChange }: EditorProps<Palette>): ReactNode {
  const { stops } = palette;
  const [requestedIndex, setRequestedIndex] = useState(0);
  const selectedIndex = Math.min(requestedIndex, stops.length - 1);

  /** Ends the previous undo step first. Only a drag, a held arrow key and the colour picker continue a step. */
  function beginEdit(change: Partial<Palette>): void {
    endUndoGroup();
    onChange({ ...palette, ...change });
  }

  const setStops = (next: Stop[]): void => beginEdit({ stops: next });
  const changeStop = (index: number, change: Partial<Stop>): void =>
    onChange({ ...palette, stops: stops.with(index, { ...stops[index]!, ...change }) });

  function addStop(position: number): void {
    if (stops.length === MAX_PALETTE_STOPS)
      return showNotification(`A palette has at most ${MAX_PALETTE_STOPS} stops.`);
    setStops([...stops, { position, colour: formatHex(createGradientSampler(palette)(position)) }]);
    setRequestedIndex(stops.length);
  }

  function deleteStop(index: number): void {
    if (stops.length === 1) return;
    setStops(stops.toSpliced(index, 1));
    endUndoGroup();
  }

  async function savePalette(): Promise<void> {
    if (!palette.name) throw new InputError('Give the palette a name first.');
    await saveToLibrary({ kind: 'palette', name: palette.name, value: palette });
    showNotification(`Saved “${palette.name}” among the swatches, and in the library.`);
  }

  return (
    <div className="palette-editor">
      <Swatches value={palette} onChange={beginEdit} />
      <Section id="palette" label="Edit the palette">
        <div className="palette-editor">
          <GradientBar
            palette={palette}
            selectedIndex={selectedIndex}
            onSelect={setRequestedIndex}
            onAdd={addStop}
            onMove={(index, position) => changeStop(index, { position })}
            onDelete={deleteStop}
            onDragEnd={endUndoGroup}
          />
          <div className="row">
            <input
              type="color"
              aria-label="Colour of the stop"
              title="Colour of the stop"
              value={stops[selectedIndex]!.colour}
              onChange={({ target }) => changeStop(selectedIndex, { colour: target.value })}
            />
            <Button
              label="Add a stop"
              icon={Plus}
              variant="icon"
              onClick={() => addStop(getMidpointToNextStop(stops[selectedIndex]!, stops))}
            />
            <Button
              label="Delete the stop"
              icon={Trash2}
              variant="icon"
              disabled={stops.length === 1}
              onClick={() => deleteStop(selectedIndex)}
            />
            <Button
              label="Reverse the palette"
              icon={FlipHorizontal2}
              variant="icon"
              onClick={() => setStops(stops.map((stop) => ({ ...stop, position: 1 - stop.position })).toReversed())}
            />
            <ChoiceField
              label="Blend"
              title="The colour space in which stops blend"
              options={BLEND_LABELS}
              value={palette.blend}
              onChange={(blend) => beginEdit({ blend })}
            />
          </div>
          <div className="row">
            <TextField
              aria-label="Palette name"
              placeholder="Name"
              value={palette.name}
              onCommit={(name) => beginEdit({ name: name.trim() })}
            />
            <Button label="Save palette" icon={BookmarkPlus} onClick={savePalette} />
          </div>
        </div>
      </Section>
    </div>
  );
}
