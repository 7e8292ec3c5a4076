import type { ReactNode } from 'react';
import type { Scene } from '../../presets/preset.ts';
import { useScene } from '../../state/store.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { getBindings, getKeyLabel } from './keymap.ts';

const POINTER_HELP: Record<Scene, string> = {
  mandelbrot: 'Drag to move. Turn the wheel, pinch or double-click to zoom.',
  mandelbox: 'Drag to look around. Turn the wheel or pinch to fly, and double-click to fly towards a point.',
};

export function KeyList({ onClose }: { onClose(): void }): ReactNode {
  const scene = useScene();
  return (
    <Dialog title="Keys" onClose={onClose} isWide>
      <p className="text-muted">{POINTER_HELP[scene]} Drop a file on the window, or paste its text, to open it.</p>
      <dl className="key-list">
        {getBindings(scene).map(({ name, help }) => (
          <div key={name}>
            <dt>
              <kbd>{getKeyLabel(name)}</kbd>
            </dt>
            <dd>{help}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
