import type { ReactNode } from 'react';
import { useCanvasStore } from '../state/canvas.ts';
import { Outlet } from './ui/Portal.tsx';

const SOFTWARE_HELP =
  'The browser is drawing without a graphics card, which is thousands of times slower. Turn on its hardware acceleration.';

/** Shows the GPU adapter, and the renderer's notice and progress. */
export function StatusLine(): ReactNode {
  const adapter = useCanvasStore((state) => state.adapter);
  const { isFinished, activity = 'Drawing', progress, notice } = useCanvasStore((state) => state.status);
  return (
    <footer className="status-line surface">
      {adapter?.isSoftware ? (
        <span className="warning" title={SOFTWARE_HELP}>
          Software GPU ({adapter.name})
        </span>
      ) : (
        <span className="adapter">{adapter?.name}</span>
      )}
      <Outlet name="status" />
      {notice && (
        <span className="warning" role="status">
          {notice}
        </span>
      )}
      {!isFinished && (
        <span className="activity row">
          {activity}
          {progress !== undefined && <progress aria-label={activity} value={progress} />}
        </span>
      )}
    </footer>
  );
}
