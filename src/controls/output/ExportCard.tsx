import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Size } from '../../math/geometry.ts';
import { isPanorama } from '../../presets/panorama.ts';
import { setParameter, usePresetStore } from '../../state/store.ts';
import { useCloseOnEscape } from '../keys/use-escape.ts';
import { Button } from '../ui/Button.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { Portal } from '../ui/Portal.tsx';
import { AspectRatioStyle } from './AspectRatioStyle.tsx';
import { SizeFields } from './SizeFields.tsx';

interface ExportCardProps {
  title: string;
  size: Size;
  sizePresets: Record<string, Size>;
  onResize(size: Size): void;
  onClose(): void;
  children: ReactNode;
}

const PANORAMA_SIZES: Record<string, Size> = {
  '2K panorama': { width: 2160, height: 1080 },
  '4K panorama': { width: 4096, height: 2048 },
  '8K panorama': { width: 8192, height: 4096 },
};

/** A non-modal card, so that the user can still navigate while framing the export. */
export function ExportCard({ title, size, sizePresets, onResize, onClose, children }: ExportCardProps): ReactNode {
  const samples = usePresetStore(({ preset }) => preset.samples);
  const hasPanorama = usePresetStore(({ preset }) => isPanorama(preset));
  useCloseOnEscape(onClose);
  return (
    <Portal name="corner">
      <section className="surface card stack export-card" aria-label={title}>
        <header className="row">
          <h2>{title}</h2>
          <Button label="Close" icon={X} variant="icon" onClick={onClose} />
        </header>
        <AspectRatioStyle size={size} />
        <SizeFields size={size} sizePresets={hasPanorama ? PANORAMA_SIZES : sizePresets} onChange={onResize} />
        <label className="labelled">
          Samples
          <NumberField isInteger value={samples} onCommit={(value) => setParameter(['samples'], value)} />
        </label>
        {children}
      </section>
    </Portal>
  );
}
