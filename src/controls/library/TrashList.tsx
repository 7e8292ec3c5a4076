import type { ReactNode } from 'react';
import { eraseFromTrash, restoreFromTrash, TRASH_RETENTION_DAYS, type TrashRecord } from '../../state/library-trash.ts';
import type { LibraryEntry } from '../../state/library-file.ts';
import { Button } from '../ui/Button.tsx';

export function RestoreButton({ id, entry }: { id: string; entry: LibraryEntry }): ReactNode {
  return (
    <Button label="Put back" aria-label={`Put back ${entry.name}`} onClick={() => restoreFromTrash([[id, entry]])} />
  );
}

export function TrashList({ records }: { records: [id: string, record: TrashRecord][] }): ReactNode {
  if (records.length === 0) return null;
  return (
    <details className="trash-list">
      <summary>
        Deleted in the last {TRASH_RETENTION_DAYS} days ({records.length})
      </summary>
      <div className="stack">
        {records.map(([id, { entry }]) => (
          <div key={id} className="row">
            <RestoreButton id={id} entry={entry} />
            <span>{entry.name}</span>
          </div>
        ))}
        <div className="row">
          <Button label="Erase these permanently" onClick={() => eraseFromTrash(records.map(([id]) => id))} />
        </div>
      </div>
    </details>
  );
}
