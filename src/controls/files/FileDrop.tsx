import { partition } from 'es-toolkit';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import { runAndReportErrors } from '../../state/notifications.ts';
import { isInField } from '../keys/key-filter.ts';
import {
  isFormulaFileName,
  openPastedText,
  openUserFile,
  retryIncompleteFile,
  useIncompleteFile,
  usePendingChoice,
} from './open.ts';

const ChoiceDialog = lazy(() => import('./ChoiceDialog.tsx'));
const MissingFormulasDialog = lazy(() => import('./MissingFormulasDialog.tsx'));

/** Directories and formula files are added first, because the other files can need them. One formula file alone is opened. */
async function openFiles(allFiles: File[], entries: FileSystemEntry[]): Promise<void> {
  const directories = entries.filter((entry) => entry.isDirectory) as FileSystemDirectoryEntry[];
  const files = allFiles.filter(({ name }) => !directories.some((directory) => directory.name === name));
  const addsFormulas = allFiles.length > 1 || useIncompleteFile.getState().file !== undefined;
  const [formulaFiles, otherFiles] = partition(files, ({ name }) => addsFormulas && isFormulaFileName(name));
  if (directories.length + formulaFiles.length > 0) {
    await runAndReportErrors(async () => {
      const { addDroppedDirectories, addFormulaFiles } = await import('./mandelbulb3d-directory.ts');
      if (directories.length > 0) await addDroppedDirectories(directories);
      if (formulaFiles.length > 0) await addFormulaFiles(formulaFiles);
      await retryIncompleteFile();
    });
  }
  // Sequentially, so that a palette dropped together with a location applies to that location.
  for (const file of otherFiles) await runAndReportErrors(() => openUserFile(file));
}

function openTransfer(event: Event, transfer: DataTransfer | null): void {
  const files = [...(transfer?.files ?? [])];
  const text = transfer?.getData('text/plain');
  if (event.defaultPrevented || (files.length === 0 && (!text || isInField(event.target)))) return;
  event.preventDefault();
  if (text && files.length === 0) void runAndReportErrors(() => openPastedText(text));
  else
    void openFiles(
      files,
      [...transfer!.items].flatMap((item) => item.webkitGetAsEntry() ?? []),
    );
}

/** Opens the files or text that are dropped on the page or pasted into it. */
export function FileDrop(): ReactNode {
  const [isDragOver, setDragOver] = useState(false);
  const hasChoice = usePendingChoice(({ palettes, entries }) => Boolean(palettes ?? entries));
  const hasIncompleteFile = useIncompleteFile(({ file }) => file !== undefined);
  useEffect(() => {
    const listenerController = new AbortController();
    const { signal } = listenerController;
    function handleDragOver(event: DragEvent): void {
      event.preventDefault();
      setDragOver(event.dataTransfer?.types.includes('Files') ?? false);
    }
    addEventListener('dragover', handleDragOver, { signal });
    addEventListener('dragleave', (event) => event.relatedTarget === null && setDragOver(false), { signal });
    addEventListener('drop', () => setDragOver(false), { signal, capture: true });
    addEventListener('drop', (event) => openTransfer(event, event.dataTransfer), { signal });
    addEventListener('paste', (event) => openTransfer(event, event.clipboardData), { signal });
    return () => listenerController.abort();
  }, []);
  return (
    <>
      {isDragOver && <div className="drop-hint">Drop a preset, a location, a palette or a rendered image</div>}
      <Suspense>{hasChoice && <ChoiceDialog />}</Suspense>
      <Suspense>{hasIncompleteFile && <MissingFormulasDialog />}</Suspense>
    </>
  );
}
