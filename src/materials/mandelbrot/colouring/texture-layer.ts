import { exp2, log2, mix, uniform, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { getEscapeRadius } from '../../../formulas/2d/iteration-spec.ts';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import type { IterationResult } from '../result.ts';
import type { ColouringUniforms } from './gradient.ts';
import { SourceTexture, type DecodeImage } from './source-texture.ts';

export interface TextureLayer {
  set(preset: MandelbrotPreset): Promise<void> | undefined;
  composite(background: Node<'vec3'>, result: IterationResult): Node<'vec3'>;
  dispose(): void;
}

/** In mip levels. It compensates for the extra blur of trilinear filtering. */
const MIP_BIAS = -0.5;

/** A ring image is converted to a strip when loaded, so both mappings sample a repeating tile with correct mipmaps. */
export function createTextureLayer(
  { repeats, opacity, tint }: ColouringUniforms['picture'],
  decodeImage: DecodeImage,
): TextureLayer {
  const tile = new SourceTexture(decodeImage, ['look', 'picture', 'source']);
  const [log2Power, lnEscapeRadius] = [uniform(1), uniform(1)];

  return {
    set(preset) {
      log2Power.value = Math.log2((preset.hybrid?.[0] ?? preset.formula).power);
      lnEscapeRadius.value = Math.log(getEscapeRadius(preset));
      const { source, mapping } = preset.look.picture;
      return mapping === 'none' ? undefined : tile.load(source, mapping === 'ring');
    },
    composite(background, { escapeAngle, fraction, distance }) {
      // ln z changes by ln|z| / distance per pixel, so u and v change by these rates divided by the distance.
      const f = fraction.oneMinus();
      const lnZ = lnEscapeRadius.mul(exp2(f.mul(log2Power)));
      const uRate = lnZ.mul(repeats).div(2 * Math.PI);
      const vRate = log2Power.mul(Math.LN2).reciprocal();
      const mipLevel = log2(uRate.max(vRate).mul(tile.size).div(distance)).add(MIP_BIAS);
      const colour = tile.node
        .sample(vec2(escapeAngle.mul(repeats), f))
        .level(mipLevel)
        .toVar();
      const tinted = colour.rgb.mul(mix(vec3(1), background, tint));
      return background.mul(colour.a.mul(opacity).oneMinus()).add(tinted.mul(opacity));
    },
    dispose: () => tile.dispose(),
  };
}
