import { If, mix, uniform, vec2, vec3 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import type { Size } from '../../../math/geometry.ts';
import { statisticFields, statisticLayerFields } from '../../../presets/mandelbrot/orbit-statistic.ts';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import { createUniforms } from '../../gpu/uniforms.ts';
import type { StatisticShading } from '../colouring/colouring.ts';
import type { StatisticValue } from '../statistic-buffer.ts';
import { StatisticFit, type FitSamples } from './fit.ts';

/** With `fit` at contrast 1, this many standard deviations from the mean give a level of 0.5 ± 0.35. */
const FIT_DEVIATIONS = 2;

const MAX_SLOPE = 2;

/** The statistic of one sample, and of its surroundings. */
export interface StatisticSample {
  value: StatisticValue;
  /** The sample's distance estimate, in pixels. */
  distance: Node<'float'>;
  /** Returns the statistic at an offset of `right` and `up` pixels, of which one is 0 and the other ±1. */
  loadNeighbour?: (right: number, up: number) => StatisticValue;
}

/** Colours an orbit statistic. Changing its settings requires no iteration. */
export class StatisticLayer {
  private readonly uniforms = createUniforms({ kind: statisticFields.kind, ...statisticLayerFields });
  private readonly frameHeight = uniform(1);
  private readonly fit: StatisticFit;

  constructor(gpuRenderer: WebGPURenderer, samples: FitSamples) {
    this.fit = new StatisticFit(gpuRenderer, samples, this.frameHeight);
  }

  /** These must precede the colour pass. */
  get fitPasses(): ComputeNode[] {
    return this.fit.passes;
  }

  set({ orbitStatistic }: MandelbrotPreset, frame: Size): void {
    if (orbitStatistic) this.uniforms.set(orbitStatistic);
    this.frameHeight.value = frame.height;
  }

  dispose(): void {
    this.fit.dispose();
  }

  // The remaining methods emit shader code.

  createShading({ value: storedValue, distance, loadNeighbour }: StatisticSample): StatisticShading {
    const { kind, opacity, usesPalette, cycles, relief } = this.uniforms.nodes;
    const value = storedValue.max(0).toVar();
    return {
      composite: (background, samplePalette) => {
        const level = this.computeLevel(value.w);
        const colour = vec3(level).toVar();
        If(usesPalette, () => void colour.assign(samplePalette(level.mul(cycles)).max(0).sqrt())).ElseIf(
          kind.is('image'),
          () => void colour.assign(value.rgb.div(value.a.max(1e-6)).min(1).sqrt()),
        );
        const blended = this.blend(background.max(0).sqrt().toVar(), colour);
        return mix(background, blended.mul(blended), kind.is('image').select(value.a, 1).mul(opacity));
      },
      getSlope: () => {
        const slope = vec2(0).toVar();
        if (!loadNeighbour) return slope;
        If(relief.notEqual(0), () => {
          const getLevel = (right: number, up: number): Node<'float'> => {
            const neighbour = loadNeighbour(right, up).toVar();
            If(neighbour.w.lessThan(0), () => void neighbour.assign(value));
            return this.computeLevel(kind.is('image').select(neighbour.a, neighbour.x));
          };
          // The statistic varies on the scale of the distance estimate, so this slope is independent of the zoom.
          slope.assign(
            vec2(getLevel(-1, 0).sub(getLevel(1, 0)), getLevel(0, -1).sub(getLevel(0, 1)))
              .mul(distance.min(this.frameHeight))
              .mul(relief),
          );
          slope.divAssign(slope.length().div(MAX_SLOPE).add(1));
        });
        return slope;
      },
    };
  }

  /** Maps a value of the statistic to [0, 1]. The fitted curve has no corner, so no tail of the distribution clips. */
  private computeLevel(value: Node<'float'>): Node<'float'> {
    const { fit, contrast } = this.uniforms.nodes;
    const { mean, deviation } = this.fit.getMoments();
    const score = value.sub(mean).mul(contrast).div(deviation.mul(FIT_DEVIATIONS)).toVar();
    const fitted = score.mul(score.mul(score).add(1).inverseSqrt()).mul(0.5);
    return fit.select(fitted, value.sub(0.5).mul(contrast)).add(0.5).clamp(0, 1).toVar();
  }

  /** The colours are in gamma 2, where a level of 0.5 looks neutral. */
  private blend(base: Node<'vec3'>, layer: Node<'vec3'>): Node<'vec3'> {
    const { blend } = this.uniforms.nodes;
    const product = base.mul(layer).toVar();
    const screen = base.add(layer).sub(product).toVar();
    const result = vec3(layer).toVar();
    If(blend.is('multiply'), () => void result.assign(product))
      .ElseIf(blend.is('screen'), () => void result.assign(screen))
      .ElseIf(
        blend.is('overlay'),
        () => void result.assign(mix(product.mul(2), screen.mul(2).sub(1), base.mul(2).floor().min(1))),
      );
    return result;
  }
}
