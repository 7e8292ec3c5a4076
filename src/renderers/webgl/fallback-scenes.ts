import { isEqual } from 'es-toolkit';
import { getKernelVariant } from '../../materials/mandelbrot/iterate/variant.ts';
import type { FallbackShader } from '../../materials/webgl/fallback-shader.ts';
import { MAX_WEBGL_ITERATIONS } from '../../materials/webgl/direct-iteration.ts';
import { createMandelbrotShader } from '../../materials/webgl/mandelbrot-shader.ts';
import { createMandelboxShader } from '../../materials/webgl/mandelbox-shader.ts';
import { resolveView3D } from '../../camera/resolved-view.ts';
import { getMinSurfaceDistance, getPrecisionWarning } from '../../camera/zoom-limit.ts';
import type { Size } from '../../math/geometry.ts';
import {
  DEFAULT_LIGHT_LAYOUT,
  getLightLayout,
  hasReflections,
  usesMandelbulb3dShading,
} from '../../presets/mandelbox/lighting.ts';
import { MIN_F32_RADIUS } from '../../presets/mandelbrot/view.ts';
import { isGpuOnly } from '../../presets/mandelbox/shader-code.ts';
import type { MandelboxPreset, MandelbrotPreset } from '../../presets/preset.ts';
import type { Host } from '../host.ts';
import { getProgramKey } from '../mandelbox/shader-cache.ts';

/** A scene's WebGL2 implementation. */
export interface FallbackScene<P> {
  /** Presets with the same key share a shader. */
  getShaderKey(preset: P): string;
  createShader(preset: P, host: Host): FallbackShader<P>;
  /** Returns why the view cannot be rendered, or a `notice` that names a feature missing from its image. */
  checkSupport(preset: P, frame: Size): { rejectionReason?: string; notice?: string };
}

const mandelbrot: FallbackScene<MandelbrotPreset> = {
  getShaderKey: (preset) => getKernelVariant(preset).key,
  createShader: (preset, host) => createMandelbrotShader(preset, host.decodeImage),
  checkSupport({ hybrid, orbitStatistic, view, maxIterations }) {
    if (hybrid) return { rejectionReason: 'A hybrid needs WebGPU.' };
    if (Number(view.radius) < Number(MIN_F32_RADIUS) * 0.99) {
      return { rejectionReason: 'A view this deep needs WebGPU. Zoom out, or go to the home view.' };
    }
    if (orbitStatistic) return { notice: 'An orbit statistic needs WebGPU.' };
    const isCapped = Number(maxIterations) > MAX_WEBGL_ITERATIONS;
    return { notice: isCapped ? `More than ${MAX_WEBGL_ITERATIONS} iterations need WebGPU.` : undefined };
  },
};

function getLightingNotice(preset: MandelboxPreset): string | undefined {
  if (preset.shading === 'path-traced') return 'Path tracing needs WebGPU, so this is lit shading.';
  if (hasReflections(preset)) return 'Reflections need WebGPU.';
  if (preset.lighting.depthOfField.enabled) return 'Depth of field needs WebGPU.';
  if (usesMandelbulb3dShading(preset)) return 'Mandelbulb3D’s shading needs WebGPU, and is approximated here.';
  if (preset.shading !== 'lit' || isEqual(getLightLayout(preset.lighting), DEFAULT_LIGHT_LAYOUT)) return undefined;
  return 'Additional lights, point lights and per-light shadows need WebGPU.';
}

const mandelbox: FallbackScene<MandelboxPreset> = {
  getShaderKey: (preset) => getProgramKey({ preset, isDeep: false }),
  createShader: createMandelboxShader,
  checkSupport(preset, frame) {
    if (preset.distanceFunction) return { rejectionReason: 'A distance function needs WebGPU.' };
    if (isGpuOnly(preset)) return { rejectionReason: 'A WGSL step needs WebGPU.' };
    const view = { ...resolveView3D(preset, frame), deep: undefined };
    if (view.isDeep && view.unit < getMinSurfaceDistance(preset, view)) {
      return { rejectionReason: 'A view this close needs WebGPU. Back out, or go home (H).' };
    }
    return { notice: getPrecisionWarning(view) ?? getLightingNotice(preset) };
  },
};

export const fallbackScenes = { mandelbrot, mandelbox };
