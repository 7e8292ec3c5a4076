import type { ReactNode } from 'react';
import { RendererQuad, type SceneProps } from './RendererQuad.tsx';

/** The 3D scene. Its camera is part of the preset, and the raymarcher generates the rays, so three's camera is unused. */
export function MandelboxScene(props: SceneProps): ReactNode {
  return <RendererQuad scene="mandelbox" {...props} />;
}
