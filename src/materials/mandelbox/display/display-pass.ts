import {
  acesFilmicToneMapping,
  agxToneMapping,
  bool,
  float,
  If,
  mix,
  neutralToneMapping,
  uniform,
  uvec2,
  vec2,
} from 'three/tsl';
import { Vector2, type ComputeNode, type Node } from 'three/webgpu';
import type { Rect, Size } from '../../../math/geometry.ts';
import { lightingParameter } from '../../../presets/mandelbox/lighting.ts';
import { pathTracingParameter } from '../../../presets/mandelbox/path-tracing.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import type { Framebuffer } from '../../gpu/framebuffer.ts';
import { createPixelKernel, type PixelKernel } from '../../gpu/kernel.ts';
import { createUniforms } from '../../gpu/uniforms.ts';
import { computePower } from '../../tsl/safe-math.ts';
import type { RadianceBuffer } from '../integrators/radiance-buffer.ts';
import type { Bloom } from './bloom.ts';
import type { Denoiser } from './denoiser/denoiser.ts';

const TONE_CURVES = { neutral: neutralToneMapping, agx: agxToneMapping, aces: acesFilmicToneMapping };

const { exposure, gamma } = lightingParameter.fields;
const { denoise, toneMapping, bloom } = pathTracingParameter.fields;

/** Converts the accumulated radiance of a tile to display colours in the framebuffer. */
export class DisplayPass {
  private readonly settings = createUniforms({ exposure, gamma, denoise, toneMapping, bloom });
  private readonly tileOrigin = uniform(new Vector2());
  private readonly frameSize = uniform(new Vector2());
  private readonly regionOrigin = uniform(new Vector2());
  private readonly regionWidth = uniform(0, 'uint');
  private readonly isTransparent = uniform(0);
  private readonly kernel: PixelKernel;
  private readonly source: RadianceBuffer;

  constructor(source: RadianceBuffer, denoiser: Denoiser, bloomPass: Bloom, target: Framebuffer) {
    this.source = source;
    this.kernel = createPixelKernel('displayRadiance', (pixel, index) => {
      const { nodes } = this.settings;
      const position = vec2(pixel).add(this.tileOrigin).toConst();
      const { x, y } = uvec2(position.sub(this.regionOrigin));
      const sourceIndex = y.mul(this.regionWidth).add(x).toConst();
      const radiance = source.means.readOnly.element(sourceIndex).xyz.toVar();
      If(nodes.denoise, () => void radiance.assign(denoiser.loadRadiance(sourceIndex)));
      // The tone curve applies to the colour that is not premultiplied.
      const alpha = mix(1, source.guides.load(sourceIndex).emissionAndCoverage.w, this.isTransparent).toConst();
      radiance.divAssign(alpha.max(1e-6));
      If(nodes.bloom.greaterThan(0), () => {
        radiance.assign(mix(radiance, bloomPass.sampleGlow(position.add(0.5).div(this.frameSize)), nodes.bloom));
      });
      target.addSample(index, this.applyToneCurve(radiance.mul(nodes.exposure)).mul(alpha), bool(true));
    });
  }

  getPass(
    preset: MandelboxPreset,
    { frame, tile, isTransparent }: { frame: Size; tile: Rect; isTransparent?: boolean },
  ): ComputeNode {
    const { region } = this.source;
    this.settings.set({ ...preset.lighting, ...preset.pathTracing });
    this.tileOrigin.value.set(tile.x, tile.y);
    this.frameSize.value.set(frame.width, frame.height);
    this.regionOrigin.value.set(region.x, region.y);
    this.regionWidth.value = region.width;
    this.isTransparent.value = Number(Boolean(isTransparent));
    return this.kernel.withDispatchSize(tile);
  }

  dispose(): void {
    this.kernel.dispose();
  }

  private applyToneCurve(exposed: Node<'vec3'>): Node<'vec3'> {
    const { nodes } = this.settings;
    const colour = exposed.toVar();
    for (const [id, curve] of Object.entries(TONE_CURVES))
      If(
        nodes.toneMapping.is(id as keyof typeof TONE_CURVES),
        () => void colour.assign(curve(colour, float(1)) as Node<'vec3'>),
      );
    return computePower(colour.saturate(), nodes.gamma.reciprocal());
  }
}
