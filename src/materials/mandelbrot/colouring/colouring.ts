import { If, mix, uniform, vec3 } from 'three/tsl';
import type { ComputeNode, Node, UniformNode, WebGPURenderer } from 'three/webgpu';
import type { Size } from '../../../math/geometry.ts';
import { colouringParameter } from '../../../presets/mandelbrot/colouring.ts';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import { PaletteLookup } from '../../gpu/palette-lookup.ts';
import { createUniforms } from '../../gpu/uniforms.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { PixelStatus, type IterationResult } from '../result.ts';
import { createAutoRange, type CountRange } from './auto-range.ts';
import { createGradient } from './gradient.ts';
import { applyDistanceShading } from './distance-shading.ts';
import type { DecodeImage } from './source-texture.ts';
import { createTextureLayer } from './texture-layer.ts';
import { applySlopeShading, computeSlopeNormal } from './slope-shading.ts';

/** The contribution of an orbit statistic to the colour of one sample. */
export interface StatisticShading {
  /** `samplePalette` takes a position in cycles, and adds the colouring's offset. */
  composite(background: Node<'vec3'>, samplePalette: (position: Node<'float'>) => Node<'vec3'>): Node<'vec3'>;
  /** The downhill gradient that is added to the relief's: x right, y up. */
  getSlope(): Node<'vec2'>;
}

/** Maps iteration results to colours. Changing its settings requires no iteration. */
export interface Colouring {
  /** Updates the uniforms. Returns a promise if a texture is still being decoded. */
  set(preset: MandelbrotPreset, frame: Size): Promise<void> | undefined;
  /** Returns linear RGB. It emits statements, so it must be called inside a TSL function. */
  computeColour(result: IterationResult, statistic?: StatisticShading): Node<'vec3'>;
  dispose(): void;
}

export interface ColouringPipeline extends Colouring {
  /** The passes that compute the `CountRange` from the probe. They must precede the colour pass. */
  readonly autoRangePasses: ComputeNode[];
}

export interface ColouringHost {
  gpuRenderer: WebGPURenderer;
  decodeImage: DecodeImage;
}

/** 2³² divided by the golden ratio. Its multiples map consecutive periods to distant palette positions. */
const FIBONACCI_HASH = 0x9e3779b9;

/** `probe` starts with the `PROBE_COUNT` packed results of the probe, row by row; some may be pending. */
export function createColouringPipeline(
  { gpuRenderer, decodeImage }: ColouringHost,
  probe: GpuBuffer<'uvec4'>,
): ColouringPipeline {
  const frameHeight = uniform(1);
  const resources = new ResourceStack();
  const autoRange = resources.add(createAutoRange(gpuRenderer, probe, frameHeight));
  const colouring = resources.add(createColouring(decodeImage, frameHeight, autoRange.getRange));
  return {
    ...colouring,
    autoRangePasses: [autoRange.pass],
    dispose: () => resources.dispose(),
  };
}

/** `set` also updates the `frameHeight` uniform. */
export function createColouring(
  decodeImage: DecodeImage,
  frameHeight: UniformNode<'float', number>,
  getRange: () => CountRange,
): Colouring {
  const uniforms = createUniforms(colouringParameter.fields);
  const { nodes } = uniforms;
  const palette = new PaletteLookup();
  const gradient = createGradient(nodes);
  const textureLayer = createTextureLayer(nodes.picture, decodeImage);

  function computeExteriorColour(result: IterationResult, statistic?: StatisticShading): Node<'vec3'> {
    const distance = result.distance.mul(1000).div(frameHeight).toVar();
    const paletteColour = palette.sampleColour(gradient.getPalettePosition(result, distance, getRange()));
    const colour = mix(nodes.paper, paletteColour, nodes.paletteOpacity).toVar();
    if (statistic)
      colour.assign(statistic.composite(colour, (position) => palette.sampleColour(position.add(nodes.offset))));
    If(nodes.picture.mapping.is('none').not(), () => void colour.assign(textureLayer.composite(colour, result)));
    const normal = computeSlopeNormal(nodes.relief.width, result.normalAngle, distance, statistic?.getSlope()).toVar();
    return applyDistanceShading(applySlopeShading(colour, normal, nodes.relief), distance, nodes.distance);
  }

  function computePeriodColour(period: Node<'uint'>): Node<'vec3'> {
    const turns = period.mul(FIBONACCI_HASH).toFloat();
    return palette.sampleColour(turns.div(2 ** 32).add(nodes.offset));
  }

  return {
    set(preset, frame) {
      uniforms.set(preset.look);
      gradient.set(preset.look);
      palette.set(preset.palette);
      frameHeight.value = frame.height;
      return textureLayer.set(preset);
    },
    computeColour(result, statistic) {
      const colour = vec3(nodes.interior.colour).toVar();
      If(result.status.equal(PixelStatus.escaped), () => {
        colour.assign(computeExteriorColour(result, statistic));
      }).ElseIf(result.status.equal(PixelStatus.interior).and(nodes.interior.byPeriod), () => {
        colour.assign(computePeriodColour(result.count));
      });
      return colour;
    },
    dispose() {
      palette.dispose();
      textureLayer.dispose();
    },
  };
}
