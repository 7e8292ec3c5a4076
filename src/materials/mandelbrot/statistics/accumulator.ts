import { float, mix, uniform, vec2, vec4 } from 'three/tsl';
import { Vector2, type Node } from 'three/webgpu';
import { toRadians } from '../../../math/scalars.ts';
import {
  STATISTIC_WINDOW_MEMORIES,
  statisticFields,
  type StatisticSettings,
} from '../../../presets/mandelbrot/orbit-statistic.ts';
import { createUniforms } from '../../gpu/uniforms.ts';
import { SourceTexture, type DecodeImage } from '../colouring/source-texture.ts';
import type { Complex } from '../floatexp.ts';
import type { KernelVariant } from '../iterate/variant.ts';
import { branchOnPhase, getLastLog2Power, getPhase } from '../phases.ts';
import { computeFraction, computeLog2Length } from '../result.ts';
import type { StatisticValue } from '../statistic-buffer.ts';
import { RECURRENCES, type StatisticUniforms } from './kinds.ts';

/** The orbit of one pixel, as an `Accumulator` sees it. */
export interface AccumulatedOrbit {
  variant: KernelVariant;
  c: Complex;
  /** A variable, which starts at zero. */
  state: Node<'vec4'>;
}

/** The uniforms and the shader code of an orbit statistic, for both engines. */
export class Accumulator {
  /** The number of points before escape that contribute. */
  readonly windowLength = uniform(0, 'uint');
  private readonly settings = createUniforms(statisticFields);
  private readonly decay = uniform(0);
  private readonly inverseRotation = uniform(new Vector2());
  private readonly uniforms: StatisticUniforms;

  constructor(decodeImage: DecodeImage) {
    const image = new SourceTexture(decodeImage, ['orbitStatistic', 'source']);
    this.uniforms = { ...this.settings.nodes, decay: this.decay, inverseRotation: this.inverseRotation, image };
  }

  /** Returns a promise if the trap's image is still being decoded. */
  set(settings: StatisticSettings): Promise<void> | undefined {
    const { kind, memory, angle, source } = settings;
    this.settings.set(settings);
    this.windowLength.value = Math.ceil(STATISTIC_WINDOW_MEMORIES * memory);
    this.decay.value = 1 - 1 / memory;
    this.inverseRotation.value.set(Math.cos(toRadians(angle)), -Math.sin(toRadians(angle)));
    return kind === 'image' ? this.uniforms.image.load(source, false) : undefined;
  }

  dispose(): void {
    this.uniforms.image.dispose();
  }

  // The remaining methods emit shader code.

  /** Adds `z`, the point after `count` iterations. */
  addPoint({ variant, c, state }: AccumulatedOrbit, z: Complex, count: Node<'uint'>): void {
    function applyMap(value: Complex): { mapped: Complex; power: Node<'float'> } {
      const [mapped, power] = [vec2(0).toVar(), float(0).toVar()];
      branchOnPhase(variant.groups, getPhase(variant.groups, count), (step) => {
        mapped.assign(step.map(value, value, [], {}).full());
        power.assign(step.power);
      });
      return { mapped, power };
    }
    state.assign(RECURRENCES[variant.statisticKind!].update(state, { z, c, applyMap }, this.uniforms));
  }

  /** The value so far, for an orbit that has not escaped. */
  getValue({ variant, state }: AccumulatedOrbit): StatisticValue {
    const { getValue, getPreviousValue } = RECURRENCES[variant.statisticKind!];
    return getPreviousValue ? vec4(getValue(state)).toVar() : vec4(state).toVar();
  }

  /** Adds the escaped point, and interpolates by the smooth count, which makes the value continuous across bands. */
  finish(orbit: AccumulatedOrbit, z: Complex, count: Node<'uint'>, escapeRadius: Node<'float'>): StatisticValue {
    const { variant, state } = orbit;
    const beforePrevious = RECURRENCES[variant.statisticKind!].getPreviousValue?.(state).toVar();
    const previous = this.getValue(orbit);
    this.addPoint(orbit, z, count);
    const log2Power = getLastLog2Power(variant.groups, count);
    const fraction = computeFraction(computeLog2Length(z), log2Power, escapeRadius).clamp(0, 1).toVar();
    const value = mix(previous, this.getValue(orbit), fraction).toVar();
    if (beforePrevious) {
      // De Boor's algorithm for a quadratic B-spline through the last three values.
      const earlier = mix(beforePrevious, previous.w, fraction.add(1).mul(0.5));
      value.x.assign(mix(earlier, previous.w.add(value.w).mul(0.5), fraction));
    }
    return value;
  }
}
