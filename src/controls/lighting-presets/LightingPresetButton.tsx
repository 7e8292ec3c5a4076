import { Sparkles } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Portal } from '../ui/Portal.tsx';

const LightingPresetCard = lazy(() => import('./LightingPresetCard.tsx'));

export function LightingPresetButton(): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Portal name="tools">
        <Button
          label="Try a lighting"
          icon={Sparkles}
          variant="icon"
          isOn={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        />
      </Portal>
      <Suspense>{isOpen && <LightingPresetCard onClose={() => setIsOpen(false)} />}</Suspense>
    </>
  );
}
