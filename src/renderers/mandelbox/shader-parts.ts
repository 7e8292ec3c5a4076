// Chooses the distance field and the shading of a preset.
import type { WebGPURenderer } from 'three/webgpu';
import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import { getDevice } from '../../materials/gpu/buffer.ts';
import { createFormulaField, type DistanceField } from '../../materials/mandelbox/fields/distance-field.ts';
import { createPerturbationField } from '../../materials/mandelbox/fields/perturbation-field.ts';
import { assertShaderCompiles, createUserField } from '../../materials/mandelbox/fields/user-field.ts';
import type { Raymarcher } from '../../materials/mandelbox/raymarcher.ts';
import { Shading } from '../../materials/mandelbox/shading/shading.ts';
import { getLightLayout, hasReflections, usesMandelbulb3dShading } from '../../presets/mandelbox/lighting.ts';
import { assertShaderAllowed } from '../../presets/mandelbox/shader-allowlist.ts';

export type ShaderRequest = Pick<ResolvedView3D, 'preset' | 'isDeep'>;

export async function createField(
  gpuRenderer: WebGPURenderer,
  { preset, isDeep }: ShaderRequest,
): Promise<DistanceField> {
  assertShaderAllowed(preset);
  await assertShaderCompiles(getDevice(gpuRenderer), preset);
  if (preset.distanceFunction) return createUserField(preset);
  return isDeep ? createPerturbationField(gpuRenderer, preset) : createFormulaField(preset);
}

/** Whether lit shading must show the ground, the emission and the environment image of path tracing. */
export const getPreviewFeatures = ({ shading, pathTracing }: ShaderRequest['preset']): boolean[] =>
  [pathTracing.ground.enabled, pathTracing.emission.enabled, pathTracing.environment.image !== ''].map(
    (isEnabled) => isEnabled && shading === 'path-traced',
  );

export async function loadShading(
  gpuRenderer: WebGPURenderer,
  { preset }: ShaderRequest,
): Promise<ConstructorParameters<typeof Raymarcher>[4]> {
  if (getPreviewFeatures(preset).includes(true)) {
    const { PreviewShading } = await import('../../materials/mandelbox/integrators/preview-shading.ts');
    return (context) => new PreviewShading(context, preset);
  }
  if (!usesMandelbulb3dShading(preset))
    return (context, marcher) =>
      new Shading(
        context,
        getLightLayout(preset.lighting),
        hasReflections(preset) ? marcher : undefined,
        preset.lighting.glow.enabled,
      );
  const { Mandelbulb3dShading } =
    await import('../../materials/mandelbox/shading/mandelbulb3d/mandelbulb3d-shading.ts');
  return (context, marcher) => new Mandelbulb3dShading(gpuRenderer, context, marcher, preset);
}
