import type { ReactNode } from 'react';
import type { Size } from '../../math/geometry.ts';

/** While mounted, gives the canvas the aspect ratio of `size`, so that it shows the same region as the export. */
export function AspectRatioStyle({ size }: { size: Size }): ReactNode {
  return <style className="export-frame">{`:root { --export-aspect: ${size.width / size.height}; }`}</style>;
}
