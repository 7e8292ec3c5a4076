import type { CSSProperties, ReactNode } from 'react';
import type { Vector2 } from '../../math/matrix2.ts';
import { Portal } from '../ui/Portal.tsx';

/** Renders `children` over the canvas. Position each with `getMarkerStyle`. */
export function OverlayMarkers({ children }: { children: ReactNode }): ReactNode {
  return (
    <Portal name="overlay">
      <div className="overlay-markers">{children}</div>
    </Portal>
  );
}

/** Returns the style that positions a child of `OverlayMarkers` at a screen point. */
export const getMarkerStyle = ([x, y]: Vector2): CSSProperties => ({
  left: `calc(50% + ${50 * x}cqh)`,
  top: `calc(50% - ${50 * y}cqh)`,
});
