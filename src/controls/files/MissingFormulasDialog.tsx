import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { pickDirectory } from './mandelbulb3d-directory.ts';
import { retryIncompleteFile, useIncompleteFile } from './open.ts';

const closeDialog = (): void => useIncompleteFile.setState({ file: undefined });

async function chooseDirectory(): Promise<void> {
  if (await pickDirectory()) await retryIncompleteFile();
}

/** Names what a Mandelbulb3D file needs, and offers to add it or to do without. */
export default function MissingFormulasDialog(): ReactNode {
  const file = useIncompleteFile((state) => state.file);
  if (!file) return null;
  const { absentNames, reasons } = file.error;
  return (
    <Dialog
      title="Missing Mandelbulb3D files"
      onClose={closeDialog}
      actions={
        <>
          <Button label="Open without them" onClick={() => retryIncompleteFile({ omitsMissingFormulas: true })} />
          <Button label="Choose the directory…" variant="primary" onClick={chooseDirectory} />
        </>
      }
    >
      <p>{file.fileName ?? 'The pasted text'} cannot be opened completely:</p>
      <ul>
        {[...absentNames.map((name) => `${name}.m3f is missing`), ...reasons].map((text) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
      <p>
        Choose the directory that holds M3Formulas and M3Maps, or drop it or the formula files here. This browser keeps
        a copy of them, and nothing is uploaded.
      </p>
      <p className="text-muted">Without them, the camera, the lights and the other slots open.</p>
    </Dialog>
  );
}
