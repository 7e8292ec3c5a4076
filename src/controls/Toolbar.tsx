import { Bookmark, EyeOff, FolderOpen, Images, Keyboard, Redo2, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { loadView, saveView } from '../state/saved-view.ts';
import { redo, switchScene, undo, useScene, usePresetStore } from '../state/store.ts';
import { ExportMenu } from './files/ExportMenu.tsx';
import { pickAndOpenFile } from './files/open.ts';
import { GalleryDialog } from './gallery/GalleryDialog.tsx';
import { KeyList } from './keys/KeyList.tsx';
import { useKeyPress } from './keys/use-keys.ts';
import { LibraryDialog } from './library/LibraryDialog.tsx';
import { Button } from './ui/Button.tsx';

const dialogs = { gallery: GalleryDialog, library: LibraryDialog, keys: KeyList };

/** The commands that both scenes share, and their key bindings. */
export function Toolbar({ onHide }: { onHide(): void }): ReactNode {
  const scene = useScene();
  const canUndo = usePresetStore(({ past }) => past.length > 0);
  const canRedo = usePresetStore(({ future }) => future.length > 0);
  const [dialog, setDialog] = useState<keyof typeof dialogs>();
  const OpenDialog = dialog && dialogs[dialog];
  const show2d = (): void => switchScene('mandelbrot');
  const show3d = (): void => switchScene('mandelbox');

  useKeyPress('showMandelbrot', show2d);
  useKeyPress('showMandelbox', show3d);
  useKeyPress('undo', undo);
  useKeyPress('redo', redo);
  useKeyPress('saveView', saveView);
  useKeyPress('loadView', loadView);
  useKeyPress('listKeys', () => setDialog('keys'));

  return (
    <nav className="toolbar surface" aria-label="Studio">
      <Button
        label="2D"
        title="The Mandelbrot set and related fractals"
        shortcut="showMandelbrot"
        isOn={scene === 'mandelbrot'}
        onClick={show2d}
      />
      <Button
        label="3D"
        title="The Mandelbox and related fractals"
        shortcut="showMandelbox"
        isOn={scene === 'mandelbox'}
        onClick={show3d}
      />
      <hr />
      <Button label="Gallery" icon={Images} onClick={() => setDialog('gallery')} />
      <Button label="Library" icon={Bookmark} onClick={() => setDialog('library')} />
      <Button label="Open" icon={FolderOpen} onClick={pickAndOpenFile} />
      <ExportMenu />
      <hr />
      <Button label="Undo" icon={Undo2} variant="icon" shortcut="undo" disabled={!canUndo} onClick={undo} />
      <Button label="Redo" icon={Redo2} variant="icon" shortcut="redo" disabled={!canRedo} onClick={redo} />
      <Button
        label="Keys"
        icon={Keyboard}
        variant="icon"
        shortcut="listKeys"
        className="keyboard-only"
        onClick={() => setDialog('keys')}
      />
      <Button label="Hide the controls" icon={EyeOff} variant="icon" className="touch-only" onClick={onHide} />
      {OpenDialog && <OpenDialog onClose={() => setDialog(undefined)} />}
    </nav>
  );
}
