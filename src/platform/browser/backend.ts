import type { Scene } from '../../presets/preset.ts';
import type { Host } from '../../renderers/host.ts';
import type { InteractiveRenderer } from '../../renderers/scene-renderer.ts';

export interface AdapterInfo {
  name: string;
  isSoftware: boolean;
  /** False on the WebGL2 fallback. */
  hasWebGpu: boolean;
}

export type DeviceLossReason = 'reset' | 'out-of-memory';

/** The viewport's WebGPU device or WebGL2 context. It is valid until `lost` resolves. */
export interface GraphicsBackend {
  adapter: AdapterInfo;
  lost: Promise<DeviceLossReason>;
  /** The caller initialises the host's `gpuRenderer`. */
  createHost(canvas: HTMLCanvasElement): Host;
  createRenderer(scene: Scene, host: Host): InteractiveRenderer;
}
