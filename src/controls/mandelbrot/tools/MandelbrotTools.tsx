import type { ReactNode } from 'react';
import { Portal } from '../../ui/Portal.tsx';
import { AutoZoom } from './AutoZoom.tsx';
import { BoxZoom } from './BoxZoom.tsx';
import { useCursorTracking } from './cursor.ts';
import { MinibrotFinder } from './MinibrotFinder.tsx';
import { JuliaTool } from './JuliaTool.tsx';
import { LightGizmo } from './LightGizmo.tsx';
import { ImageVerifier } from './ImageVerifier.tsx';
import { PixelInfo } from './PixelInfo.tsx';
import { useColouringKeys } from './use-colouring-keys.ts';
import './tools.css';

/** The tools of the 2D scene. Each renders a toolbar button, and owns its key bindings, card and overlay markers. */
export function MandelbrotTools(): ReactNode {
  useCursorTracking();
  useColouringKeys();
  return (
    <>
      <Portal name="tools">
        <BoxZoom />
        <AutoZoom />
        <MinibrotFinder />
        <JuliaTool />
        <LightGizmo />
        <ImageVerifier />
      </Portal>
      <PixelInfo />
    </>
  );
}
