import { GLSLNodeBuilder } from 'three/webgpu';
import type { Preset } from '../../presets/preset.ts';
import { isSoftwareAdapterName } from '../../renderers/gpu-device.ts';
import { fallbackScenes, type FallbackScene } from '../../renderers/webgl/fallback-scenes.ts';
import { WebGlRenderer } from '../../renderers/webgl/renderer.ts';
import type { GraphicsBackend, DeviceLossReason } from './backend.ts';
import { createBrowserHost } from './browser-host.ts';

// three emits a ternary without parentheses, so `select(c, a, b).mul(k)` would multiply only b.
Object.assign(GLSLNodeBuilder.prototype, {
  getTernary: (condition: string, ifTrue: string, ifFalse: string) => `( ${condition} ? ${ifTrue} : ${ifFalse} )`,
});

/** Returns `undefined` if the browser has no WebGL2. */
export function openWebGl(): GraphicsBackend | undefined {
  const name = getGpuName();
  if (name === undefined) return undefined;
  const { promise: lost, resolve: reportLoss } = Promise.withResolvers<DeviceLossReason>();
  return {
    adapter: { name, isSoftware: isSoftwareAdapterName(name), hasWebGpu: false },
    lost,
    createHost(canvas) {
      const host = createBrowserHost('webgl', canvas);
      // `autoClear` would erase the strips already drawn into the render target.
      Object.assign(host.gpuRenderer, { autoClear: false, onDeviceLost: () => reportLoss('reset') });
      return host;
    },
    createRenderer: (scene, host) => new WebGlRenderer(host, fallbackScenes[scene] as FallbackScene<Preset>),
  };
}

function getGpuName(): string | undefined {
  const gl = document.createElement('canvas').getContext('webgl2', { powerPreference: 'high-performance' });
  if (!gl) return undefined;
  const name = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  // Extracts the device from "ANGLE (Intel, Intel(R) UHD Graphics (0x00009B41) Direct3D11 vs_5_0 ps_5_0, D3D11)".
  return /^ANGLE \(.*?, (.*?) \(0x/.exec(name)?.[1] ?? name;
}
