import { LogOut, PictureInPicture2 } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { hasWebGpu, useCanvasStore } from '../../../state/canvas.ts';
import { usePreset } from '../../../state/store.ts';
import { useKeyPress } from '../../keys/use-keys.ts';
import { Button } from '../../ui/Button.tsx';
import { useCursor } from './cursor.ts';
import { INSET_SIZE, Inset } from './Inset.tsx';
import { createJuliaView, leaveJulia, openJulia, toggleJulia } from './julia.ts';
import { ToolCard } from '../../tools/ToolCard.tsx';

/** Sufficient at the size of the inset, and low enough for it to render at interactive rates. */
const INSET_ITERATIONS = 2000;

export function JuliaTool(): ReactNode {
  const isJulia = usePreset('mandelbrot', ({ julia }) => julia !== undefined);
  const [isOpen, setIsOpen] = useState(false);
  const hasInset = useCanvasStore(hasWebGpu);
  useKeyPress('julia', toggleJulia);

  if (isJulia)
    return <Button label="Leave the Julia set" icon={LogOut} variant="icon" shortcut="julia" onClick={leaveJulia} />;
  return (
    <>
      <Button
        label="Julia inset"
        title={hasInset ? undefined : 'The Julia inset needs WebGPU. J opens the Julia set.'}
        disabled={!hasInset}
        icon={PictureInPicture2}
        variant="icon"
        isOn={isOpen}
        onClick={() => setIsOpen(!isOpen)}
      />
      {isOpen && <JuliaCard onClose={() => setIsOpen(false)} />}
    </>
  );
}

function JuliaCard({ onClose }: { onClose(): void }): ReactNode {
  const preset = usePreset('mandelbrot', (current) => current);
  const screenPoint = useCursor((cursor) =>
    cursor.isOver ? cursor.position : (cursor.releasePosition ?? cursor.position),
  );
  const insetPreset = useMemo(
    () => ({
      ...preset,
      ...createJuliaView(preset, screenPoint, INSET_SIZE),
      maxIterations: INSET_ITERATIONS,
      engine: 'auto' as const,
    }),
    [preset, screenPoint],
  );
  return (
    <ToolCard title="Julia set" onClose={onClose}>
      <Inset preset={insetPreset} label="The Julia set of the point under the cursor" />
      <span className="text-muted keyboard-only">Press J, or click a point and then:</span>
      <Button label="Open it" onClick={() => openJulia(screenPoint)} />
    </ToolCard>
  );
}
