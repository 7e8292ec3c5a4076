import { FolderOpen } from 'lucide-react';
import { Fragment, useEffect, useRef, useState, type ReactNode } from 'react';
import type { Mandelbulb3dDirectory } from '../../formats/mandelbulb3d/directory.ts';
import { getFormula } from '../../formulas/3d/registry.ts';
import type { FormulaSlot } from '../../formulas/3d/shape.ts';
import { hasWebGpu } from '../../state/canvas.ts';
import { loadStoredDirectory } from '../../state/mandelbulb3d-directory.ts';
import { runAndReportErrors } from '../../state/notifications.ts';
import { pickDirectory } from '../files/mandelbulb3d-directory.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { FileThumbnail } from './FileThumbnail.tsx';
import './formula-browser.css';
import {
  builtInEntries,
  createFileEntries,
  findBestMatch,
  searchEntries,
  wgslStepEntry,
  type FormulaEntry,
} from './formula-entries.ts';
import { selectFormula, type SlotEdit } from './select-formula.ts';

interface FormulaBrowserProps {
  title: string;
  /** The slot that `edit` replaces, if any. */
  currentSlot?: FormulaSlot;
  edit: SlotEdit;
  onClose(): void;
}

/** On a touch screen, the on-screen keyboard would cover the thumbnails. */
const focusesSearch = matchMedia('(pointer: fine)').matches;

function FormulaTile({
  entry,
  isCurrent,
  onClick,
}: {
  entry: FormulaEntry;
  isCurrent: boolean;
  onClick(): void;
}): ReactNode {
  const { name, alias, thumbnailUrl } = entry;
  return (
    <button
      type="button"
      className="tile"
      aria-label={name}
      title={alias ? `${name}. In Mandelbulb3D: ${alias}` : name}
      aria-current={isCurrent}
      onClick={onClick}
    >
      {thumbnailUrl ? <img src={thumbnailUrl} alt="" loading="lazy" /> : <FileThumbnail entry={entry} />}
      <span>{name}</span>
    </button>
  );
}

export default function FormulaBrowser({ title, currentSlot, edit, onClose }: FormulaBrowserProps): ReactNode {
  const [query, setQuery] = useState('');
  const [selectedFamily, setSelectedFamily] = useState<string>();
  const [fileEntries, setFileEntries] = useState<FormulaEntry[]>([]);
  const searchRef = useRef<HTMLInputElement>(null);
  // A later selection, or closing the dialog, cancels a selection that is still loading.
  const selectionRef = useRef<AbortController>(undefined);

  function showDirectory(directory: Mandelbulb3dDirectory | undefined): void {
    if (directory) setFileEntries(createFileEntries(directory));
  }

  useEffect(() => {
    if (focusesSearch) searchRef.current!.focus();
    void runAndReportErrors(async () => showDirectory(await loadStoredDirectory()));
    return () => selectionRef.current?.abort();
  }, []);

  const entries = [...builtInEntries, ...(hasWebGpu() ? [wgslStepEntry] : []), ...fileEntries];
  const families = [...new Set(entries.map(({ family }) => family))];
  const matches = searchEntries(entries, query).filter(({ family }) => family === (selectedFamily ?? family));
  const isCurrent = ({ id, name }: FormulaEntry): boolean =>
    id === currentSlot?.id && name === getFormula(currentSlot).name;

  function selectEntry(entry: FormulaEntry): void {
    selectionRef.current?.abort();
    const { signal } = (selectionRef.current = new AbortController());
    void runAndReportErrors(async () => {
      if (!isCurrent(entry)) await selectFormula(entry, edit, signal);
      if (!signal.aborted) onClose();
    });
  }

  const actions = (
    <Button
      label="Add your Mandelbulb3D directory…"
      icon={FolderOpen}
      onClick={async () => showDirectory(await pickDirectory())}
    />
  );
  return (
    <Dialog title={title} onClose={onClose} actions={actions} isWide>
      <div className="formula-browser">
        <form
          className="row"
          role="search"
          onSubmit={(event) => {
            event.preventDefault();
            const entry = findBestMatch(matches, query);
            if (entry) selectEntry(entry);
          }}
        >
          <input
            ref={searchRef}
            type="search"
            className="field"
            aria-label="Find a formula"
            placeholder="Search"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
          {[undefined, ...families].map((family) => (
            <Button
              key={family ?? ''}
              label={family ?? 'All'}
              isOn={family === selectedFamily}
              onClick={() => setSelectedFamily(family)}
            />
          ))}
        </form>
        <div className="formula-list">
          {[...Map.groupBy(matches, ({ family }) => family)].map(([family, members]) => (
            <Fragment key={family}>
              <h3>{family}</h3>
              <div className="tiles">
                {members.map((entry) => (
                  <FormulaTile
                    key={entry.name}
                    entry={entry}
                    isCurrent={isCurrent(entry)}
                    onClick={() => selectEntry(entry)}
                  />
                ))}
              </div>
            </Fragment>
          ))}
          {matches.length === 0 && <p className="text-muted">No formula matches “{query}”.</p>}
        </div>
      </div>
    </Dialog>
  );
}
