import { float, If, int, Loop, uvec4, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { resolveView3D } from '../../camera/resolved-view.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { ResourceStack } from '../gpu/resource-stack.ts';
import { floatToBits, bitsToFloat } from '../tsl/bits.ts';
import { createFormulaField } from '../mandelbox/fields/distance-field.ts';
import { Shading } from '../mandelbox/shading/shading.ts';
import { SceneMarcher } from '../mandelbox/marching/scene-marcher.ts';
import { MarchContext } from '../mandelbox/marching/march-context.ts';
import { castRay } from '../mandelbox/marching/intersection.ts';
import { DEPTH_PROBE_EXTENT, DEPTH_PROBE_SIZE } from '../mandelbox/marching/depth-probe.ts';
import type { FallbackShader } from './fallback-shader.ts';
import { TexelPass } from './texel-pass.ts';

const packTexel = (value: Node<'float'>): Node<'uvec4'> => uvec4(floatToBits(value));

/** The raymarch material without the cone prepass. */
export function createMandelboxShader(initialPreset: MandelboxPreset): FallbackShader<MandelboxPreset> {
  const resources = new ResourceStack();
  const context = new MarchContext(resources.add(createFormulaField(initialPreset)));
  const marcher = new SceneMarcher(context, initialPreset.marching.mandelbulb3d !== undefined);
  const shading = resources.add(new Shading(context));

  const depthPass = new TexelPass({ width: DEPTH_PROBE_SIZE, height: DEPTH_PROBE_SIZE }, (uv) => {
    const ray = context.rayGenerator.generateRay(uv.sub(0.5).mul(vec2(...DEPTH_PROBE_EXTENT)), 'nominal');
    const { isHit, depth } = castRay(context, marcher.march, ray);
    return packTexel(depth.mul(float(isHit)));
  });
  const meanDepth = new TexelPass({ width: 1, height: 1 }, () => {
    const logSumAndHits = vec2(0).toVar();
    Loop(DEPTH_PROBE_SIZE ** 2, ({ i }) => {
      const depth = bitsToFloat(depthPass.element(i).x).toVar();
      If(depth.greaterThan(0), () => void logSumAndHits.addAssign(vec2(depth.log2(), 1)));
    });
    return packTexel(logSumAndHits.x.div(logSumAndHits.y.max(1)).exp2());
  });
  resources.add(depthPass);
  resources.add(meanDepth);

  return {
    set(preset, frame) {
      const view = { ...resolveView3D(preset, frame), isDeep: false, unit: 1 };
      marcher.set(view);
      shading.set(view, 'all');
    },
    prepasses: [depthPass, meanDepth],
    sampleColour(screenPosition) {
      const ray = context.rayGenerator.generateRay(screenPosition);
      return shading.computeColour(marcher.castCameraRay(ray), screenPosition, () =>
        bitsToFloat(meanDepth.element(int(0)).x),
      );
    },
    dispose: () => resources.dispose(),
  };
}
