import type { Node, WebGPURenderer } from 'three/webgpu';
import type { Size } from '../../math/geometry.ts';

/** A scene as a single fragment function, in f32 and without compute passes. */
export interface FallbackShader<P> {
  /** Returns a promise if a texture is still being decoded. The colours change when it resolves. */
  set(preset: P, frame: Size): Promise<void> | undefined;
  /** Small passes that compute the automatic settings. They run after `set`. */
  readonly prepasses: { run(gpuRenderer: WebGPURenderer): void }[];
  /** Returns linear RGB at `screenPosition`, in frame heights from the centre, y up. */
  sampleColour(screenPosition: Node<'vec2'>): Node<'vec3'>;
  dispose(): void;
}
