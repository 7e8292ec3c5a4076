import { Trash2 } from 'lucide-react';
import { useEffect, useState, type MouseEvent, type ReactNode } from 'react';
import { loadDependencies } from '../../presets/dependencies.ts';
import { paletteSchema } from '../../presets/palette.ts';
import { moveToTrash, refreshTrash, restoreFromTrash, useTrash } from '../../state/library-trash.ts';
import { writeLibraryFile, type LibraryEntry } from '../../state/library-file.ts';
import { refreshLibrary, saveToLibrary, sortEntries, useLibrary } from '../../state/library.ts';
import { runAndReportErrors } from '../../state/notifications.ts';
import { replacePreset } from '../../state/replace-preset.ts';
import { redrawCanvas } from '../../state/canvas.ts';
import { getExportedPreset } from '../../state/exported-preset.ts';
import { getCurrentPreset, setParameter } from '../../state/store.ts';
import { parseStoredPreset } from '../../state/stored-preset.ts';
import { pickAndOpenFile } from '../files/open.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { downloadFile } from '../../platform/browser/files.ts';
import { Swatch } from '../ui/Swatch.tsx';
import { RestoreButton, TrashList } from './TrashList.tsx';

const THUMBNAIL_SIZE = { width: 320, height: 180 };

/** The second click of a double-click must not act on whatever the first one put under the pointer. */
function ignoreRepeatedClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

export function LibraryDialog({ onClose }: { onClose(): void }): ReactNode {
  const entries = useLibrary((library) => library.entries);
  const storedIds = new Set(entries.map(([id]) => id));
  const trash = useTrash((state) => state.records).filter(([id]) => !storedIds.has(id));
  // An entry deleted in this dialog leaves a placeholder in its cell, so that nothing moves under the pointer.
  const [deleted, setDeleted] = useState<Record<string, LibraryEntry>>({});
  const cells = sortEntries([...entries, ...Object.entries(deleted).filter(([id]) => !storedIds.has(id))]);
  useEffect(() => {
    const refresh = (): void => void runAndReportErrors(() => refreshLibrary().then(refreshTrash));
    refresh();
    addEventListener('focus', refresh);
    return () => removeEventListener('focus', refresh);
  }, []);

  async function openEntry({ kind, value }: LibraryEntry): Promise<void> {
    await loadDependencies(value);
    if (kind === 'palette') setParameter(['palette'], value);
    else replacePreset(parseStoredPreset(value).preset);
    onClose();
  }

  function deleteEntry(id: string, entry: LibraryEntry): Promise<void> {
    setDeleted((previous) => ({ ...previous, [id]: entry }));
    return moveToTrash(id, entry);
  }

  const actions = (
    <>
      <Button
        label="Put back what was deleted"
        disabled={trash.length === 0}
        onClick={() => restoreFromTrash(trash.map(([id, { entry }]) => [id, entry]))}
      />
      <Button label="Import…" onClick={pickAndOpenFile} />
      <Button label="Export the library" disabled={entries.length === 0} onClick={exportLibrary} />
    </>
  );
  return (
    <Dialog title="Library" onClose={onClose} actions={actions} isWide>
      <SaveForm />
      {cells.length === 0 && (
        <p className="text-muted">Views and palettes that you save are kept here, in this browser.</p>
      )}
      <div className="stack" onClickCapture={ignoreRepeatedClick}>
        <div className="tiles">
          {cells.map(([id, entry]) =>
            storedIds.has(id) ? (
              <div key={id} className="library-entry">
                <button type="button" className="tile" onClick={() => void runAndReportErrors(() => openEntry(entry))}>
                  <Preview entry={entry} />
                  <span>{entry.name}</span>
                </button>
                <Button
                  label={`Delete ${entry.name}`}
                  icon={Trash2}
                  variant="icon"
                  onClick={() => deleteEntry(id, entry)}
                />
              </div>
            ) : (
              <div key={id} className="deleted-entry">
                <div>
                  <RestoreButton id={id} entry={entry} />
                </div>
                <s>{entry.name}</s>
              </div>
            ),
          )}
        </div>
        <TrashList records={trash.filter(([id]) => !(id in deleted))} />
      </div>
    </Dialog>
  );
}

async function exportLibrary(): Promise<void> {
  await refreshLibrary();
  const entries = useLibrary.getState().entries.map(([, entry]) => entry);
  downloadFile('fractal-studio-library.json', writeLibraryFile(entries));
}

function Preview({ entry: { kind, value, thumbnail } }: { entry: LibraryEntry }): ReactNode {
  const palette = kind === 'palette' && paletteSchema.safeParse(value).data;
  if (palette) return <Swatch palette={palette} />;
  return thumbnail ? <img src={thumbnail} alt="" loading="lazy" /> : <div className="swatch" />;
}

function SaveForm(): ReactNode {
  const [nameText, setNameText] = useState(getCurrentPreset().title ?? '');
  const getName = (): string =>
    nameText.trim() || new Date().toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  const saveView = (): Promise<void> =>
    saveToLibrary({ kind: 'preset', name: getName(), value: getExportedPreset(), thumbnail: captureThumbnail() });
  const savePalette = (): Promise<void> =>
    saveToLibrary({ kind: 'palette', name: getName(), value: { ...getCurrentPreset().palette, name: getName() } });
  return (
    <div className="row library-form">
      <input
        className="field"
        aria-label="Name"
        placeholder="Name"
        maxLength={200}
        value={nameText}
        onChange={(event) => setNameText(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && void runAndReportErrors(saveView)}
      />
      <Button label="Save this view" variant="primary" onClick={saveView} />
      <Button label="Save its palette" onClick={savePalette} />
    </div>
  );
}

/** Returns a JPEG data URL of the canvas, cropped about its centre to `THUMBNAIL_SIZE`. */
function captureThumbnail(): string | undefined {
  const source = redrawCanvas();
  if (!source) return undefined;
  const thumbnail = Object.assign(document.createElement('canvas'), THUMBNAIL_SIZE);
  const scale = Math.max(THUMBNAIL_SIZE.width / source.width, THUMBNAIL_SIZE.height / source.height);
  const [width, height] = [source.width * scale, source.height * scale];
  const context = Object.assign(thumbnail.getContext('2d')!, { imageSmoothingQuality: 'high' });
  context.drawImage(source, (THUMBNAIL_SIZE.width - width) / 2, (THUMBNAIL_SIZE.height - height) / 2, width, height);
  return thumbnail.toDataURL('image/jpeg', 0.85);
}
