import type { ReactNode } from 'react';
import { hasWebGpu, useCanvasStore } from '../../../state/canvas.ts';
import { Portal } from '../../ui/Portal.tsx';
import { FocusTool } from './FocusTool.tsx';
import { LightsTool } from './LightsTool.tsx';

/** The pointer tools of the 3D scene. The WebGL2 fallback has neither point lights nor depth of field. */
export default function MandelboxTools(): ReactNode {
  return (
    useCanvasStore(hasWebGpu) && (
      <Portal name="tools">
        <LightsTool />
        <FocusTool />
      </Portal>
    )
  );
}
