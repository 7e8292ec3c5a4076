import { Binoculars, Dna } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { InputError } from '../../parameters/input-error.ts';
import type { Scene } from '../../presets/preset.ts';
import { hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { useKeyPress } from '../keys/use-keys.ts';
import { Button } from '../ui/Button.tsx';
import { Portal } from '../ui/Portal.tsx';

const dialogs = {
  mutate: lazy(() => import('./MutateDialog.tsx')),
  findViews: lazy(() => import('./FindViewsDialog.tsx')),
};

/** The buttons and keys of the dialogs that search for images. */
export function ExploreTools({ scene }: { scene: Scene }): ReactNode {
  const [dialog, setDialog] = useState<keyof typeof dialogs>();
  const isOnWebGpu = useCanvasStore(hasWebGpu);
  const OpenDialog = dialog && dialogs[dialog];

  function openDialog(name: keyof typeof dialogs): void {
    if (!isOnWebGpu) throw new InputError('This search needs WebGPU, which this browser does not offer.');
    setDialog(name);
  }

  useKeyPress('mutate', () => openDialog('mutate'));
  useKeyPress('findViews', () => openDialog('findViews'));
  return (
    <>
      <Portal name="tools">
        {scene === 'mandelbox' && (
          <Button
            label="Find views"
            icon={Binoculars}
            variant="icon"
            shortcut="findViews"
            onClick={() => openDialog('findViews')}
          />
        )}
        <Button label="Mutate" icon={Dna} variant="icon" shortcut="mutate" onClick={() => openDialog('mutate')} />
      </Portal>
      <Suspense>{OpenDialog && isOnWebGpu && <OpenDialog onClose={() => setDialog(undefined)} />}</Suspense>
    </>
  );
}
