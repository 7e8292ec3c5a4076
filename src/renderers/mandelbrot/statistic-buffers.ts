import { GpuBuffer } from '../../materials/gpu/buffer.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { loadStatistics, type StatisticsModule } from '../../materials/mandelbrot/statistic-buffer.ts';
import type { Accumulator } from '../../materials/mandelbrot/statistics/accumulator.ts';
import type { Replay } from '../../materials/mandelbrot/statistics/replay.ts';
import type { StatisticSettings } from '../../presets/mandelbrot/orbit-statistic.ts';
import type { Host } from '../host.ts';

/** The orbit statistics of an `IterationBuffer`. While the view has none, each buffer has one element. */
export class StatisticBuffers {
  /** These correspond to `results` and `backBuffer`. */
  readonly values: GpuBuffer<'vec4'>;
  readonly backValues: GpuBuffer<'vec4'>;
  /** Present once `prepare` has resolved. */
  accumulator?: Accumulator;
  private module?: StatisticsModule;
  private readonly resources = new ResourceStack();
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
    this.values = this.resources.add(new GpuBuffer(host.gpuRenderer, 'vec4'));
    this.backValues = this.resources.add(new GpuBuffer(host.gpuRenderer, 'vec4'));
  }

  /** Loads the shader code and the trap's image, and sets the uniforms. */
  async prepare(settings: StatisticSettings, signal: AbortSignal): Promise<void> {
    this.module ??= await loadStatistics();
    signal.throwIfAborted();
    this.accumulator ??= this.resources.add(new this.module.Accumulator(this.host.decodeImage));
    await this.accumulator.set(settings);
    signal.throwIfAborted();
  }

  /** Requires `prepare`. */
  createReplay(): Replay {
    return new this.module!.Replay(this.accumulator!, this.values);
  }

  dispose(): void {
    this.resources.dispose();
  }
}
