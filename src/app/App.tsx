import type { ReactNode } from 'react';
import { Keyboard } from '../controls/keys/Keyboard.tsx';
import { Notifications } from '../controls/Notifications.tsx';
import { FractalCanvas } from '../scenes/FractalCanvas.tsx';
import { useGraphicsBackend } from '../scenes/use-backend.ts';
import { isEmbedded } from '../state/link.ts';
import { Controls, EmbeddedControls } from './Controls.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { NoGpuNotice, ReloadNotice } from './notices.tsx';

export function App(): ReactNode {
  const backendState = useGraphicsBackend();
  if (backendState.phase === 'missing') return <NoGpuNotice />;
  return (
    <Keyboard>
      {backendState.phase === 'open' && (
        <FractalCanvas key={backendState.generation} backend={backendState.backend} scale={backendState.scale} />
      )}
      {backendState.phase === 'failing' && (
        <ReloadNotice title="The GPU keeps stopping">
          Lower the resolution, undo the last change or open another view, and then try again.
        </ReloadNotice>
      )}
      <ErrorBoundary>{isEmbedded() ? <EmbeddedControls /> : <Controls />}</ErrorBoundary>
      <Notifications />
    </Keyboard>
  );
}
